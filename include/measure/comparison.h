/* A measured kernel beside what the baseline has for it. */
#ifndef MEASURE_COMPARISON_H
#define MEASURE_COMPARISON_H

#include "measure/baseline.h"
#include "measure/row.h"

/* In rising order of interest. */
typedef enum {
    CHANGE_NONE,
    CHANGE_NEW_ARCH, /* the baseline has the kernel, but not this architecture */
    CHANGE_NEUTRAL,  /* only in figures that are not judged, such as registers */
    CHANGE_BETTER,
    CHANGE_NEW,
    CHANGE_WORSE,
    CHANGE_COUNT
} Change;

extern const char *const change_names[CHANGE_COUNT];

typedef struct Comparison {
    Change change;
    Measurement now, old; /* at comparable block sizes; `old` is not taken for what is new */
} Comparison;

/* Flags a regression, and what could not be compared. */
Comparison compare_with_old(const Row *row, const BaselineKernel *old, Findings *findings);
/* Flags a new kernel unless it is known not to spill. */
Comparison compare_as_new(const Row *row, Findings *findings);

#endif

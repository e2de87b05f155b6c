/* Counts of how mutants fared, under headings. */
#ifndef DIFFERENTIAL_TALLY_H
#define DIFFERENTIAL_TALLY_H

#include "base/map.h"

typedef enum {
    BOTH_ACCEPT,
    CAUGHT,
    MISSED,
    FALSE_ERROR,
    PTXPOST_CRASH,
    UNJUDGED, /* ptxas crashes, or cannot compile even the module that was mutated */
    FATE_COUNT
} Fate;

typedef struct {
    const char *heading;
    size_t counts[FATE_COUNT];
} TallyRow;

/* `tally` is a MAP of TallyRow. */
void tally_add(Map *tally, const char *heading, Fate fate);
/* The rows with most disagreements come first. */
void tally_print(const Map *tally, const char *title);

#endif

/* All that a report measured, and how it was judged. The renderers only read it. */
#ifndef MEASURE_RESULTS_H
#define MEASURE_RESULTS_H

#include "measure/comparison.h"
#include "measure/identity.h"

/* What the command line selects. */
typedef struct {
    Archs archs;
    VEC(Glob) kernels;
} Selection;

/* Plain sm_90 also selects sm_90a. */
bool arch_selects(const Target *asked, const ArchName *arch);
bool selection_has_arch(const Selection *selection, const ArchName *arch);

typedef VEC(ArchName) ArchNames;

typedef struct {
    Scope *scope;
    const Policy *policy;
    const Baseline *baseline; /* or NULL */
    Selection selection;
    Modules modules;
    Identities identities;

    Rows rows;           /* the selected ones, in the order of the inputs */
    size_t kernel_count; /* the `kernel` of a row is less */
    ArchNames archs;     /* of the rows, in rising order */
    Numbers toolkits;
    VEC(const BaselineKernel *) gone; /* but for those of architectures that have gone */
    ArchNames new_archs, lost_archs;
    bool recognised; /* some kernel's name is in the baseline */

    VEC(const Findings *) findings; /* as they were printed */
    enum { VERDICT_PASSED, VERDICT_FAILED, VERDICT_INCOMPLETE } verdict;
} Results;

/* Its scope must last as long as the results. */
void results_add(Results *results, Measured *module);
/*
 * Selects the rows and judges each, into the findings of its module. Findings about the whole go to
 * `overall`. Unless the run is `complete`, what it lacks is not taken to have gone.
 */
void results_judge(Results *results, bool complete, Findings *overall);

/* The measurement that is shown for a row. */
static inline const Measurement *row_shown(const Row *row)
{
    return row->comparison ? &row->comparison->now : &row->now;
}

#endif

/* Which rows of a report are shown, and in what order. */
#ifndef MEASURE_RANKING_H
#define MEASURE_RANKING_H

#include "measure/results.h"

typedef struct {
    enum { ORDER_INPUT, ORDER_WORST, ORDER_KEY } order; /* ORDER_WORST puts failures first */
    SortKey key;
    size_t top; /* the most kernels to show; 0 for all */
    bool only_changes;
} Ranking;

typedef struct {
    Rows rows;      /* those of a kernel are neighbours, and it stands where its worst row does */
    size_t kernels; /* that they belong to */
    size_t cut;     /* the kernels that `top` leaves out */
} Shown;

Shown rank_rows(Scope *scope, const Results *results, const Ranking *ranking);

#endif

/* Which kernel of a baseline each measured kernel is. */
#ifndef MEASURE_PAIRING_H
#define MEASURE_PAIRING_H

#include "measure/baseline.h"
#include "measure/row.h"

typedef struct {
    const BaselineKernel **old; /* for each row; NULL if it has none */
    bool *kept;                 /* for each kernel of the baseline, whether some row has it */
} Pairing;

/* A pair always has one name and one architecture. */
Pairing pair_with_baseline(Scope *scope, const Baseline *baseline, Rows rows);

#endif

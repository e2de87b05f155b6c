/* Writing the compact baseline. */
#ifndef MEASURE_BASELINE_SAVE_H
#define MEASURE_BASELINE_SAVE_H

#include "measure/row.h"

/* Sorted, with a line for each row, and nothing in it that depends on the machine. */
Str baseline_text(Scope *scope, Rows rows, Numbers toolkits);

#endif

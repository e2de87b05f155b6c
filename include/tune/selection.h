/* Narrowing the trials down to those that are worth their time. */
#ifndef TUNE_SELECTION_H
#define TUNE_SELECTION_H

#include "tune/trial.h"

/* Of the PTX that could build a kernel for an architecture, keeps only the newest target's. */
void trials_drop_outdated(Scope *scope, Trials *trials);
/* Worst first. Keeps the first `top` kernels, each with all its copies and architectures. */
void trials_rank(Scope *scope, Trials *trials, SortKey key, size_t top);

#endif

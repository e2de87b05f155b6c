/* tune --run: the user's benchmark on each candidate. */
#ifndef TUNE_TIMING_H
#define TUNE_TIMING_H

#include "tune/trial.h"

/* Times a shell command on each candidate that can launch and spills at most `max_spill`. */
void trial_time(Scope *scope, Trial *trial, const char *command, unsigned max_spill);
/*
 * The last number in NUL-terminated `text`, with its sign; "inf" and "nan" are numbers. Digits
 * inside a word such as sm_80 are not.
 */
bool last_number(Str text, double *number);

#endif

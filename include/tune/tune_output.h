/* What `tune` found, as a chart and as a policy. */
#ifndef TUNE_TUNE_OUTPUT_H
#define TUNE_TUNE_OUTPUT_H

#include "tune/trial.h"

typedef VEC(Trial) Trials;

void tune_print_chart(Scope *scope, const Trial *trial, const Target *arch, FILE *stream);
/* Sets each trial's `pattern`, or else `skipped`. `kernels` are the symbols of the whole module. */
void tune_name_kernels(Scope *scope, Trials trials, Strings kernels);
Str tune_policy_text(Scope *scope, Trials trials, const Target *arch);

#endif

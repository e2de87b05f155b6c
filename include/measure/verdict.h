/* What `tune` found, as a chart and as a policy. */
#ifndef MEASURE_VERDICT_H
#define MEASURE_VERDICT_H

#include "measure/trial.h"

typedef VEC(Trial) Trials;

void verdict_chart(Scope *scope, const Trial *trial, const Target *arch, FILE *stream);
/* Sets each trial's `pattern`, or else `skipped`. `kernels` are the symbols of the whole module. */
void verdict_name(Scope *scope, Trials trials, Strings kernels);
Str verdict_policy(Scope *scope, Trials trials, const Target *arch);

#endif

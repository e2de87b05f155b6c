/* What `tune` found, as a chart and as a policy. */
#ifndef MEASURE_VERDICT_H
#define MEASURE_VERDICT_H

#include "measure/trial.h"

typedef VEC(Trial) Trials;

void verdict_chart(Scope *scope, const Trial *trial, const Target *arch, FILE *stream);
/* `kernels` are the symbols of the whole module, against which each rule's name must be unique. */
Str verdict_policy(Scope *scope, Trials trials, Strings kernels, const Target *arch);

#endif

/* An earlier JSON report, to compare with. */
#ifndef MEASURE_BASELINE_H
#define MEASURE_BASELINE_H

#include "measure/measurement.h"

typedef Map Baseline;

/* Fails on anything but the output of `report --format json`. */
Baseline baseline_load(Scope *scope, const char *path);
/* Not `taken` if the kernel is new. */
Measurement baseline_find(const Baseline *baseline, Scope *scope, const char *file,
                          const Target *arch, const char *kernel);

#endif

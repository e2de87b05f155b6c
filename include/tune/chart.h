/* The candidates of one kernel, as a table. */
#ifndef TUNE_CHART_H
#define TUNE_CHART_H

#include "tune/trial.h"

#include <stdio.h>

/* Shows those that were tried. `with_file` adds the kernel's module to the title. */
void chart_print(Scope *scope, const Trial *trial, bool with_file, FILE *stream);

#endif

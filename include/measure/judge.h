/* Whether a measured kernel keeps its budget and its cap, and can launch. */
#ifndef MEASURE_JUDGE_H
#define MEASURE_JUDGE_H

#include "measure/row.h"

void judge_row(const Row *row, Findings *findings);
/*
 * Judges the kernels of a cubin against the policy's budgets alone. `path` is for the "files" of a
 * rule; `name`, the place of the findings, must last as long as they do.
 */
void budgets_check_cubin(Scope *scope, const Policy *policy, const char *path, const Cubin *cubin,
                         const char *name, Findings *findings);
/* For a run over binaries: flags each budget whose "files" fitted none, as a source's name does. */
void flag_idle_budgets(const Usage *usage, Findings *findings);
/* Adds why the row has an unknown figure, if that is known. Takes NULL, and returns `finding`. */
Finding *with_why_unknown(Finding *finding, const Row *row);

#endif

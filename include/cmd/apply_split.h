/* `apply --split`: the names of its files, and what they may replace. */
#ifndef CMD_APPLY_SPLIT_H
#define CMD_APPLY_SPLIT_H

#include "cmd/verify.h"
#include "pipeline/split.h"

/* Fails on bad usage. Makes the folder, and adds what it made to `staged`. */
void split_prepare(const Run *run, const char *folder, Temps *staged);
/* Splits one module, and verifies the pieces unless `ptxas` is NULL. */
Outcome split_module(Scope *scope, const Run *run, const Ptxas *ptxas, const Job *job,
                     SplitFiles *files, Strings *notices);
/* Fails if one of a module's files would replace a file that is not from an earlier split. */
void split_check_replaced(Scope *scope, SplitFiles files, const char *stem);

#endif

/* The files that another program is about to write, which go unless the whole run succeeds. */
#ifndef IO_OUTPUT_GUARD_H
#define IO_OUTPUT_GUARD_H

#include "base/scope.h"

typedef struct OutputGuard OutputGuard;

/*
 * When `scope` ends, or a signal arrives, each of `outputs` that has been written since now is
 * removed. One that is not a regular file, or is the same file as one of `inputs`, always stays.
 */
OutputGuard *output_guard_new(Scope *scope, Strings outputs, Strings inputs);
/* What an earlier run left at those paths is to go as well. */
void output_guard_include_stale(OutputGuard *guard);
/* Nothing is to go. */
void output_guard_dismiss(OutputGuard *guard);

#endif

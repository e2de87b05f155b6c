/* One run of a compiler under a policy. */
#ifndef CMD_WRAP_COMPILE_H
#define CMD_WRAP_COMPILE_H

#include "cmd/options.h"
#include "compiler/compile.h"
#include "io/output_guard.h"

/* So that a run which fails leaves nothing that the next build could take for up to date. */
OutputGuard *wrap_guard_outputs(const Compile *compile);
/* Returns an exit status. */
int wrap_compile(const Options *options, const Compile *compile, OutputGuard *guard);
/* Runs a compiler with the standard streams of this process, and returns its exit status. */
int wrap_start(Scope *scope, Invocation invocation);

#endif

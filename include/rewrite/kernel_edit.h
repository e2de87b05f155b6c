/* Edits to a kernel's directives and pragmas. */
#ifndef REWRITE_KERNEL_EDIT_H
#define REWRITE_KERNEL_EDIT_H

#include "parse/event.h"
#include "policy/match.h"
#include "rewrite/editor.h"

/*
 * Makes the header of `input` what is `wanted`, and adds `added`, the pragmas that it lacks, each
 * where ptxas requires it. `result` gets the new header, and keeps its list of directives in
 * `scope`.
 */
void rewrite_kernel(Scope *scope, Editor *editor, const Function *input, const Wanted *wanted,
                    Strings added, Function *result);

/* Where a policy's pragma goes: IN_ENTRY_HEADER or IN_ENTRY_BODY. */
Where pragma_home(const char *text);

#endif

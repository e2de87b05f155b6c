/* Edits to a kernel's directives and pragmas. */
#ifndef REWRITE_KERNEL_EDIT_H
#define REWRITE_KERNEL_EDIT_H

#include "parse/event.h"
#include "policy/match.h"
#include "rewrite/editor.h"

/* Start with only `lines.scope` set. Its memory is used again for each kernel. */
typedef struct {
    Function header; /* the new one */
    Buf lines;       /* added to the header, with a line end before and after each; or empty */
    bool revised;    /* a directive was changed or removed */
} KernelEdit;

/*
 * Makes the header of `input` what is `wanted`, and adds `added`, the pragmas that it lacks, each
 * where ptxas requires it.
 */
void rewrite_kernel(Editor *editor, const Function *input, const Wanted *wanted, Strings added,
                    KernelEdit *edit);
/*
 * Does again what rewrite_kernel did for a kernel with the same directives, if that was no more
 * than to add `lines`, which hold the directives `added`. The editor's listener is not told.
 */
void rewrite_kernel_alike(Editor *editor, const Function *input, Str lines, Directives added,
                          KernelEdit *edit);

/* Where a policy's pragma goes: IN_ENTRY_HEADER or IN_ENTRY_BODY. */
Where pragma_home(const char *text);

#endif

/* Running nvlink, for the figures that code built with -c has only once it is linked. */
#ifndef TOOL_NVLINK_H
#define TOOL_NVLINK_H

#include "tool/ptxas.h"

typedef struct {
    const Target *arch;
    const char *kernel; /* only what this symbol reaches has to be defined */
    Strings cubins;     /* the paths of relocatable cubins to link it with */
} Link;

/*
 * Links an accepted assembly, with the nvlink that is beside `ptxas`, and gives it the linked
 * cubin. Returns nvlink's first error if it refuses, and otherwise nothing. Fails if it cannot run.
 */
Str nvlink_assembly(Scope *scope, const Ptxas *ptxas, Link link, Assembly *assembly);
/* The symbol that such an error says is not defined; empty for any other error. */
Str nvlink_undefined(Str error);

#endif

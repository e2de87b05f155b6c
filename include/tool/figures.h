/* The figures that ptxas -v prints for each kernel. */
#ifndef TOOL_FIGURES_H
#define TOOL_FIGURES_H

#include "base/map.h"

/* All but the first two are bytes. */
typedef struct {
    unsigned registers, barriers;
    unsigned spill_stores, spill_loads, stack, shared;
    unsigned callee_spill_stores; /* in the functions that ptxas compiled along with the kernel */
    unsigned total_stack;         /* with its deepest chain of callees */
} Figures;

/* A cap holds for a kernel's callees too, and may make only them spill. */
static inline unsigned figures_spills(const Figures *figures)
{
    return figures->spill_stores + figures->callee_spill_stores;
}

Map figures_parse(Scope *scope, Str output);
/* NULL unless ptxas gave all of them for this kernel. */
const Figures *figures_find(const Map *figures, const char *kernel);
/* The same, but it fails instead; `file` is for the message. */
const Figures *figures_require(const Map *figures, const char *file, const char *kernel);

#endif

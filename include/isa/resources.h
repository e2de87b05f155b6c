/* What a kernel's machine code takes on one architecture, read from a cubin or told by ptxas. */
#ifndef ISA_RESOURCES_H
#define ISA_RESOURCES_H

#include <limits.h>

/* A figure that could not be measured. It is never shown as 0, and passes no budget. */
#define UNKNOWN UINT_MAX

/* All but the first two are bytes. Each may be UNKNOWN. */
typedef struct {
    unsigned registers, barriers;
    unsigned spill_stores, spill_loads, stack, shared;
    unsigned callee_spill_stores; /* in the functions that the kernel reaches */
    unsigned total_stack;         /* with its deepest chain of callees */
} Resources;

static inline unsigned figure_sum(unsigned a, unsigned b)
{
    return a > UNKNOWN - b ? UNKNOWN : a + b;
}

/* A cap holds for a kernel's callees too, and may make only them spill. */
static inline unsigned resources_spills(const Resources *resources)
{
    return figure_sum(resources->spill_stores, resources->callee_spill_stores);
}

#endif

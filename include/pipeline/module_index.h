/* Reachability: which parts of a module its kernels need, and pieces that hold just those. */
#ifndef PIPELINE_MODULE_INDEX_H
#define PIPELINE_MODULE_INDEX_H

#include "pipeline/job.h"

typedef struct {
    NodeId node;
    const Target *target;
    const char *target_cause; /* NULL if it keeps the input's target */
} IndexedKernel;

typedef struct {
    Graph *graph; /* of the module with its injections */
    VEC(IndexedKernel) kernels;
    Outcome outcome;   /* the rest is of no use unless this is `complete` */
    bool has_pointers; /* to functions */
    Observer next;
} ModuleIndex;

/* Reads the job's module, and writes nothing. The job's observer hears of each kernel. */
ModuleIndex *index_module(Scope *scope, const Job *job);
/* For graph_reach: a zero for each node. */
NodeId *index_marks(Scope *scope, const ModuleIndex *survey);
/*
 * The piece with the symbols that are marked in `kept`, and whatever belongs to no symbol.
 * `*dropped`, if given, gets the first debug section that had to go, or NULL.
 */
Submodule index_submodule(Scope *scope, const ModuleIndex *survey, const NodeId *kept,
                          const Item **dropped);

/* Whether the module refers to a function that only the linker can supply. */
bool index_needs_linking(Scope *scope, const ModuleIndex *survey, Source *source);
/* Kernels are numbered from 0, in the order of the module. */
Place index_kernel_place(const ModuleIndex *survey, size_t kernel, Source *source);

typedef struct {
    Submodule *alone;    /* just the kernel; NULL if ptxas would compile that differently */
    bool sets_registers; /* it reaches a setmaxnreg */
} Isolation;

Isolation index_isolate(Scope *scope, const ModuleIndex *survey, size_t kernel);

#endif

/* A module's items and kernels beside its name table, and submodules that hold some of them. */
#ifndef PIPELINE_MODULE_INDEX_H
#define PIPELINE_MODULE_INDEX_H

#include "names/reach.h"
#include "pipeline/job.h"

typedef struct {
    Item item;
    const ItemEdit *edit; /* what brought it in, if it is not from the module itself */
} IndexedItem;

typedef struct {
    SymbolId symbol;
    const Target *target;
    const char *target_cause; /* NULL if it keeps the input's target */
    RuleSet allowed;
} IndexedKernel;

/* Of the module with its injections. */
typedef struct {
    Scope *scope;
    VEC(IndexedItem) items;
    VEC(IndexedKernel) kernels;
    Outcome outcome;   /* the rest is of no use unless this is `complete` */
    bool has_pointers; /* to functions */
    Observer next;
} ModuleIndex;

/* Reads the job's module, and writes nothing. The job's observer hears of each kernel. */
ModuleIndex *index_module(Scope *scope, const Job *job);
/*
 * The submodule with the symbols that are marked in `kept`, and whatever belongs to no symbol.
 * `*dropped`, if given, gets the first debug section that had to go, or NULL.
 */
Submodule index_submodule(Scope *scope, const ModuleIndex *index, const SymbolId *kept,
                          const Item **dropped);
/* Reads `source` again. */
Place index_symbol_place(const ModuleIndex *index, SymbolId id, Source *source);

/* Whether the module refers to a function that only the linker can supply. */
bool index_needs_linking(const ModuleIndex *index);

typedef struct {
    Submodule *alone;    /* just the kernel; NULL if ptxas would compile that differently */
    bool sets_registers; /* it reaches a setmaxnreg */
} Isolation;

Isolation index_isolate(Scope *scope, const ModuleIndex *index, size_t kernel);

#endif

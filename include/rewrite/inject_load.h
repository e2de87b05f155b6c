/* The hand-written PTX that a policy injects. Once loaded it does not change. */
#ifndef REWRITE_INJECT_LOAD_H
#define REWRITE_INJECT_LOAD_H

#include "names/name_table.h"
#include "rewrite/item_edit.h"

/* A function or a variable: its definition or, if it has none, its declaration. */
typedef struct {
    Injected injected;
    const NameTable *names; /* of its file */
    SymbolId symbol;
    const Type *type;
    bool defined;
} InjectedSymbol;

typedef struct {
    VEC(InjectedSymbol) symbols;
    Map by_name;            /* with a record for each of those, in their order */
    Map declared_in_bodies; /* a set: the functions that have a prototype inside injected code */
} Injection;

/* Fails on a file that cannot be read; faults in its PTX are findings. */
Injection *injection_load(Scope *scope, Strings paths, Findings *findings);
/* The symbol's index + 1, or 0. */
size_t injection_find(const Injection *injection, Digest name);
/*
 * `used` has a flag for each symbol. Reports the definitions that no module took, each with the
 * most similar of `externs`, the symbols that the modules left undefined.
 */
void injection_report(const Injection *injection, const bool *used, Strings externs,
                      Findings *findings);

#endif

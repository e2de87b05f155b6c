/* Following the references between a module's symbols, forwards and backwards. */
#ifndef NAMES_REACH_H
#define NAMES_REACH_H

#include "names/name_table.h"

typedef VEC(SymbolId) SymbolIds;

/* Marks, indexed by SymbolId: a zero for each symbol. */
SymbolId *marks_new(Scope *scope, const NameTable *names);
/* Sets the mark of `from`, and of all that it leads to, where that is still 0. */
void mark_reached(Scope *scope, const NameTable *names, SymbolId from, SymbolId *marks,
                  SymbolId mark);
/*
 * Returns marks that give, for each symbol, the first of `sources` that it is or uses, directly or
 * not. A kernel passes nothing on to the function that launches it.
 */
SymbolId *mark_users(Scope *scope, const NameTable *names, SymbolIds sources);

#endif

/*
 * Which variables device code may write. A variable is only read if its address, followed through
 * the registers that are computed from it, reaches nothing but loads.
 */
#ifndef REWRITE_WRITES_H
#define REWRITE_WRITES_H

#include "parse/event.h"

typedef struct Writes Writes;

/* `names` is of the whole module; the functions that use the variables are then read again. */
Writes *writes_new(Scope *scope, const NameTable *names);
void writes_event(Writes *writes, const Event *event);
void writes_instruction(Writes *writes, const Instruction *instruction);
bool writes_may_write(const Writes *writes, SymbolId variable);

#endif

/*
 * Passes over instructions that are like ones which the grammar and its listener have accepted:
 * by their layout where they have one, and otherwise by their template.
 */
#ifndef PARSE_STATEMENT_CACHE_H
#define PARSE_STATEMENT_CACHE_H

#include "parse/layout.h"

typedef struct StatementCache StatementCache;

/* `large`: the input is not all in the window. */
StatementCache *cache_new(Scope *scope, bool large);
void cache_clear(StatementCache *cache);
/* Moves the parser, which is between statements, past all that have a known template. */
void cache_skip(Parser *p);
/* The instruction is in the window, and its operands are p->operands. */
void cache_learn(Parser *p, const Instruction *instruction, InstructionTag tag, bool call);

/* The declaration from the offset `start` to the position was accepted, and told the listener
 * nothing. */
void cache_learn_declaration(Parser *p, uint64_t start, const Declared *declared);

#endif

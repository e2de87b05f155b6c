/*
 * The instructions that the grammar and its listener have accepted, as templates. A template is
 * the text of a statement with each name replaced by its type, and each number by its kind:
 *
 *   @%p1 ld.global.f32 %f7, [%rd12+64];     @<.pred> ld.global.f32 <.f32>, [<.b64>+<integer>];
 *
 * A module has millions of statements but a few hundred templates. The cache knows nothing of the
 * grammar: it only tells whether a statement has the template of one that was parsed before.
 */
#ifndef PARSE_STATEMENT_CACHE_H
#define PARSE_STATEMENT_CACHE_H

#include "parse/parser.h"

typedef struct StatementCache StatementCache;

/* `large`: the input is not all in the window. */
StatementCache *cache_new(Scope *scope, bool large);
void cache_clear(StatementCache *cache);
/* Moves the parser, which is between statements, past all that have a known template. */
void cache_skip(Parser *p);
/* The instruction is in the window, and its operands are p->operands. */
void cache_learn(Parser *p, const Instruction *instruction, InstructionTag tag, bool call);

#endif

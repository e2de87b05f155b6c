/*
 * Random sentences from a grammar file:
 *
 *   # a comment
 *   rule:
 *       an alternative | another
 *       and a third
 *
 * An alternative is a list of tokens, after any of these marks:
 *
 *   3*             is three times as likely as the others
 *   !              is odd: probably, but not surely, a fault. A sentence has at most one of those.
 *   ?version>=78   is odd unless the digits of this variable (0 if unset) say so; or "<"
 *   ??ptxas>=92    is never chosen unless they do
 *
 * In a token, <name> is a variable or a sentence of a rule, <name=rule> sets a variable and writes
 * nothing, and <n> is a number that no other <n> gives. `Backquotes` keep spaces within a token, ~
 * is nothing, and \n and \xHH are as in C.
 */
#ifndef DIFFERENTIAL_DERIVATION_H
#define DIFFERENTIAL_DERIVATION_H

#include "base/buf.h"

/* Comes between the tokens of a sentence. */
enum { TOKEN_BREAK = '\037' };

typedef VEC(struct Production) Grammar;

void grammar_load(Scope *scope, Grammar *grammar, const char *path);

/* Start with `scope`, `grammar`, `seed` and `odd_choice` set. */
typedef struct {
    Scope *scope;
    const Grammar *grammar;
    uint64_t seed;
    uint32_t odd_choice; /* the odd alternative to take, counting those on offer from 1; 0: none */
    uint32_t odd_offered;
    Str oddity; /* what the odd alternative came to */
    unsigned numbers;
    VEC(struct Variable) variables;
} Derivation;

void derivation_set(Derivation *derivation, Str name, Str value);
/* The digits of a variable, as a number. */
uint64_t derivation_number(const Derivation *derivation, Str name);
Str derive(Derivation *derivation, Str rule);

#endif

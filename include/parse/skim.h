/*
 * For a reader that wants only a module's symbols and the references between them: passing over
 * the statements of a body that add nothing to those. They are not checked, and their labels are
 * not declared. Every other statement is left to the grammar.
 */
#ifndef PARSE_SKIM_H
#define PARSE_SKIM_H

#include "parse/parser.h"

enum { SKIM_INITIALS = 64 };

typedef struct {
    uint64_t resume; /* the grammar has to read past this offset first */
    SymbolId noted;  /* the symbols up to this one count in the next two */
    bool impossible; /* a symbol's name is like a register's: "%x", or one of a range */
    uint64_t initials[SKIM_INITIALS]; /* a set, of a hash of the first two bytes of each symbol */
    bool has_prototypes; /* there was a .callprototype or .calltargets, which has no symbol */
} Skim;

/*
 * Between two statements: moves to the start of the next one that the grammar has to read. Returns
 * false if the text cannot be skimmed.
 */
bool skim_statements(Parser *p);

#endif

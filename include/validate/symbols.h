/* The names at module scope: declarations against definitions. */
#ifndef VALIDATE_SYMBOLS_H
#define VALIDATE_SYMBOLS_H

#include "base/map.h"
#include "parse/event.h"

typedef enum { SYMBOL_VARIABLE, SYMBOL_FUNC, SYMBOL_ENTRY } SymbolKind;

/* Small, since a module may have millions. */
typedef struct {
    uint64_t line;
    struct Pending *pending; /* of a function that is declared and not yet defined */
    const char *external;    /* a separately compiled function that this is, or calls; or NULL */
    uint32_t signature;
    uint8_t kind, linkage; /* a SymbolKind and a Keyword */
    bool defined;
    bool dynamic_shared; /* it is an .extern .shared array, or uses one */
} Symbol;

typedef Map Symbols;

/* The result holds until the next symbol is added. */
Symbol *symbols_add_function(Symbols *symbols, const Window *in, const Function *function);
void symbols_add_variable(Symbols *symbols, const Event *event);
/* Returns NULL if the name cannot be an alias. */
const Symbol *symbols_add_alias(Symbols *symbols, const Event *event);
void symbols_check_aliasee(const Symbols *symbols, const Symbol *alias, const Event *event);
void symbols_check_prototype(const Symbol *old, const Event *event);
Symbol *symbols_find(const Symbols *symbols, Str name);
/* Flags what was declared and never defined. */
void symbols_check(const Symbols *symbols, Findings *findings);

#endif

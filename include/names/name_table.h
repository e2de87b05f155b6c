/*
 * Every name of a module: its symbols with the references between them, and the locals of the
 * function that is being read. The parser fills it; checking, injection and splitting read it.
 */
#ifndef NAMES_NAME_TABLE_H
#define NAMES_NAME_TABLE_H

#include "base/arena.h"
#include "names/locals.h"

/*
 * A function, or a variable in a state space that outlives a call. A variable that a function
 * declares for itself is one too, though only that function can name it.
 */
typedef struct {
    const char *name;
    Declaration declaration; /* its definition, or else its first declaration */
    uint32_t edges;          /* the newest that starts here, counting from 1 */
    uint32_t last_use;       /* the newest that ends here */
    uint8_t linkage;         /* a Keyword */
    bool defined;
    bool is_local;
    bool calls_indirectly, sets_registers; /* the latter with setmaxnreg */
} Symbol;

/* As bits. An edge with neither only says that the two belong together. */
typedef enum { EDGE_CALLS = 1, EDGE_TAKES_ADDRESS = 2 } EdgeKind;

typedef struct {
    SymbolId from, to;
    uint32_t next; /* with the same `from`, counting from 1 */
    unsigned kinds;
} Edge;

typedef struct {
    Scope *scope;
    TypeTable types;
    Map symbols;
    VEC(Edge) edges;
    Locals locals;
    Arena text;      /* of the symbols' names */
    bool has_ranges; /* at module scope */
    bool incomplete; /* faulty text was skipped, and may have declared more */
} NameTable;

NameTable *names_new(Scope *scope);
/* What `name` means here: a local, a symbol or a special register. NULL if it is not declared. */
const Declaration *names_resolve(NameTable *names, const Name *name);

static inline const Declaration *names_resolve_text(NameTable *names, Str text)
{
    Name name = name_from(text);
    return names_resolve(names, &name);
}

/* The name in scope that is most like `text`, or NULL. */
const char *names_nearest(const NameTable *names, Str text);

/* Both return the symbol with this digest; one that is added has no type yet. */
SymbolId symbol_enter(NameTable *names, const Name *name);
SymbolId symbol_find(const NameTable *names, Digest digest);
/* The digest of the symbol NAME<count>, given that of NAME. */
Digest range_digest(Digest prefix);

/* Holds until a symbol is added. */
static inline Symbol *symbol_at(const NameTable *names, SymbolId id)
{
    return map_at(&names->symbols, id - 1);
}

static inline Digest symbol_digest(const NameTable *names, SymbolId id)
{
    return map_key(&names->symbols, id - 1);
}

static inline SymbolId symbol_count(const NameTable *names)
{
    return (SymbolId)names->symbols.len;
}

/* A name that is used but never declared has a symbol too, and is of no kind. */
static inline bool symbol_is(const Symbol *symbol, OperandKind kind)
{
    return symbol->declaration.type && symbol->declaration.type->kind == kind;
}

/* NULL unless it is a variable in `space`. */
static inline const VarDecl *symbol_in_space(const Symbol *symbol, Keyword space)
{
    const Type *type = symbol->declaration.type;
    return type && type->decl.space == space ? &type->decl : NULL;
}

/* Returns false if the last edge to `to` said the same already. */
bool edge_add(NameTable *names, SymbolId from, SymbolId to, unsigned kinds);

static inline const Edge *edge_at(const NameTable *names, uint32_t number)
{
    return number ? &names->edges.at[number - 1] : NULL;
}

#define EACH_EDGE(it, names, id)                                                        \
    for (const Edge *it = edge_at(names, symbol_at(names, id)->edges); it; /* NOLINT */ \
         it = edge_at(names, it->next))                                    /* NOLINT */

#endif

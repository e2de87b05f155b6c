#include "names/name_table.h"

#include "isa/special.h"

enum { SYMBOLS_COMPARED = 20000 };

NameTable *names_new(Scope *scope)
{
    NameTable *names = alloc(scope, sizeof *names);
    names->scope = names->text.scope = scope;
    names->types = TYPE_TABLE(scope);
    names->symbols = MAP(scope, Symbol);
    locals_init(&names->locals, scope);
    return names;
}

SymbolId symbol_enter(NameTable *names, const Name *name)
{
    bool added;
    SymbolId id = (SymbolId)map_enter(&names->symbols, name->digest, &added) + 1;
    if (added)
        *symbol_at(names, id) = (Symbol){arena_str(&names->text, name->text), {.symbol = id}};
    if (is_block_name(name->text))
        names->locals.labels.closed = names->locals.labels.barred = true;
    return id;
}

SymbolId symbol_find(const NameTable *names, Digest digest)
{
    const Symbol *symbol = map_find(&names->symbols, digest);
    return symbol ? symbol->declaration.symbol : 0;
}

Digest range_digest(Digest prefix)
{
    return digest_with(prefix, '<');
}

static const Declaration *find_declared(const NameTable *names, Digest digest)
{
    const Symbol *symbol = map_find(&names->symbols, digest);
    return symbol && symbol->declaration.type ? &symbol->declaration : NULL;
}

static const Declaration *find_in_range(const NameTable *names, Str text)
{
    Str prefix;
    uint32_t index;
    if (!names->has_ranges || !name_split(text, &prefix, &index))
        return NULL;
    const Declaration *range = find_declared(names, range_digest(digest_of(prefix)));
    return range && index < range->count ? range : NULL;
}

/* A special register gets its symbol when it is first used. */
static const Declaration *find_special(NameTable *names, const Name *name)
{
    const VarDecl *decl = name->text.ptr[0] == '%' ? special_register(name->text) : NULL;
    if (!decl)
        return NULL;
    Symbol *symbol = symbol_at(names, symbol_enter(names, name));
    symbol->declaration.type = type_of_special(&names->types, name->text, decl);
    symbol->defined = true;
    return &symbol->declaration;
}

const Declaration *names_resolve(NameTable *names, const Name *name)
{
    const Declaration *found = locals_find(&names->locals, name);
    if (!found)
        found = find_declared(names, name->digest);
    if (!found)
        found = find_in_range(names, name->text);
    return found ? found : find_special(names, name);
}

const char *names_nearest(const NameTable *names, Str text)
{
    Nearest nearest = {.word = text};
    locals_offer(&names->locals, &nearest);
    for (SymbolId id = 1; id <= symbol_count(names) && id <= SYMBOLS_COMPARED; id++) {
        const Symbol *symbol = symbol_at(names, id);
        if (symbol->declaration.type && !symbol->declaration.is_range && !symbol->is_local)
            nearest_offer(&nearest, symbol->name);
    }
    if (text.ptr[0] == '%')
        special_register_offer(&nearest);
    return nearest.best;
}

bool edge_add(NameTable *names, SymbolId from, SymbolId to, unsigned kinds)
{
    Symbol *user = symbol_at(names, from), *used = symbol_at(names, to);
    Edge *last = used->last_use ? &names->edges.at[used->last_use - 1] : NULL;
    if (last && last->from == from) {
        bool says_more = kinds & ~last->kinds;
        last->kinds |= kinds;
        return says_more;
    }
    PUSH(names->scope, names->edges) = (Edge){from, to, user->edges, kinds};
    user->edges = used->last_use = (uint32_t)names->edges.len;
    return true;
}

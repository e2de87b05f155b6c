#include "names/reach.h"

SymbolId *marks_new(Scope *scope, const NameTable *names)
{
    return alloc(scope, ((size_t)symbol_count(names) + 1) * sizeof(SymbolId));
}

static SymbolId pop(SymbolIds *stack)
{
    return stack->len ? stack->at[--stack->len] : 0;
}

void mark_reached(Scope *scope, const NameTable *names, SymbolId from, SymbolId *marks,
                  SymbolId mark)
{
    if (marks[from])
        return;
    marks[from] = mark;
    SymbolIds stack = {0};
    for (SymbolId id = from; id; id = pop(&stack))
        EACH_EDGE (edge, names, id)
            if (!marks[edge->to]) {
                marks[edge->to] = mark;
                PUSH(scope, stack) = edge->to;
            }
    release(stack.at);
}

/* For each edge, the one before it that ends at the same symbol; both count from 1. */
static uint32_t *chain_by_target(Scope *scope, const NameTable *names)
{
    uint32_t *earlier = alloc(scope, (names->edges.len + 1) * sizeof *earlier);
    uint32_t *latest = marks_new(scope, names);
    for (uint32_t number = 1; number <= names->edges.len; number++) {
        SymbolId to = edge_at(names, number)->to;
        earlier[number] = latest[to];
        latest[to] = number;
    }
    release(latest);
    return earlier;
}

SymbolId *mark_users(Scope *scope, const NameTable *names, SymbolIds sources)
{
    SymbolId *marks = marks_new(scope, names);
    uint32_t *earlier = sources.len ? chain_by_target(scope, names) : NULL;
    SymbolIds stack = {0};
    EACH (const SymbolId, source, sources) {
        if (marks[*source])
            continue;
        marks[*source] = *source;
        for (SymbolId id = *source; id; id = pop(&stack)) {
            const Symbol *symbol = symbol_at(names, id);
            uint32_t use = symbol_is(symbol, OPERAND_KERNEL) ? 0 : symbol->last_use;
            for (; use; use = earlier[use]) {
                SymbolId user = edge_at(names, use)->from;
                if (!marks[user] && edge_at(names, use)->kinds) {
                    marks[user] = *source;
                    PUSH(scope, stack) = user;
                }
            }
        }
    }
    release(stack.at);
    release(earlier);
    return marks;
}

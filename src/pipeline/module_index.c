#include "pipeline/module_index.h"

static void on_event(void *context, const Event *event, const ItemEdit *edit)
{
    ModuleIndex *index = context;
    if (event->kind == EVENT_ITEM)
        PUSH(index->scope, index->items) = (IndexedItem){*event->item, edit};
}

static void on_kernel(void *context, const Kernel *kernel)
{
    ModuleIndex *index = context;
    const Wanted *wanted = kernel->wanted;
    PUSH(index->scope, index->kernels) =
        (IndexedKernel){kernel->symbol, kernel->target,
                        wanted->target ? wanted->target_cause : NULL, wanted->allow};
    if (index->next.kernel)
        index->next.kernel(index->next.context, kernel);
}

/* Whether the module makes indirect calls, or has tables of functions. */
static bool has_function_pointers(const NameTable *names)
{
    for (SymbolId id = 1; id <= symbol_count(names); id++)
        if (symbol_at(names, id)->calls_indirectly)
            return true;
    EACH (const Edge, edge, names->edges) {
        const Type *type = symbol_at(names, edge->to)->declaration.type;
        if (type && type_is_function(type) &&
            symbol_is(symbol_at(names, edge->from), OPERAND_VARIABLE))
            return true;
    }
    return false;
}

ModuleIndex *index_module(Scope *scope, const Job *job)
{
    ModuleIndex *index = alloc(scope, sizeof *index);
    index->scope = scope;
    index->next = job->observer;
    job->source->reread = true;
    Job indexing = {job->setup,
                    job->source,
                    job->path,
                    .arch = job->arch,
                    .observer = {NULL, on_event, on_kernel, index},
                    .porter = job->porter,
                    .indexing = true};
    index->outcome = job_run(scope, &indexing);
    index->has_pointers = index->outcome.names && has_function_pointers(index->outcome.names);
    return index;
}

/* Adjacent removals become one edit. */
static void drop(Scope *scope, ItemEdits *edits, uint64_t from, uint64_t to)
{
    ItemEdit *last = edits->len ? &edits->at[edits->len - 1] : NULL;
    if (last && !last->injected && last->old.to == from)
        last->old.to = to;
    else if (from < to)
        PUSH(scope, *edits) = (ItemEdit){.after = from, .old = {from, to}};
}

/*
 * Copies the injection's removals from `*next` on that start before the offset `before`. What they
 * remove has no item in the index, and stays out of every submodule.
 */
static void keep_removals(Scope *scope, ItemEdits *edits, const ItemEdits *planned, size_t *next,
                          uint64_t before)
{
    for (; *next < planned->len && planned->at[*next].after < before; ++*next)
        if (!planned->at[*next].injected)
            drop(scope, edits, planned->at[*next].after, planned->at[*next].old.to);
}

static bool leaves_code_out(const ModuleIndex *index, const SymbolId *kept)
{
    EACH (const IndexedItem, indexed, index->items)
        if (indexed->item.defines && indexed->item.symbol && !kept[indexed->item.symbol])
            return true;
    return false;
}

Submodule index_submodule(Scope *scope, const ModuleIndex *index, const SymbolId *kept,
                          const Item **dropped)
{
    bool partial = leaves_code_out(index, kept);
    const Item *first_dropped = NULL;
    Submodule submodule = {0};
    size_t next = 0;
    EACH (const IndexedItem, indexed, index->items) {
        const Item *item = &indexed->item;
        const ItemEdit *edit = indexed->edit;
        Span place = edit ? (Span){edit->after, edit->old.to} : (Span){item->after, item->span.to};
        bool dangles = partial && item->describes_code; /* it may name code that is left out */
        bool keep = item->symbol ? kept[item->symbol] != 0 : !dangles;
        keep_removals(scope, &submodule.edits, &index->outcome.item_edits, &next, place.from);
        if (dangles && !first_dropped && item->has_references)
            first_dropped = item;
        if (dangles)
            submodule.debug_cause = "dropping the debug sections";
        if (keep && edit)
            PUSH(scope, submodule.edits) = *edit;
        else if (!keep)
            drop(scope, &submodule.edits, place.from, place.to);
    }
    keep_removals(scope, &submodule.edits, &index->outcome.item_edits, &next, UINT64_MAX);
    if (dropped)
        *dropped = first_dropped;
    return submodule;
}

Place index_symbol_place(const ModuleIndex *index, SymbolId id, Source *source)
{
    const NameTable *names = index->outcome.names;
    const Symbol *symbol = symbol_at(names, id);
    /* Only the function that declares a local symbol can use it. */
    SymbolId owner = symbol->is_local ? edge_at(names, symbol->last_use)->from : id;
    EACH (const IndexedItem, indexed, index->items)
        if (indexed->edit && indexed->item.symbol == owner)
            return indexed->edit->injected->place;
    return source_place(index->scope, source, symbol->declaration.offset);
}

bool index_needs_linking(const ModuleIndex *index)
{
    const NameTable *names = index->outcome.names;
    for (SymbolId id = 1; id <= symbol_count(names); id++)
        if (symbol_is_unresolved(symbol_at(names, id)) &&
            type_is_function(symbol_at(names, id)->declaration.type))
            return true;
    return false;
}

/* Pointers to functions, anywhere in a module, change how ptxas compiles each call. */
static bool depends_on_whole_module(const ModuleIndex *index, const Symbol *symbol)
{
    bool is_callee = symbol->defined && symbol_is(symbol, OPERAND_FUNCTION);
    return symbol->calls_indirectly || (index->has_pointers && is_callee);
}

Isolation index_isolate(Scope *scope, const ModuleIndex *index, size_t kernel)
{
    const NameTable *names = index->outcome.names;
    SymbolId root = index->kernels.at[kernel].symbol, *reached = marks_new(scope, names);
    mark_reached(scope, names, root, reached, root);
    Isolation isolation = {0};
    bool whole = index->outcome.debug; /* debug information describes the whole module */
    for (SymbolId id = 1; id <= symbol_count(names); id++) {
        const Symbol *symbol = symbol_at(names, id);
        if (!reached[id])
            continue;
        whole |= depends_on_whole_module(index, symbol);
        isolation.sets_registers |= symbol->sets_registers;
    }
    if (!whole) {
        isolation.alone = alloc(scope, sizeof *isolation.alone);
        *isolation.alone = index_submodule(scope, index, reached, NULL);
    }
    return isolation;
}

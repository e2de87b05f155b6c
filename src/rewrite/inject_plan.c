#include "rewrite/inject_plan.h"

#include "rewrite/inject_sites.h"

/* How far an injected symbol has got in this module. */
typedef struct {
    const Site *site; /* the last that was visited, or NULL */
    bool placing, placed;
} Progress;

/* An injected symbol that waits while what it uses is put in ahead of it. */
typedef struct {
    size_t index;
    Span old;
    const Edge *next_use;
    bool ready; /* the module has declared all that it uses so far */
} Placement;

typedef struct {
    Scope *scope, *reading;
    const InjectionSites *sites;
    Findings *findings;
    Progress *progress;
    bool *declared; /* by SymbolId: in the result so far */
    bool *has_item; /* by SymbolId: declared somewhere at module scope */
    bool *used;     /* for each injected symbol */
    VEC(Placement) waiting;
    VEC(size_t) deferred; /* symbols whose definitions go to the end of the module */
    bool at_end;
    ItemEdits edits;
} Planner;

static const InjectedSymbol *injected_at(const Planner *p, size_t index)
{
    return &p->sites->injection->symbols.at[index];
}

/* The module's symbol for what injected code refers to; 0 if no item has to declare it. */
static SymbolId symbol_in_module(const Planner *p, const NameTable *theirs, SymbolId id)
{
    if (symbol_at(theirs, id)->is_local)
        return 0;
    SymbolId found = symbol_find(p->sites->names, symbol_digest(theirs, id));
    return is_injected(p->sites, found) || p->has_item[found] ? found : 0;
}

static void add_edit(Planner *p, size_t index, const Item *item, Span old, bool prototype)
{
    bool drops_body = old.to > old.from && item->kind == ITEM_FUNCTION && item->defines;
    PUSH(p->scope, p->edits) = (ItemEdit){item->after,
                                          old,
                                          &injected_at(p, index)->injected,
                                          prototype,
                                          p->sites->lists[index].inherited,
                                          drops_body};
    p->declared[index + 1] = p->used[index] = true;
}

static void begin_placing(Planner *p, size_t index, Span old)
{
    const InjectedSymbol *symbol = injected_at(p, index);
    p->progress[index].placing = true;
    PUSH(p->reading, p->waiting) = (Placement){
        index, old, edge_at(symbol->names, symbol_at(symbol->names, symbol->symbol)->edges), true};
}

/* Puts the symbol in the place of `old`; if it is not ready, a prototype, with the definition at
 * the end. */
static void finish_placing(Planner *p, Placement placement, const Item *item)
{
    const InjectedSymbol *symbol = injected_at(p, placement.index);
    bool ready = placement.ready || p->at_end, deferred = !ready && type_is_function(symbol->type);
    if (!ready && !deferred)
        with_help(diagnose(p->findings, RULE_INJECT_MISMATCH, symbol->injected.place,
                           "the initialiser of '%.60s' names something that the module declares "
                           "only after it is needed",
                           symbol->injected.name),
                  "take the address inside a function instead");
    if (deferred)
        PUSH(p->reading, p->deferred) = placement.index;
    add_edit(p, placement.index, item, placement.old, deferred);
    p->progress[placement.index].placing = false;
    p->progress[placement.index].placed = true;
}

/* Whether the symbol is injected, has no site in the module, and is not yet put in. */
static bool is_missing(const Planner *p, SymbolId id)
{
    return is_injected(p->sites, id) && !p->declared[id] && !p->sites->lists[id - 1].first;
}

/* ptxas wants a definition after any prototype inside a body, so here it is only declared. */
static void defer_if_declared_in_body(Planner *p, SymbolId id, const Item *item)
{
    bool must_wait = is_replaced(p->sites, id) && p->sites->lists[id - 1].declared_in_body;
    if (!must_wait || !is_missing(p, id) || !type_is_function(injected_at(p, id - 1)->type))
        return;
    add_edit(p, id - 1, item, (Span){item->after, item->after}, true);
    PUSH(p->reading, p->deferred) = id - 1;
}

/* Moves `user` on to its next use; but an injected symbol that is missing is begun first. */
static void provide_use(Planner *p, Placement *user, const Item *item)
{
    const InjectedSymbol *symbol = injected_at(p, user->index);
    SymbolId id = symbol_in_module(p, symbol->names, user->next_use->to);
    Span here = {item->after, item->after};
    bool is_itself = id == user->index + 1;
    defer_if_declared_in_body(p, id, item);
    if (is_missing(p, id) && !p->progress[id - 1].placing) {
        begin_placing(p, id - 1, here);
        return;
    }
    if (is_missing(p, id) && !is_itself && type_is_function(injected_at(p, id - 1)->type))
        add_edit(p, id - 1, item, here, true); /* mutual recursion */
    user->ready &= !id || is_itself || p->declared[id];
    user->next_use = edge_at(symbol->names, user->next_use->next);
}

/* Places a symbol after all that it uses. A chain of uses may be far deeper than the C stack. */
static void place(Planner *p, size_t index, const Item *item, Span old)
{
    begin_placing(p, index, old);
    while (p->waiting.len) {
        Placement *innermost = &p->waiting.at[p->waiting.len - 1];
        if (innermost->next_use)
            provide_use(p, innermost, item);
        else
            finish_placing(p, p->waiting.at[--p->waiting.len], item);
    }
}

/*
 * The definition replaces the module's, or else its first declaration. A declaration after that
 * goes, and one before it takes on the injected types, since ptxas wants the very same in both.
 */
static void visit_site(Planner *p, size_t index, const Item *item)
{
    const SiteList *list = &p->sites->lists[index];
    Progress *progress = &p->progress[index];
    const Site *site = progress->site = progress->site ? progress->site->next : list->first;
    const Type *ours = injected_at(p, index)->type;
    bool placed = progress->placed;
    if (site->defines || (!list->module_defines && !placed))
        place(p, index, item, item->span);
    else if (placed)
        PUSH(p->scope, p->edits) = (ItemEdit){.after = item->after, .old = item->span};
    else if (type_is_function(ours) && !prototypes_agree(&ours->prototype, &site->type->prototype))
        add_edit(p, index, item, item->span, true);
}

/* An item has only the last variable of its list. Edges of no kind lead to each one before. */
static void mark_declared(const Planner *p, const Item *item, bool *marks)
{
    marks[item->symbol] = true;
    for (SymbolId id = item->symbol, before; item->several && id; id = before) {
        before = 0;
        EACH_EDGE (edge, p->sites->names, id)
            if (!edge->kinds && !marks[edge->to])
                before = edge->to;
        marks[before] = true;
    }
}

static void visit(Planner *p, const Item *item)
{
    SymbolId id = item->symbol;
    if (is_replaced(p->sites, id)) {
        if (item->kind != ITEM_ALIAS)
            visit_site(p, id - 1, item);
    } else if (item->defines) {
        EACH_EDGE (edge, p->sites->names, id) {
            defer_if_declared_in_body(p, edge->to, item);
            if (is_missing(p, edge->to))
                place(p, edge->to - 1, item, (Span){item->after, item->after});
        }
    }
    mark_declared(p, item, p->declared);
}

static void check_namesakes(const Planner *p)
{
    for (size_t i = 0; i < p->sites->injection->symbols.len; i++) {
        const InjectedSymbol *symbol = injected_at(p, i);
        const char *namesake = p->sites->lists[i].namesake;
        if (namesake && !p->progress[i].placed && symbol->defined)
            diagnose(p->findings, RULE_INJECT_MANGLED, symbol->injected.place,
                     "'%.60s' is not injected: the module's symbol for it is %.200s",
                     symbol->injected.name, namesake);
    }
}

static void plan(Planner *p)
{
    Item last = {0};
    p->declared = alloc(p->reading, (size_t)symbol_count(p->sites->names) + 1);
    p->has_item = alloc(p->reading, (size_t)symbol_count(p->sites->names) + 1);
    EACH (const Item, item, p->sites->items)
        mark_declared(p, item, p->has_item);
    EACH (const Item, item, p->sites->items)
        if (item->symbol) {
            visit(p, item);
            last.after = item->span.to;
        }
    p->at_end = true;
    for (size_t i = 0; i < p->deferred.len; i++)
        place(p, p->deferred.at[i], &last, (Span){last.after, last.after});
}

ItemEdits inject_plan(Scope *scope, const Injection *injection, Source *source, Patches patches,
                      Porter *porter, bool *used, Findings *findings)
{
    Scope *reading = scope_child(scope);
    Planner p = {scope, reading,
                 inject_find_sites(scope, reading, injection, source, patches, porter, findings),
                 findings, alloc(reading, injection->symbols.len * sizeof(Progress))};
    p.used = used;
    if (p.sites) {
        plan(&p);
        check_namesakes(&p);
    }
    release(reading);
    return p.edits;
}

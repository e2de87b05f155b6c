#include "rewrite/inject_plan.h"

#include "base/demangle.h"
#include "parse/parser.h"

/* An item of the module that has the name of an offer. */
typedef struct {
    size_t item;
    Signature signature;
    InheritedAttrs inherited;
    Place place;
    bool shared; /* it declares other variables too */
} Site;

/* What becomes of one offer in this module. */
typedef struct {
    VEC(Site) sites;
    const InheritedAttrs *inherited; /* from the module's own definition, or else its prototype */
    const char *namesake;            /* the symbol of a C++ function with the same readable name */
    bool module_defines;
    bool placing, placed;
} Slot;

typedef struct {
    size_t offer;
    NodeId node;
    Place place;
} Clone;

typedef struct {
    Scope *scope;
    const Injection *injection;
    Findings *findings;
    Parser *parser;
    Graph *graph; /* of the module; offer i is its node i + 1 */
    Slot *slots;
    VEC(Clone) clones;
    bool *declared; /* by node, in the result so far */
    bool *used;
    VEC(size_t) deferred; /* offers that need something which the module declares later */
    bool at_end;
    ItemEdits cuts;
} Planner;

static const InjectedSymbol *offer_at(const Planner *p, size_t offer)
{
    return &p->injection->offers.at[offer];
}

static bool is_offer(const Planner *p, NodeId node)
{
    return node && node <= p->injection->offers.len;
}

/* A name that only a prototype inside some body declares is not the module's. */
static NodeId module_node(const Planner *p, Digest key)
{
    NodeId node = graph_find(p->graph, key);
    return node && (is_offer(p, node) || graph_node(p->graph, node)->name.to) ? node : 0;
}

/* nvcc names its private copy of f "f$1". */
static void note_clone(Planner *p, const Event *event, Str name)
{
    Str stem = name;
    while (stem.len && is_digit(stem.ptr[stem.len - 1]))
        stem.len--;
    if (stem.len == name.len || !str_ends(stem, "$") || is_offer(p, p->graph->item.node))
        return;
    size_t found = injection_find(p->injection, digest_of(str_first(stem, stem.len - 1)));
    if (!found || !offer_at(p, found - 1)->signature.defined)
        return;
    Clone clone = {found - 1, p->graph->item.node,
                   window_keep_place(event->in, event->span.from, p->scope)};
    PUSH(p->scope, p->clones) = clone;
}

static void note_namesake(Planner *p, const char *symbol)
{
    if (!is_mangled(symbol))
        return;
    for (size_t i = 0; i < p->injection->offers.len; i++) {
        const char *name = offer_at(p, i)->injected.name;
        Buf bare = {.scope = p->scope};
        if (!p->slots[i].namesake && strstr(symbol, name) && demangle(&bare, symbol, NAME_BARE) &&
            str_is(buf_str(&bare), name))
            p->slots[i].namesake = copy_str(p->scope, str_of(symbol));
        release(bare.ptr);
    }
}

static void note_site(Planner *p, const Event *event, Slot *slot)
{
    Site site = {.item = p->graph->items.len,
                 .signature = signature_of(p->scope, event),
                 .place = window_keep_place(event->in, event->span.from, p->scope)};
    site.inherited.linkage = site.signature.linkage;
    if (event->kind == EVENT_FUNCTION) {
        site.inherited.tuning = function_tuning(event->function);
        site.inherited.nounroll = function_has_pragma(event->function, event->in, "nounroll");
    }
    slot->module_defines |= site.signature.defined;
    PUSH(p->scope, slot->sites) = site;
}

static void on_event(void *context, const Event *event)
{
    Planner *p = context;
    NodeId sibling = p->graph->item.node;
    graph_event(p->graph, event, NULL);
    p->parser->thorough = p->graph->percent_names;
    if (event->kind != EVENT_FUNCTION && event->kind != EVENT_VARIABLE)
        return;
    NodeId node = p->graph->item.node;
    if (event->kind == EVENT_FUNCTION && !is_offer(p, node))
        note_namesake(p, event->function->name);
    if (is_offer(p, node))
        note_site(p, event, &p->slots[node - 1]);
    else if (event->kind == EVENT_FUNCTION && event->function->defined)
        note_clone(p, event, str_of(event->function->name));
    for (int i = 0; i < 2 && sibling; i++) {
        NodeId one = i ? node : sibling;
        if (is_offer(p, one))
            p->slots[one - 1].sites.at[p->slots[one - 1].sites.len - 1].shared = true;
    }
}

static void check_sites(Planner *p, size_t offer)
{
    const InjectedSymbol *ours = offer_at(p, offer);
    const char *name = ours->injected.name;
    Slot *slot = &p->slots[offer];
    EACH (const Site, site, slot->sites) {
        if (site->signature.defined || (!slot->inherited && site->signature.linkage != KW_EXTERN))
            slot->inherited = &site->inherited;
        if (!signatures_agree(&ours->signature, &site->signature))
            with_help(diagnose(p->findings, RULE_INJECT_MISMATCH, ours->injected.place,
                               "this is '%s', but %s:%zu has '%s'",
                               signature_text(p->scope, &ours->signature, name), site->place.file,
                               (size_t)site->place.line,
                               signature_text(p->scope, &site->signature, name)),
                      "make them agree in number, size and alignment; nvcc may change the "
                      "signature of a function that the source defines");
        else if (site->shared && ours->signature.defined)
            with_help(diagnose(p->findings, RULE_INJECT_MISMATCH, site->place,
                               "'%.60s' shares its declaration with other variables", name),
                      "give it a declaration of its own, so that it can be replaced");
    }
}

/* By something that stays: the body of a replaced function goes, and its calls with it. */
static bool is_still_used(const Planner *p, NodeId node)
{
    for (NodeId user = 1; user <= p->graph->nodes.len; user++)
        EACH_EDGE (edge, p->graph, user)
            if (edge->to == node &&
                !(is_offer(p, user) && offer_at(p, user - 1)->signature.defined))
                return true;
    return false;
}

static void check_clones(const Planner *p)
{
    EACH (const Clone, clone, p->clones)
        if (is_still_used(p, clone->node))
            diagnose(p->findings, RULE_INJECT_CLONE, clone->place,
                     "this clone would go on being called instead of the injected '%.60s'",
                     offer_at(p, clone->offer)->injected.name);
}

static void check_calls(const Planner *p)
{
    const Injection *injection = p->injection;
    EACH (const InjectedCall, call, injection->calls) {
        size_t caller =
            call->caller ? injection_find(injection, graph_key(injection->graph, call->caller)) : 0;
        if (caller && p->slots[caller - 1].placed && !module_node(p, call->callee))
            with_help(diagnose(p->findings, RULE_UNDEFINED_FUNCTION, call->place,
                               "neither the module nor an injected file declares this function"),
                      "define it, or declare it .extern, in the injected file");
    }
}

static void add_cut(Planner *p, size_t offer, const Item *item, Span old, bool prototype)
{
    Slot *slot = &p->slots[offer];
    bool drops_body = old.to > old.from && item->kind == ITEM_FUNCTION && item->defines;
    PUSH(p->scope, p->cuts) = (ItemEdit){
        item->after, old, &offer_at(p, offer)->injected, prototype, slot->inherited, drops_body};
    p->declared[offer + 1] = p->used[offer] = true;
    slot->placed |= !prototype;
}

static void provide(Planner *p, NodeId node, const Item *item);

/* Brings in what the offer uses. Returns false if the module declares some of that only later. */
static bool provide_uses(Planner *p, size_t offer, const Item *item)
{
    bool ready = true;
    p->slots[offer].placing = true;
    EACH_EDGE (edge, p->injection->graph, offer_at(p, offer)->node) {
        NodeId node = module_node(p, graph_key(p->injection->graph, edge->to));
        provide(p, node, item);
        ready &= !node || p->declared[node];
    }
    p->slots[offer].placing = false;
    return ready || p->at_end;
}

/* Puts the offer in the place of `old`; or only its prototype, and the definition at the end. */
static void place(Planner *p, size_t offer, const Item *item, Span old)
{
    const InjectedSymbol *ours = offer_at(p, offer);
    bool ready = provide_uses(p, offer, item), deferred = !ready && ours->signature.function;
    if (!ready && !deferred)
        with_help(
            diagnose(p->findings, RULE_INJECT_MISMATCH, ours->injected.place,
                     "the initialiser of '%.60s' names something that the module declares only "
                     "after it is needed",
                     ours->injected.name),
            "take the address inside a function instead");
    if (deferred)
        PUSH(p->scope, p->deferred) = offer;
    add_cut(p, offer, item, old, deferred);
    p->slots[offer].placed = true;
}

/* Adds an offer that the module does not have ahead of `item`, which uses it. */
static void provide(Planner *p, NodeId node, const Item *item)
{
    if (!is_offer(p, node) || p->declared[node] || p->slots[node - 1].sites.len)
        return;
    Span here = {item->after, item->after};
    if (!p->slots[node - 1].placing)
        place(p, node - 1, item, here);
    else if (offer_at(p, node - 1)->signature.function)
        add_cut(p, node - 1, item, here, true); /* mutual recursion */
}

static void visit_site(Planner *p, size_t offer, const Site *site, const Item *item)
{
    const Slot *slot = &p->slots[offer];
    const Signature *ours = &offer_at(p, offer)->signature, *theirs = &site->signature;
    if (theirs->defined || (!slot->module_defines && !slot->placed))
        place(p, offer, item, item->span);
    else if (slot->placed)
        PUSH(p->scope, p->cuts) = (ItemEdit){.after = item->after, .old = item->span};
    else if (ours->function && ours->exact != theirs->exact)
        add_cut(p, offer, item, item->span, true); /* ptxas wants the very same types in both */
}

static void visit(Planner *p, size_t index)
{
    const Item *item = &p->graph->items.at[index];
    NodeId node = item->node;
    if (is_offer(p, node) && offer_at(p, node - 1)->signature.defined) {
        EACH (const Site, site, p->slots[node - 1].sites)
            if (site->item == index)
                visit_site(p, node - 1, site, item);
    } else if (item->defines) {
        EACH_EDGE (edge, p->graph, node) {
            provide(p, edge->to, item);
            p->declared[edge->to] |= item->kind == ITEM_VARIABLE && !is_offer(p, edge->to);
        }
    }
    p->declared[node] = true;
}

static void check_namesakes(const Planner *p)
{
    for (size_t i = 0; i < p->injection->offers.len; i++) {
        const InjectedSymbol *offer = offer_at(p, i);
        if (p->slots[i].namesake && !p->slots[i].placed && offer->signature.defined)
            diagnose(p->findings, RULE_INJECT_MANGLED, offer->injected.place,
                     "'%.60s' is not injected: the module's symbol for it is %.200s",
                     offer->injected.name, p->slots[i].namesake);
    }
}

static void plan(Planner *p)
{
    const Graph *graph = p->graph;
    size_t end = graph->items.len;
    while (end && !graph->items.at[end - 1].node)
        end--;
    p->declared = alloc(p->scope, graph->nodes.len + 1);
    for (size_t i = 0; i < end; i++)
        if (graph->items.at[i].node)
            visit(p, i);
    p->at_end = true;
    Item last = {.after = end ? graph->items.at[end - 1].span.to : 0};
    for (size_t i = 0; i < p->deferred.len; i++)
        place(p, p->deferred.at[i], &last, (Span){last.after, last.after});
}

ItemEdits inject_plan(Scope *scope, const Injection *injection, Source *source, bool *used,
                      Findings *findings)
{
    Scope *reading = scope_child(scope);
    Planner p = {scope, injection, findings, .graph = graph_new(reading)};
    p.used = used;
    p.slots = alloc(scope, injection->offers.len * sizeof *p.slots);
    EACH (const InjectedSymbol, offer, injection->offers)
        graph_add(p.graph, graph_key(injection->graph, offer->node));
    Findings *ignored = findings_new(reading, findings->lint);
    p.parser = parser_new(reading, source, NULL, ignored, on_event, &p);
    parser_report_names(p.parser);
    parse_module(p.parser, false);
    if (!p.parser->broken && !ignored->closed) {
        for (size_t i = 0; i < injection->offers.len; i++)
            check_sites(&p, i);
        check_clones(&p);
        plan(&p);
        check_calls(&p);
        check_namesakes(&p);
    }
    release(reading);
    return p.cuts;
}

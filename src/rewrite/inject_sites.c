#include "rewrite/inject_sites.h"

#include "base/demangle.h"
#include "parse/parser.h"

#include <stdlib.h>

/* nvcc's private copy of an injected function. */
typedef struct {
    const InjectedSymbol *original;
    SymbolId symbol;
    Place place;
} Clone;

typedef struct {
    Scope *scope, *reading;
    InjectionSites *sites;
    Findings *findings;
    VEC(Clone) clones;
    VEC(Site *) item_sites; /* those of the item being read */
} SiteFinder;

static const InjectedSymbol *injected_at(const SiteFinder *f, size_t index)
{
    return &f->sites->injection->symbols.at[index];
}

/* nvcc names its private copy of f "f$1". */
static void note_clone(SiteFinder *f, const Event *event)
{
    Str stem;
    uint32_t number;
    if (!name_split(str_of(event->function->name), &stem, &number) || !str_ends(stem, "$"))
        return;
    size_t found = injection_find(f->sites->injection, digest_of(str_first(stem, stem.len - 1)));
    if (!found || !injected_at(f, found - 1)->defined)
        return;
    Clone clone = {injected_at(f, found - 1), event->function->symbol,
                   window_keep_place(event->in, event->span.from, f->reading)};
    PUSH(f->reading, f->clones) = clone;
}

/* A C++ function outside any namespace has its name right after "_Z" or "_ZL", with its length. */
static Str unqualified_name(const char *symbol)
{
    const char *mangled = is_mangled(symbol) ? strstr(symbol, "_Z") : NULL;
    if (!mangled)
        return STR("");
    char *name;
    size_t len = strtoul(mangled + strlen("_Z") + (mangled[2] == 'L'), &name, 10);
    return len <= strlen(name) ? (Str){name, len} : STR("");
}

/* Only a symbol that has the name in the right place is worth demangling. */
static void note_namesake(SiteFinder *f, const char *symbol)
{
    Str name = unqualified_name(symbol);
    size_t found = name.len ? injection_find(f->sites->injection, digest_of(name)) : 0;
    if (!found || f->sites->lists[found - 1].namesake)
        return;
    Buf bare = {.scope = f->reading};
    if (demangle(&bare, symbol, NAME_BARE) && str_equal(buf_str(&bare), name))
        f->sites->lists[found - 1].namesake = symbol;
    release(bare.ptr);
}

static void add_site(SiteFinder *f, const Event *event, SymbolId id, Site site)
{
    SiteList *list = &f->sites->lists[id - 1];
    Site *kept = alloc(f->scope, sizeof *kept);
    *kept = site;
    kept->place = window_keep_place(event->in, event->span.from, f->scope);
    if (list->last)
        list->last->next = kept;
    else
        list->first = kept;
    list->last = kept;
    list->module_defines |= site.defines;
    PUSH(f->reading, f->item_sites) = kept;
}

static void on_function(SiteFinder *f, const Event *event)
{
    const Function *function = event->function;
    if (is_injected(f->sites, function->symbol)) {
        InheritedAttrs attrs = {function->linkage, function_tuning(function),
                                function_has_pragma(function, event->in, "nounroll")};
        add_site(f, event, function->symbol,
                 (Site){function->type, function->defined, .inherited = attrs});
        return;
    }
    note_namesake(f, function->name);
    if (function->defined)
        note_clone(f, event);
}

static void on_variable(SiteFinder *f, const Event *event)
{
    const Variable *variable = event->variable;
    Keyword linkage = variable->type->decl.linkage;
    if (is_injected(f->sites, variable->symbol))
        add_site(f, event, variable->symbol,
                 (Site){variable->type, linkage != KW_EXTERN, .inherited.linkage = linkage});
}

static void on_item(SiteFinder *f, const Item *item)
{
    EACH (Site *, site, f->item_sites)
        (*site)->several = item->several;
    f->item_sites.len = 0;
    PUSH(f->reading, f->sites->items) = *item;
}

static void on_event(void *context, const Event *event)
{
    SiteFinder *f = context;
    if (event->kind == EVENT_FUNCTION) {
        on_function(f, event);
    } else if (event->kind == EVENT_ITEM) {
        on_item(f, event->item);
    } else if (event->kind == EVENT_VARIABLE) {
        on_variable(f, event);
    } else if (event->kind == EVENT_PROTOTYPE && is_injected(f->sites, event->function->symbol)) {
        f->sites->lists[event->function->symbol - 1].declared_in_body = true;
    }
}

/* The module's code may rely on a variable's alignment, and the host on its being managed. */
static bool variable_fits(const VarDecl *ours, const VarDecl *theirs)
{
    bool unsized = !ours->count || !theirs->count;
    if (ours->space != theirs->space || (!unsized && decl_size(ours) != decl_size(theirs)))
        return false;
    return ours->linkage == KW_EXTERN ||
           (ours->align >= theirs->align && ours->managed == theirs->managed);
}

/* Types are left to the check of each call, since the host launches a kernel with bytes alone. */
static bool prototype_fits(const Prototype *ours, const Prototype *theirs)
{
    if (ours->results != theirs->results || ours->count != theirs->count)
        return false;
    for (size_t i = 0; i < ours->count; i++) {
        const VarDecl *a = &ours->params[i]->decl, *b = &theirs->params[i]->decl;
        if (a->space != b->space || decl_size(a) != decl_size(b) || a->align != b->align)
            return false;
    }
    return true;
}

static bool can_stand_for(const Type *ours, const Type *theirs)
{
    if (ours->kind != theirs->kind)
        return false;
    return type_is_function(ours) ? prototype_fits(&ours->prototype, &theirs->prototype)
                                  : variable_fits(&ours->decl, &theirs->decl);
}

static void check_sites(const SiteFinder *f, const InjectedSymbol *ours, SiteList *list)
{
    Str name = str_of(ours->injected.name);
    for (const Site *site = list->first; site; site = site->next) {
        if (site->defines || (!list->inherited && site->inherited.linkage != KW_EXTERN))
            list->inherited = &site->inherited;
        if (!can_stand_for(ours->type, site->type))
            with_help(diagnose(f->findings, RULE_INJECT_MISMATCH, ours->injected.place,
                               "this is '%s', but %s:%zu has '%s'",
                               type_text(f->reading, ours->type, name), site->place.file,
                               (size_t)site->place.line, type_text(f->reading, site->type, name)),
                      "make them agree in number, size and alignment; nvcc may change the "
                      "signature of a function that the source defines");
        else if (site->several && ours->defined)
            with_help(diagnose(f->findings, RULE_INJECT_MISMATCH, site->place,
                               "'%.60s' shares its declaration with other variables", name.ptr),
                      "give it a declaration of its own, so that it can be replaced");
    }
}

/* The body of a replaced function goes, and its calls with it. */
static void check_clones(const SiteFinder *f)
{
    const NameTable *names = f->sites->names;
    bool *still_used = alloc(f->reading, (size_t)symbol_count(names) + 1);
    EACH (const Edge, edge, names->edges)
        if (edge->from != edge->to && !is_replaced(f->sites, edge->from))
            still_used[edge->to] = true;
    EACH (const Clone, clone, f->clones)
        if (still_used[clone->symbol])
            diagnose(f->findings, RULE_INJECT_CLONE, clone->place,
                     "this clone would go on being called instead of the injected '%.60s'",
                     clone->original->injected.name);
}

InjectionSites *inject_find_sites(Scope *scope, Scope *reading, const Injection *injection,
                                  Source *source, Patches patches, Porter *porter,
                                  Findings *findings)
{
    InjectionSites *sites = alloc(reading, sizeof *sites);
    *sites = (InjectionSites){injection, names_new(reading),
                              .lists = alloc(reading, injection->symbols.len * sizeof(SiteList))};
    EACH (const InjectedSymbol, symbol, injection->symbols) {
        Name name = {str_of(symbol->injected.name), symbol_digest(symbol->names, symbol->symbol)};
        sites->lists[symbol_enter(sites->names, &name) - 1].declared_in_body =
            map_find(&injection->declared_in_bodies, name.digest) != NULL;
    }
    SiteFinder f = {scope, reading, sites, findings};
    Parser *parser = parser_new(reading, &(ParserSetup){source,
                                                        findings_new(reading, findings->lint),
                                                        sites->names,
                                                        {on_event, .context = &f},
                                                        .patches = patches,
                                                        .porter = porter});
    parse_module(parser);
    if (!parser_is_whole(parser))
        return NULL;
    for (size_t i = 0; i < injection->symbols.len; i++)
        check_sites(&f, injected_at(&f, i), &sites->lists[i]);
    if (f.clones.len)
        check_clones(&f);
    return sites;
}

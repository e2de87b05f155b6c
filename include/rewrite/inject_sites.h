/* Where a module declares or defines what is injected, and whether the two agree. */
#ifndef REWRITE_INJECT_SITES_H
#define REWRITE_INJECT_SITES_H

#include "parse/event.h"
#include "rewrite/inject_load.h"

/* An item of the module that has the name of an injected symbol. */
typedef struct Site {
    const Type *type;
    bool defines;
    bool several; /* it declares other variables too */
    InheritedAttrs inherited;
    Place place;
    struct Site *next; /* of the same symbol, in the order of the module */
} Site;

/* What a module has of one injected symbol. */
typedef struct {
    Site *first, *last;
    const InheritedAttrs *inherited; /* from the module's own definition, or else its prototype */
    const char *namesake;            /* the symbol of a C++ function with the same readable name */
    bool module_defines;
    bool declared_in_body; /* of the module or of injected code; ptxas wants the definition later */
} SiteList;

/* Injected symbol i is symbol i + 1 of `names`, whether the module declares it or not. */
typedef struct {
    const Injection *injection;
    NameTable *names;
    VEC(Item) items;
    SiteList *lists; /* for each injected symbol */
} InjectionSites;

static inline bool is_injected(const InjectionSites *sites, SymbolId id)
{
    return id && id <= sites->injection->symbols.len;
}

/* Whether an injected file defines it, so that the module's own definition goes. */
static inline bool is_replaced(const InjectionSites *sites, SymbolId id)
{
    return is_injected(sites, id) && sites->injection->symbols.at[id - 1].defined;
}

/*
 * Reads all of `source`, and reports misfits. Returns NULL if it cannot be parsed. The sites
 * belong to `scope`, and the rest to `reading`.
 */
InjectionSites *inject_find_sites(Scope *scope, Scope *reading, const Injection *injection,
                                  Source *source, Patches patches, Porter *porter,
                                  Findings *findings);

#endif

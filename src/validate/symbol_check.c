/* Names that have no declaration, and declarations that have no definition. */
#include "validate/state.h"

#include "isa/runtime.h"

#include <inttypes.h>

/* Finding the nearest name is slow, and only the first few errors get read. */
enum { SUGGESTIONS_MAX = 20, LARGE_VARIABLE = 1024 };

static Digest place_key(SymbolId id)
{
    return digest_of_numbers(id, 0);
}

static bool may_be_blamed(const Symbol *symbol)
{
    const VarDecl *decl = &symbol->declaration.type->decl;
    bool limited = decl->space == KW_CONST || decl->space == KW_SHARED;
    return !symbol->defined || decl->packed ||
           (limited && (!decl->count || decl_size(decl) >= LARGE_VARIABLE));
}

void validate_declared(Validator *v, const Window *in, uint64_t at, SymbolId id)
{
    bool wanted = may_be_blamed(symbol_at(v->setup.names, id));
    Place *kept = v->places.len ? map_find(&v->places, place_key(id)) : NULL;
    if (kept && !wanted)
        place_release(kept);
    if (!kept && wanted) {
        Place place = keep_place(v, in, at);
        *(Place *)map_add(&v->places, place_key(id), NULL) = place;
    }
}

Place symbol_place(const Validator *v, SymbolId id)
{
    const Place *kept = map_find(&v->places, place_key(id));
    if (kept && kept->file)
        return *kept;
    return (Place){.file = v->setup.file,
                   .line = symbol_at(v->setup.names, id)->declaration.line,
                   .column = 1};
}

/* Each name is reported once in a function. Returns false if this one was, or cannot be. */
static bool is_news(Validator *v, SymbolId function, Str name)
{
    bool added;
    map_add(&v->undeclared, digest_with(digest_of(name), function), &added);
    return added && !v->setup.names->incomplete;
}

static void suggest(Validator *v, Finding *finding, Str name)
{
    const NameTable *names = v->setup.names;
    Str prefix;
    uint32_t index;
    if (!finding || v->undeclared.len > SUGGESTIONS_MAX)
        return;
    PUSH(v->scope, v->early_uses) =
        (EarlyUse){(size_t)(finding - v->setup.findings->list.at), digest_of(name)};
    const Declaration *range =
        name_split(name, &prefix, &index) ? locals_find_range(&names->locals, prefix) : NULL;
    const char *nearest = range ? NULL : names_nearest(names, name);
    if (range)
        with_help(
            finding, "%.*s<%u> on line %" PRIu64 " stops before it; declare %.*s<%" PRIu64 ">",
            WORD_ARG(prefix), range->count, range->line, WORD_ARG(prefix), (uint64_t)index + 1);
    else if (nearest)
        with_help(finding, "did you mean %.200s?", nearest);
}

void diagnose_undeclared(Validator *v, const Window *in, const Operand *operand, bool called)
{
    Str name = operand->name;
    uint64_t at = operand->name_span.from;
    bool is_register = name.ptr[0] == '%';
    bool supplied = (called && is_optix_call(name)) || (v->fragment && !is_register);
    if (!is_news(v, current_function(v), name) || supplied)
        return;
    if (is_register && is_newer_ptx(v)) {
        uses_note(&v->uses, (Use){USE_UNKNOWN, name}, in, at);
        diagnose_at(in, RULE_NEWER_PTX, at, "'%.*s' is passed through as a new special register",
                    WORD_ARG(name));
    } else if (called && in->cause) {
        with_help(diagnose_at(in, RULE_UNDEFINED_FUNCTION, at,
                              "neither the module nor an injected file declares this function"),
                  "define it, or declare it .extern, in the injected file");
    } else {
        suggest(v,
                diagnose_at(in, RULE_UNDECLARED_NAME, at, "'%.*s' is not declared", WORD_ARG(name)),
                name);
    }
}

void validate_undeclared(Validator *v, const Event *event)
{
    const UndeclaredName *use = event->undeclared;
    SymbolId function = use->in_initialiser ? 0 : current_function(v);
    if (!is_news(v, function, use->name) || (use->in_initialiser && v->fragment))
        return;
    Finding *finding = diagnose(v->setup.findings, RULE_UNDECLARED_NAME, use->place,
                                use->in_initialiser ? "'%.*s' is not declared before this"
                                                    : "there is no label '%.*s'",
                                WORD_ARG(use->name));
    if (!use->in_initialiser)
        with_help(finding, "define it in this block or one around it");
    suggest(v, finding, use->name);
}

bool symbol_is_unresolved(const Symbol *symbol)
{
    bool is_dynamic = symbol_in_space(symbol, KW_SHARED) && !symbol->declaration.type->decl.count;
    return symbol->linkage == KW_EXTERN && !symbol->defined && symbol->last_use && !is_dynamic &&
           !is_system_call(str_of(symbol->name));
}

static void point_to_late_declarations(const Validator *v)
{
    EACH (const EarlyUse, use, v->early_uses) {
        SymbolId id = symbol_find(v->setup.names, use->name);
        const Declaration *late = id ? &symbol_at(v->setup.names, id)->declaration : NULL;
        if (late && late->type)
            with_help(&v->setup.findings->list.at[use->finding],
                      "it is declared only later, on line %" PRIu64 "; declare it before this use",
                      late->line);
    }
}

/* The parser lets such an array pass, since ptxas fails only on one that is used. */
static void check_element_type(const Validator *v, SymbolId id)
{
    const Symbol *symbol = symbol_at(v->setup.names, id);
    const VarDecl *decl = symbol_in_space(symbol, KW_SHARED);
    if (decl && decl->packed && decl->array && !symbol->is_local)
        diagnose(v->setup.findings, symbol->last_use ? RULE_INVALID_DECLARATION : RULE_DUBIOUS_CODE,
                 symbol_place(v, id), PACKED_TYPE_FAULT);
}

static bool is_built_in(const Symbol *symbol)
{
    return symbol_is(symbol, OPERAND_FUNCTION) && is_known_to_ptxas(str_of(symbol->name));
}

void check_symbols(const Validator *v)
{
    const NameTable *names = v->setup.names;
    point_to_late_declarations(v);
    check_abi(v);
    for (SymbolId id = 1; v->places.len && !v->fragment && id <= symbol_count(names); id++) {
        const Symbol *symbol = symbol_at(names, id);
        check_element_type(v, id);
        if (symbol->defined || !symbol->declaration.type || is_optix_call(str_of(symbol->name)))
            continue;
        if (symbol->linkage != KW_EXTERN && !is_built_in(symbol))
            diagnose(v->setup.findings, RULE_UNDEFINED_FUNCTION, symbol_place(v, id),
                     "'%.63s' is declared but never defined", symbol->name);
        else if (symbol_is_unresolved(symbol))
            diagnose(v->setup.findings, RULE_UNRESOLVED_EXTERN, symbol_place(v, id),
                     "'%.200s' is used, but the module does not define it", symbol->name);
    }
}

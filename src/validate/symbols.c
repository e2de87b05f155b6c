#include "validate/symbols.h"

#include "isa/runtime.h"

#include <inttypes.h>

typedef struct Pending {
    Place place;
    char name[64];
} Pending;

Symbol *symbols_find(const Symbols *symbols, Str name)
{
    return map_find(symbols, digest_of(name));
}

static void set_defined(Symbol *symbol)
{
    symbol->defined = true;
    if (symbol->pending)
        release((char *)symbol->pending->place.before.ptr);
    release(symbol->pending);
    symbol->pending = NULL;
}

/* A definition without a linkage takes its declaration's. */
static const char *difference(const Symbol *old, const Symbol *new)
{
    if (old->kind != new->kind)
        return "in kind";
    if (old->linkage != new->linkage && (new->linkage != KW_NONE || old->linkage == KW_EXTERN))
        return "in linkage";
    return old->signature != new->signature ? "in its parameters or directives" : NULL;
}

static Finding *flag_redefinition(const Window *in, uint64_t at, Str name, const Symbol *old)
{
    return DIAGNOSE_AT(in, RULE_REDEFINITION, at, "'%.*s' is already defined on line %" PRIu64,
                       WORD_ARG(name), old->line);
}

static void compare(const Window *in, const Function *function, const Symbol *old,
                    const Symbol *new)
{
    uint64_t at = function->name_span.from;
    const char *differs = difference(old, new);
    Str name = str_of(function->name);
    if (old->defined)
        flag_redefinition(in, at, name, old);
    else if (differs)
        DIAGNOSE_AT(in, RULE_DECLARATION_MISMATCH, at,
                    "'%.*s' differs %s from its declaration on line %" PRIu64, WORD_ARG(name),
                    differs, old->line);
}

Symbol *symbols_add_function(Symbols *symbols, const Window *in, const Function *function)
{
    Str name = str_of(function->name);
    uint64_t at = function->name_span.from;
    Symbol new = {.line = window_line(in, at),
                  .signature = function_signature(function),
                  .kind = function->entry ? SYMBOL_ENTRY : SYMBOL_FUNC,
                  .linkage = (uint8_t)function->linkage};
    bool added;
    Symbol *symbol = map_add(symbols, digest_of(name), &added);
    if (added)
        *symbol = new;
    else
        compare(in, function, symbol, &new);
    if (function->defined && function->linkage == KW_EXTERN)
        with_help(DIAGNOSE_AT(in, RULE_DECLARATION_MISMATCH, at,
                              "'%.*s' is .extern, and yet has a body", WORD_ARG(name)),
                  "write .visible to define a function for other modules");
    if (function->defined) {
        set_defined(symbol);
        symbol->line = new.line;
    } else if (added && function->linkage == KW_EXTERN) {
        symbol->external = is_runtime_call(name) ? NULL : copy_str(symbols->scope, name);
    } else if (added) {
        Place place = window_keep_place(in, at, symbols->scope);
        symbol->pending = alloc(symbols->scope, sizeof *symbol->pending);
        symbol->pending->place = place;
        memcpy(symbol->pending->name, name.ptr,
               min_size(name.len, sizeof symbol->pending->name - 1));
    }
    return symbol;
}

void symbols_check_prototype(const Symbol *old, const Event *event)
{
    if (old->defined)
        with_help(flag_redefinition(event->in, event->span.from, event->text, old),
                  "remove this prototype, or declare the function outside any body");
}

void symbols_add_variable(Symbols *symbols, const Event *event)
{
    if (event->number)
        return; /* x<4> declares x0 to x3, not x */
    const VarDecl *decl = event->decl;
    bool added, defines = decl->linkage != KW_EXTERN;
    uint32_t signature = decl->space | decl->type << 8 | decl->lanes << 16;
    Symbol *symbol = map_add(symbols, digest_of(event->text), &added);
    if (!added && (symbol->kind != SYMBOL_VARIABLE || (symbol->defined && defines)))
        flag_redefinition(event->in, event->span.from, event->text, symbol);
    else if (!added && symbol->signature != signature)
        DIAGNOSE_AT(event->in, RULE_DECLARATION_MISMATCH, event->span.from,
                    "'%.*s' has another type or space on line %" PRIu64, WORD_ARG(event->text),
                    symbol->line);
    else if (!added && defines && decl->linkage == KW_NONE)
        with_help(DIAGNOSE_AT(event->in, RULE_DECLARATION_MISMATCH, event->span.from,
                              "'%.*s' is declared .extern on line %" PRIu64, WORD_ARG(event->text),
                              symbol->line),
                  "make the definition .visible");
    else if (added || defines)
        *symbol = (Symbol){.line = window_line(event->in, event->span.from),
                           .signature = signature,
                           .defined = defines,
                           .dynamic_shared = !defines && decl->space == KW_SHARED && !decl->count};
}

const Symbol *symbols_add_alias(Symbols *symbols, const Event *event)
{
    Symbol *symbol = symbols_find(symbols, event->text);
    if (symbol && symbol->kind == SYMBOL_FUNC && !symbol->defined) {
        set_defined(symbol);
        return symbol;
    }
    with_help(DIAGNOSE_AT(event->in, RULE_INVALID_DECLARATION, event->span.from,
                          "'%.*s' cannot be an alias", WORD_ARG(event->text)),
              "declare it before this as a .func without a body");
    return NULL;
}

void symbols_check_aliasee(const Symbols *symbols, const Symbol *alias, const Event *event)
{
    const Symbol *symbol = symbols_find(symbols, event->text);
    if (!symbol || symbol->kind != SYMBOL_FUNC || symbol->linkage == KW_WEAK ||
        symbol->linkage == KW_EXTERN)
        with_help(DIAGNOSE_AT(event->in, RULE_INVALID_DECLARATION, event->span.from,
                              "'%.*s' cannot have an alias", WORD_ARG(event->text)),
                  "name a .func of this module that is not .weak");
    else if (symbol->signature != alias->signature)
        DIAGNOSE_AT(event->in, RULE_DECLARATION_MISMATCH, event->span.from,
                    "'%.*s' and its alias differ in their parameters", WORD_ARG(event->text));
}

void symbols_check(const Symbols *symbols, Findings *findings)
{
    for (size_t i = 0; i < symbols->len; i++) {
        const Pending *pending = ((const Symbol *)map_at(symbols, i))->pending;
        if (pending && !is_optix_call(str_of(pending->name)))
            diagnose(findings, RULE_UNDEFINED_FUNCTION, pending->place,
                     "'%s' is declared but never defined", pending->name);
    }
}

/* Entering names in the table, with what ptxas asks of a name that is there already. */
#include "parse/grammar.h"

#include "isa/special.h"

#include <inttypes.h>

static inline Name name_at(const Parser *p, Span span)
{
    return name_from(window_text(&p->lex.in, span));
}

static SymbolId enter_symbol_at(Parser *p, Span span)
{
    Name name = name_at(p, span);
    return symbol_enter(p->names, &name);
}

static Declaration declared_at(const Parser *p, Span name, const Type *type)
{
    return (Declaration){type, name.from, window_line(&p->lex.in, name.from)};
}

static Finding *diagnose_redefinition(const Parser *p, Span name, const Declaration *old)
{
    return diagnose_at(&p->lex.in, RULE_REDEFINITION, name.from,
                       "'%.*s' is already defined on line %" PRIu64,
                       WORD_ARG(window_text(&p->lex.in, name)), old->line);
}

static void set_declaration(Symbol *symbol, Declaration declaration)
{
    declaration.symbol = symbol->declaration.symbol;
    symbol->declaration = declaration;
}

/* A definition without a linkage takes its declaration's. */
static const char *function_difference(const Symbol *old, const Function *new)
{
    const Type *type = old->declaration.type;
    if (type->kind != new->type->kind)
        return "in kind";
    if (old->linkage != new->linkage && (new->linkage != KW_NONE || old->linkage == KW_EXTERN))
        return "in linkage";
    return prototypes_agree(&type->prototype, &new->type->prototype)
               ? NULL
               : "in its parameters or directives";
}

static void compare_functions(const Parser *p, const Symbol *old, const Function *new)
{
    const char *differs = function_difference(old, new);
    if (old->defined && in_body(p) && new->symbol != p->function.symbol)
        with_help(diagnose_redefinition(p, new->name_span, &old->declaration),
                  "remove this prototype, or declare the function outside any body");
    else if (old->defined && !in_body(p))
        diagnose_redefinition(p, new->name_span, &old->declaration);
    else if (differs && !old->defined)
        diagnose_at(&p->lex.in, RULE_DECLARATION_MISMATCH, new->name_span.from,
                    "'%.60s' differs %s from its declaration on line %" PRIu64, new->name, differs,
                    old->declaration.line);
}

void declare_function(Parser *p, Function *function)
{
    function->symbol = symbol_enter(
        p->names, &(Name){window_text(&p->lex.in, function->name_span), function->digest});
    Symbol *symbol = symbol_at(p->names, function->symbol);
    function->name = symbol->name;
    bool is_new = !symbol->declaration.type;
    if (is_new)
        symbol->linkage = (uint8_t)function->linkage;
    else
        compare_functions(p, symbol, function);
    if (is_new || function->defined)
        set_declaration(symbol, declared_at(p, function->name_span, function->type));
    symbol->defined |= function->defined;
    if (function->defined && function->linkage == KW_EXTERN)
        with_help(diagnose_at(&p->lex.in, RULE_DECLARATION_MISMATCH, function->name_span.from,
                              "'%.60s' is .extern, and yet has a body", function->name),
                  "write .visible to define a function for other modules");
}

/* ptxas does not compare their spaces. */
static bool variables_agree(const VarDecl *a, const VarDecl *b)
{
    bool same_count = a->count == b->count || !a->count || !b->count;
    return a->type == b->type && a->lanes == b->lanes && same_count;
}

/* Returns whether the new declaration can stand beside the old one. */
static bool compare_variables(const Parser *p, const Symbol *old, Span name, const VarDecl *decl)
{
    const Window *in = &p->lex.in;
    const Type *type = old->declaration.type;
    bool defines = decl->linkage != KW_EXTERN;
    if (type_is_function(type) || (old->defined && defines))
        diagnose_redefinition(p, name, &old->declaration);
    else if (!variables_agree(&type->decl, decl))
        diagnose_at(in, RULE_DECLARATION_MISMATCH, name.from,
                    "'%.60s' has another type or size on line %" PRIu64, old->name,
                    old->declaration.line);
    else if (defines && decl->linkage == KW_NONE)
        with_help(diagnose_at(in, RULE_DECLARATION_MISMATCH, name.from,
                              "'%.60s' is declared .extern on line %" PRIu64, old->name,
                              old->declaration.line),
                  "make the definition .visible");
    else
        return true;
    return false;
}

/* A name that a range or the hardware has, and that has no symbol of its own. */
static bool is_taken(Parser *p, Name name, Span span)
{
    if (name.text.ptr[0] == '%' && special_register(name.text)) {
        with_help(diagnose_at(&p->lex.in, RULE_REDEFINITION, span.from,
                              "'%.*s' is a special register", STR_ARG(name.text)),
                  "choose another name");
        return true;
    }
    const Declaration *old = p->names->has_ranges ? names_resolve(p->names, &name) : NULL;
    if (old && old->is_range)
        diagnose_redefinition(p, span, old);
    return old && old->is_range;
}

static SymbolId declare_in_module(Parser *p, Span span, Declaration declaration)
{
    const VarDecl *decl = &declaration.type->decl;
    Name name = name_at(p, span);
    bool taken = !declaration.is_range && is_taken(p, name, span);
    if (declaration.is_range)
        name.digest = range_digest(name.digest);
    p->names->has_ranges |= declaration.is_range;
    SymbolId id = symbol_enter(p->names, &name);
    Symbol *symbol = symbol_at(p->names, id);
    bool defines = decl->linkage != KW_EXTERN;
    if (!symbol->declaration.type ||
        (!taken && compare_variables(p, symbol, span, decl) && defines)) {
        set_declaration(symbol, declaration);
        symbol->linkage = (uint8_t)decl->linkage;
        symbol->defined = defines;
    }
    return id;
}

/* Its digest is made of where it is, so that no name finds it. */
static SymbolId add_local_symbol(Parser *p, Name name, Declaration declaration)
{
    name.digest = digest_with(symbol_digest(p->names, p->function.symbol), declaration.offset);
    SymbolId id = symbol_enter(p->names, &name);
    Symbol *symbol = symbol_at(p->names, id);
    set_declaration(symbol, declaration);
    symbol->defined = symbol->is_local = true;
    edge_add(p->names, p->function.symbol, id, EDGE_TAKES_ADDRESS);
    return id;
}

static void declare_local(Parser *p, const Name *name, Span span, const Declaration *declaration)
{
    const Declaration *rival = locals_declare(&p->names->locals, name, declaration);
    if (rival)
        with_help(diagnose_redefinition(p, span, rival),
                  "rename one, or put one in a block of its own: { ... }");
}

static bool outlives_call(Keyword space)
{
    return space == KW_SHARED || space == KW_CONST || space == KW_GLOBAL;
}

SymbolId declare_variable(Parser *p, Span span, Declaration *declaration)
{
    declaration->offset = span.from;
    declaration->line = window_line(&p->lex.in, span.from);
    const VarDecl *decl = &declaration->type->decl;
    if (is_gated_as_scalar(decl->type) && !decl->array)
        emit_feature_at(p, &keywords[decl->type].feature, span.from);
    if (!in_body(p))
        return declare_in_module(p, span, *declaration);
    Name name = name_at(p, span);
    if (outlives_call(decl->space))
        declaration->symbol = add_local_symbol(p, name, *declaration);
    declare_local(p, &name, span, declaration);
    return declaration->symbol;
}

void declare_label(Parser *p, Span span, const Type *type)
{
    Declaration declaration = declared_at(p, span, type);
    Name name = name_at(p, span);
    declare_local(p, &name, span, &declaration);
}

static bool can_have_alias(const Symbol *symbol)
{
    return symbol_is(symbol, OPERAND_FUNCTION) && symbol->linkage != KW_WEAK &&
           symbol->linkage != KW_EXTERN;
}

void declare_alias(Parser *p, Span alias_name, Span aliasee_name)
{
    const Window *in = &p->lex.in;
    SymbolId from = enter_symbol_at(p, alias_name);
    SymbolId to = enter_symbol_at(p, aliasee_name);
    Symbol *alias = symbol_at(p->names, from), *aliasee = symbol_at(p->names, to);
    edge_add(p->names, from, to, EDGE_CALLS);
    if (in_body(p)) {
        edge_add(p->names, p->function.symbol, from, 0);
    } else {
        p->item.symbol = from;
        p->item.defines = true;
    }
    if (!symbol_is(alias, OPERAND_FUNCTION) || alias->defined) {
        with_help(diagnose_at(in, RULE_INVALID_DECLARATION, alias_name.from,
                              "'%.60s' cannot be an alias", alias->name),
                  "declare it before this as a .func without a body");
        return;
    }
    alias->defined = true;
    if (alias == aliasee || !can_have_alias(aliasee))
        with_help(diagnose_at(in, RULE_INVALID_DECLARATION, aliasee_name.from,
                              "'%.60s' cannot have an alias", aliasee->name),
                  "name another .func of this module that is not .weak");
    else if (!prototypes_agree(&alias->declaration.type->prototype,
                               &aliasee->declaration.type->prototype))
        diagnose_at(in, RULE_DECLARATION_MISMATCH, aliasee_name.from,
                    "'%.60s' and its alias differ in their parameters", aliasee->name);
}

/* Variables and parameters. */
#include "parse/grammar.h"
#include "parse/statement_cache.h"

bool starts_variable(Keyword keyword)
{
    Role role = keywords[keyword].role;
    return role == ROLE_SPACE || role == ROLE_TYPE || role == ROLE_VECTOR || keyword == KW_ALIGN;
}

/* extent := "[" [INT] "]" {"[" INT "]"}, or nothing; a parameter has at most one */
static bool parse_extent(Parser *p, VarDecl *decl)
{
    Lexer *lex = &p->lex;
    p->dimensions.len = 0;
    while (!(decl->role && decl->array) && lex_accept(lex, '[')) {
        uint64_t count = 0;
        if (!lex_accept(lex, ']') && !(expect_integer(p, &count) && expect(p, ']')))
            return false;
        if (decl->array && !count) {
            DIAGNOSE_TOKEN(p, RULE_INVALID_DECLARATION,
                           "only the first size of an array can be left out");
            count = 1;
        }
        PUSH(p->scope, p->dimensions) = count;
        decl->count *= count;
        decl->array = true;
    }
    return true;
}

/* `decl` is the specifiers', with no more than a linkage, a role, an extent or an initialiser. */
static const Type *type_of(Parser *p, Specifiers *specifiers, const VarDecl *decl)
{
    const Type *last = specifiers->scalar;
    if (decl->array || decl->initialised)
        return type_of_variable(&p->names->types, decl);
    if (!last || last->decl.linkage != decl->linkage || last->decl.role != decl->role)
        specifiers->scalar = type_of_variable(&p->names->types, decl);
    return specifiers->scalar;
}

/* param := specifiers NAME extent */
static bool parse_param(Parser *p, ParamRole role)
{
    Lexer *lex = &p->lex;
    if (lex_peek(lex) != '.') {
        lex_next(lex);
        return expected(p, "a parameter, starting with .param");
    }
    Specifiers *specifiers = parse_specifiers(p);
    if (!specifiers || !expect_name_or_sink(p, "a parameter name"))
        return false;
    Span name = lex->span;
    VarDecl decl = specifiers->decl;
    decl.role = role;
    if (role != KERNEL_PARAM && decl.space == KW_PARAM)
        emit_feature(p, &syntaxes[SYNTAX_FUNC_PARAM_SPACE]);
    if (!parse_extent(p, &decl))
        return false;
    const char *fault = param_fault(&decl, role != FUNC_RESULT && lex_peek(lex) != ',');
    if (fault)
        diagnose_at(&lex->in, RULE_INVALID_DECLARATION, name.from, "%s", fault);
    else if (!decl.count)
        emit_feature(p, &syntaxes[SYNTAX_UNSIZED_PARAM]);
    const Type *type = type_of(p, specifiers, &decl);
    PUSH(p->scope, p->params) = type;
    PUSH(p->scope, p->param_names) = name;
    return true;
}

/* params := "(" [param {"," param}] ")" */
bool parse_params(Parser *p, ParamRole role)
{
    if (lex_accept(&p->lex, ')'))
        return true;
    do
        if (!parse_param(p, role))
            return false;
    while (lex_accept(&p->lex, ','));
    return expect(p, ')');
}

/* range := "<" INT ">" */
static bool parse_range(Parser *p, Declaration *declaration, Span *digits)
{
    uint64_t count;
    if (!expect_integer(p, &count))
        return false;
    *digits = p->lex.span;
    if (count > UINT32_MAX)
        DIAGNOSE_TOKEN(p, RULE_INVALID_VALUE, "%.*s does not fit in 32 bits",
                       WORD_ARG(lex_text(&p->lex)));
    *declaration = (Declaration){.is_range = true, .count = (uint32_t)min_size(count, UINT32_MAX)};
    return expect(p, '>');
}

/* The variables of one list can only be kept or dropped together. */
static void add_to_item(Parser *p, SymbolId symbol, const VarDecl *decl)
{
    Item *item = &p->item;
    if (item->symbol) {
        edge_add(p->names, symbol, item->symbol, 0);
        edge_add(p->names, item->symbol, symbol, 0);
        item->several = true;
    }
    item->symbol = symbol;
    item->defines = decl->linkage != KW_EXTERN;
}

/* What the statement cache needs to know of a declaration. */
typedef struct {
    size_t count;
    Span names[LAYOUT_NAMES_MAX], range_count;
    const Type *type;
    bool unusual; /* it has a symbol, or variables of different types */
} Variables;

static void note_variable(Variables *variables, Span name, const Type *type, SymbolId symbol)
{
    variables->unusual |=
        symbol || variables->count == LAYOUT_NAMES_MAX ||
        (variables->count && (variables->type != type || variables->range_count.to));
    if (!variables->unusual)
        variables->names[variables->count++] = name;
    variables->type = type;
}

/* variable := NAME (range | extent ["=" initialiser]) */
static bool parse_variable(Parser *p, Specifiers *specifiers, Keyword linkage, Variables *variables)
{
    Lexer *lex = &p->lex;
    if (!expect_name(p, "a name"))
        return false;
    Span name = lex->span;
    window_hold(&lex->in, name.from); /* a list can be of any length */
    VarDecl decl = specifiers->decl;
    decl.linkage = linkage;
    if (!in_body(p) && (decl.space == KW_LOCAL || decl.space == KW_REG))
        emit_feature(p, &syntaxes[SYNTAX_MODULE_LOCAL]);
    Declaration declaration = {0};
    if (!(lex_accept(lex, '<') ? parse_range(p, &declaration, &variables->range_count)
                               : parse_extent(p, &decl)))
        return false;
    decl.initialised = !declaration.is_range && lex_accept(lex, '=');
    const char *fault = variable_fault(&decl, in_body(p));
    if (fault)
        diagnose_at(&lex->in, RULE_INVALID_DECLARATION, name.from, "%s", fault);
    declaration.type = type_of(p, specifiers, &decl);
    SymbolId symbol = declare_variable(p, name, &declaration);
    note_variable(variables, name, declaration.type, symbol);
    if (!in_body(p))
        add_to_item(p, symbol, &decl);
    if (symbol)
        emit(p, &(Event){EVENT_VARIABLE, .span = name,
                         .variable = &(Variable){symbol, declaration.type, in_body(p)}});
    return !decl.initialised || (!fault && parse_initialiser(p, symbol, decl));
}

static bool is_short_decimal(Str text)
{
    uint64_t value;
    return text.len <= 9 && text.ptr[0] != '0' && str_to_uint(text, &value);
}

static void teach_cache(Parser *p, uint64_t start, const Variables *variables)
{
    const Window *in = &p->lex.in;
    Declared declared = {variables->type, .name_count = variables->count};
    for (size_t i = 0; i < variables->count; i++)
        declared.names[i] = window_text(in, variables->names[i]);
    if (variables->range_count.to)
        declared.range_count = window_text(in, variables->range_count);
    if (!variables->range_count.to || is_short_decimal(declared.range_count))
        cache_learn_declaration(p, start, &declared);
}

/* variables := specifiers variable {"," variable} ";" */
bool parse_variables(Parser *p, Keyword linkage)
{
    const Window *in = &p->lex.in;
    uint64_t start = window_offset(in);
    size_t errors = in->findings->errors;
    Specifiers *specifiers = parse_specifiers(p);
    if (!specifiers)
        return false;
    if (lex_accept(&p->lex, ';'))
        return true; /* ptxas lets the list be empty */
    /* Only specifiers that were remembered are known to tell the listener nothing. */
    Variables variables = {.unusual = specifiers == &p->specifiers || specifiers->gate};
    do
        if (!parse_variable(p, specifiers, linkage, &variables))
            return false;
    while (lex_accept(&p->lex, ','));
    if (!expect_semicolon(p, "';'"))
        return false;
    if (!variables.unusual && in->findings->errors == errors && start >= in->base)
        teach_cache(p, start, &variables);
    return true;
}

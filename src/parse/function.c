/* Function headers, their directives, and the other things that name functions. */
#include "parse/grammar.h"

static Span unquoted(Span string)
{
    return (Span){string.from + 1, string.to - (string.to - string.from > 1)};
}

/* pragma := ".pragma" STRING {"," STRING} ";" */
bool parse_pragma(Parser *p, Where where)
{
    Lexer *lex = &p->lex;
    Directive directive = {.setting.keyword = KW_PRAGMA, .span = lex->span};
    emit_feature(p, &keywords[KW_PRAGMA].feature);
    do {
        if (lex_next(lex) != TOKEN_STRING)
            return expected(p, "a string");
        directive.text = unquoted(lex->span);
        if (where == IN_ENTRY_HEADER)
            PUSH(lex->in.scope, p->function.directives) = directive;
        else
            emit(p, &(Event){EVENT_PRAGMA, .span = lex->span,
                             .pragma = &(PragmaUse){window_text(&lex->in, directive.text), where}});
    } while (lex_accept(lex, ','));
    return expect(p, ';');
}

/* alias := ".alias" NAME "," NAME ";" */
bool parse_alias(Parser *p)
{
    emit_feature(p, &keywords[KW_ALIAS].feature);
    if (!expect_name(p, "a function name"))
        return false;
    Span alias = p->lex.span;
    if (!expect(p, ',') || !expect_name(p, "a function name"))
        return false;
    declare_alias(p, alias, p->lex.span);
    return expect(p, ';');
}

/* Whether the value is in range is for the validator, since a policy may replace it. */
static bool parse_operand(Parser *p, Setting *setting)
{
    Lexer *lex = &p->lex;
    uint64_t value = 0;
    if (setting->keyword == KW_LANGUAGE && lex_peek(lex) == '"') {
        lex_next(lex);
        if (!p->newer && !language_exists(window_text(&lex->in, unquoted(lex->span))))
            DIAGNOSE_TOKEN(p, RULE_INVALID_VALUE, "unknown language %.*s", WORD_ARG(lex_text(lex)));
    } else if (!expect_integer(p, &value)) {
        return false;
    }
    if (value > INT64_MAX)
        value = (uint32_t)value; /* to ptxas it is negative, and so not too large */
    if (value > UINT32_MAX) {
        DIAGNOSE_TOKEN(p, RULE_INVALID_VALUE, "%.*s does not fit in 32 bits",
                       WORD_ARG(lex_text(lex)));
        return true;
    }
    /* Of a longer list of languages, the largest stands for the rest. */
    setting->count += setting->count < OPERANDS_MAX;
    uint32_t *slot = &setting->value[setting->count - 1];
    *slot = *slot > value ? *slot : (uint32_t)value;
    return true;
}

static void skip_operands(Parser *p)
{
    for (int c;
         (c = lex_peek(&p->lex)) != '.' && c != '{' && c != ';' && c != '}' && c != TOKEN_END;)
        lex_next(&p->lex);
}

/* directive := KEYWORD [operand {"," operand}] */
static bool parse_directive(Parser *p, Function *function)
{
    Lexer *lex = &p->lex;
    Directive directive = {.setting.keyword = lex->keyword, .span = lex->span};
    unsigned most = lex->keyword == KW_LANGUAGE ? UINT32_MAX : keywords[lex->keyword].operands,
             seen = 0;
    while (seen < most && (!seen || lex_accept(lex, ','))) {
        if (!parse_operand(p, &directive.setting))
            return false;
        if (!seen++)
            directive.operands.from = lex->span.from;
        directive.operands.to = directive.span.to = lex->span.to;
    }
    if (seen && lex_accept(lex, ',')) {
        with_help(DIAGNOSE_TOKEN(p, RULE_SYNTAX, "%s takes at most %u number%s",
                                 keyword_name(directive.setting.keyword), most, plural(most)),
                  "remove what is too much; directives need no comma between them");
        skip_operands(p);
    }
    if (keywords[directive.setting.keyword].where & IN_PROTOTYPE)
        function->prototype_end = directive.span.to;
    if (directive.setting.count == min_size(seen, OPERANDS_MAX)) /* none was too large */
        PUSH(lex->in.scope, function->directives) = directive;
    return true;
}

static void check_order(Parser *p, const Function *function)
{
    Keyword keyword = p->lex.keyword;
    if (function->entry || !function->directives.len)
        return;
    Keyword last = function->directives.at[function->directives.len - 1].setting.keyword;
    if (keywords[last].rank > keywords[keyword].rank)
        with_help(DIAGNOSE_TOKEN(p, RULE_SYNTAX, "%s cannot come after %s", keyword_name(keyword),
                                 keyword_name(last)),
                  "put it first");
}

/* A ';' after a directive is a slip if more of the header follows. */
static bool ends_declaration(Parser *p, const Function *function)
{
    Lexer *lex = &p->lex;
    const Directive *last =
        function->directives.len ? &function->directives.at[function->directives.len - 1] : NULL;
    if (!last || (keywords[last->setting.keyword].where & IN_PROTOTYPE))
        return true;
    uint64_t at = lex->span.from;
    lex_next(lex);
    lex_back(lex);
    bool slip = lex->kind == '{' || keywords[lex->keyword].role == ROLE_DIRECTIVE;
    const char *name = keyword_name(last->setting.keyword);
    if (slip)
        with_help(diagnose_at(&lex->in, RULE_SYNTAX, at, "a ';' after %s", name), "remove it");
    else
        with_help(diagnose_at(&lex->in, RULE_SYNTAX, last->span.from, "%s on a declaration", name),
                  "only the definition takes directives");
    return !slip;
}

static Where header_kind(const Parser *p, const Function *function)
{
    if (function->entry)
        return IN_ENTRY_HEADER;
    return in_body(p) ? IN_PROTOTYPE : IN_FUNC_HEADER;
}

/* Parses up to and including "{" or ";". At module scope a .func needs neither. */
static bool parse_directives(Parser *p, Function *function)
{
    Lexer *lex = &p->lex;
    Where where = header_kind(p, function);
    for (bool good = true; good;) {
        uint64_t end = lex->span.to;
        lex_next(lex);
        const KeywordInfo *info = &keywords[lex->keyword];
        bool stranger = lex->kind == TOKEN_KEYWORD &&
                        (lex->keyword == KW_NONE || lex->keyword == KW_TARGET ||
                         (info->role == ROLE_DIRECTIVE && lex->keyword != KW_PRAGMA));
        if (lex->kind == '{' && !in_body(p)) {
            function->defined = true;
            function->brace = lex->span.from;
            return true;
        }
        if (lex->kind == ';') {
            if (ends_declaration(p, function))
                return true;
        } else if (info->where & where) {
            check_order(p, function);
            good =
                lex->keyword == KW_PRAGMA ? parse_pragma(p, where) : parse_directive(p, function);
        } else if (stranger) {
            misplaced(p, function->entry ? "in a kernel's header" : "on a .func");
            skip_operands(p);
        } else if (where == IN_FUNC_HEADER &&
                   (lex->kind == TOKEN_KEYWORD || lex->kind == TOKEN_END)) {
            lex_return_to(lex, end);
            return true;
        } else {
            return expected(p, in_body(p) ? "';'" : "a directive or '{'");
        }
    }
    return false;
}

/* signature := [attribute] [params] NAME [params], with neither of the first two on a kernel */
static bool parse_signature(Parser *p, Function *function, size_t *results)
{
    Lexer *lex = &p->lex;
    VarDecl attributes = {0};
    p->params.len = p->param_names.len = 0;
    if (!function->entry && lex_accept_keyword(lex, KW_ATTRIBUTE) &&
        !parse_attribute(p, &attributes))
        return false;
    if (!function->entry && lex_accept(lex, '(') && !parse_params(p, FUNC_RESULT))
        return false;
    *results = p->params.len;
    if (!(in_body(p) ? expect_name_or_sink : expect_name)(p, "a function name"))
        return false;
    function->name_span = lex->span;
    function->digest = digest_of(lex_text(lex));
    map_prefetch(&p->names->symbols, function->digest);
    if (lex_accept(lex, '(')) {
        if (function->entry)
            emit_feature(p, &syntaxes[SYNTAX_ENTRY_PARAMS]);
        if (!parse_params(p, function->entry ? KERNEL_PARAM : FUNC_PARAM))
            return false;
    }
    function->prototype_end = lex->span.to;
    return true;
}

static void check_results(Parser *p, size_t results)
{
    for (size_t i = 0; results > 1 && i < results; i++)
        if (p->params.at[i]->decl.space != KW_REG) {
            with_help(diagnose_at(&p->lex.in, RULE_INVALID_DECLARATION, p->param_names.at[i].from,
                                  "a function with several results must return them in .reg space"),
                      "return one array of bytes instead");
            return;
        }
}

/* header := signature {directive} ("{" | ";") */
static bool parse_function_header(Parser *p, Function *function, OperandKind kind)
{
    size_t results;
    if (!parse_signature(p, function, &results) || !parse_directives(p, function))
        return false;
    check_results(p, results);
    Prototype prototype = {p->params.at, p->params.len, results};
    EACH (const Directive, directive, function->directives)
        if (keywords[directive->setting.keyword].where & IN_PROTOTYPE)
            prototype.directives[directive->setting.keyword - KW_NORETURN] = directive->setting;
    function->type = type_of_function(&p->names->types, kind, &prototype);
    return true;
}

/* The parameters share the body's outermost block. */
static void declare_params(Parser *p)
{
    locals_begin_function(&p->names->locals);
    for (size_t i = 0; i < p->params.len; i++) {
        const Type *type = p->params.at[i];
        Span name = p->param_names.at[i];
        bool unnamed = str_equal(window_text(&p->lex.in, name), STR("_"));
        const char *fault =
            unnamed ? "a definition's parameter needs a name" : defined_param_fault(&type->decl);
        if (fault)
            diagnose_at(&p->lex.in, RULE_INVALID_DECLARATION, name.from, "%s", fault);
        if (!unnamed)
            declare_variable(p, name, &(Declaration){type});
    }
}

/* function := (".entry" | ".func") header [body] */
bool parse_function(Parser *p, Keyword linkage)
{
    Function *function = &p->function;
    *function = (Function){.entry = p->lex.keyword == KW_ENTRY,
                           .linkage = linkage,
                           .directives = {function->directives.at, 0, function->directives.cap}};
    if (!parse_function_header(p, function, function->entry ? OPERAND_KERNEL : OPERAND_FUNCTION))
        return false;
    declare_function(p, function);
    p->item.symbol = function->symbol;
    p->item.defines = function->defined;
    if (function->defined)
        declare_params(p);
    emit(p, &(Event){EVENT_FUNCTION, .span = function->name_span, .function = function});
    if (function->defined)
        parse_body(p);
    return true;
}

/* prototype := (".func" | ".callprototype") header, inside a body */
static bool parse_inner_header(Parser *p, Function *function, OperandKind kind)
{
    bool good = parse_function_header(p, function, kind);
    EACH (const Directive, directive, function->directives)
        emit_feature_at(p, &keywords[directive->setting.keyword].feature, directive->span.from);
    release(function->directives.at);
    function->directives.at = NULL;
    function->directives.len = 0;
    return good;
}

static bool is_nameless(const Parser *p, const Function *function)
{
    return str_equal(window_text(&p->lex.in, function->name_span), STR("_"));
}

bool parse_prototype(Parser *p, Keyword linkage)
{
    Function function = {.linkage = linkage};
    if (!parse_inner_header(p, &function, OPERAND_FUNCTION))
        return false;
    if (is_nameless(p, &function))
        return true;
    declare_function(p, &function);
    edge_add(p->names, p->function.symbol, function.symbol, 0);
    emit(p, &(Event){EVENT_PROTOTYPE, .span = function.name_span, .function = &function});
    return true;
}

const Type *parse_call_prototype(Parser *p)
{
    Function function = {0};
    if (!parse_inner_header(p, &function, OPERAND_PROTOTYPE))
        return NULL;
    if (!is_nameless(p, &function))
        with_help(diagnose_at(&p->lex.in, RULE_SYNTAX, function.name_span.from,
                              "a .callprototype has no name"),
                  "write _ in its place");
    return function.type;
}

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
            emit(p, &(Event){.kind = EVENT_PRAGMA,
                             .span = lex->span,
                             .text = window_text(&lex->in, directive.text),
                             .number = where});
    } while (lex_accept(lex, ','));
    return expect(p, ';');
}

/* alias := ".alias" NAME "," NAME ";" */
bool parse_alias(Parser *p)
{
    emit_feature(p, &keywords[KW_ALIAS].feature);
    if (!expect_name(p, "a function name"))
        return false;
    emit_token(p, EVENT_ALIAS, 0);
    if (!expect(p, ',') || !expect_name(p, "a function name"))
        return false;
    emit_token(p, EVENT_ALIASEE, 0);
    emit_name(p, EVENT_REFERENCE, 0);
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
        with_help(DIAGNOSE_AT(&lex->in, RULE_SYNTAX, at, "a ';' after %s", name), "remove it");
    else
        with_help(DIAGNOSE_AT(&lex->in, RULE_SYNTAX, last->span.from, "%s on a declaration", name),
                  "only the definition takes directives");
    return !slip;
}

/* Parses up to and including "{" or ";". At module scope a .func needs neither. */
static bool parse_directives(Parser *p, Function *function)
{
    Lexer *lex = &p->lex;
    Where where = function->entry ? IN_ENTRY_HEADER : p->depth ? IN_PROTOTYPE : IN_FUNC_HEADER;
    for (bool good = true; good;) {
        uint64_t end = lex->span.to;
        lex_next(lex);
        const KeywordInfo *info = &keywords[lex->keyword];
        bool stranger = lex->kind == TOKEN_KEYWORD &&
                        (lex->keyword == KW_NONE || lex->keyword == KW_TARGET ||
                         (info->role == ROLE_DIRECTIVE && lex->keyword != KW_PRAGMA));
        if (lex->kind == '{' && !p->depth) {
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
            return expected(p, p->depth ? "';'" : "a directive or '{'");
        }
    }
    return false;
}

/* signature := [attribute] [params] NAME [params], with neither of the first two on a kernel */
static bool parse_signature(Parser *p, Function *function, Buf *name)
{
    Lexer *lex = &p->lex;
    VarDecl attributes = {0};
    if (!function->entry && lex_accept_keyword(lex, KW_ATTRIBUTE) &&
        !parse_attribute(p, &attributes))
        return false;
    if (!function->entry && lex_accept(lex, '(') && !parse_params(p, function, true))
        return false;
    function->results = function->params.len;
    if (!(p->depth ? expect_name_or_sink : expect_name)(p, "a function name"))
        return false;
    if (p->depth && !str_is(lex_text(lex), "_"))
        emit_token(p, EVENT_PROTOTYPE, 0);
    function->name_span = lex->span;
    function->prototype_end = lex->span.to;
    name->len = 0;
    buf_add(name, lex_text(lex));
    function->name = buf_text(name);
    if (!lex_accept(lex, '('))
        return true;
    if (function->entry)
        emit_feature(p, &syntaxes[SYNTAX_ENTRY_PARAMS]);
    bool good = parse_params(p, function, false);
    function->prototype_end = lex->span.to;
    return good;
}

/* function := (".entry" | ".func") signature {directive} ("{" | ";") */
bool parse_function(Parser *p, Keyword linkage, Span linkage_span)
{
    Function *function = &p->function;
    *function = (Function){.entry = p->lex.keyword == KW_ENTRY,
                           .linkage = linkage,
                           .linkage_span = linkage_span,
                           .params = {function->params.at, 0, function->params.cap},
                           .directives = {function->directives.at, 0, function->directives.cap}};
    if (!parse_signature(p, function, &p->function_name) || !parse_directives(p, function))
        return false;
    EACH (const VarDecl, decl, function->params) {
        const char *fault = function->defined ? defined_param_fault(decl, function->entry) : NULL;
        if (fault)
            DIAGNOSE_AT(&p->lex.in, RULE_INVALID_DECLARATION, decl->name, "%s", fault);
    }
    emit(p, &(Event){.kind = EVENT_FUNCTION, .span = function->name_span, .function = function});
    p->lex.in.hold = NO_HOLD;
    return true;
}

/* prototype := (".func" | ".callprototype") signature {directive} ";", inside a body */
bool parse_prototype(Parser *p)
{
    Function function = {0};
    p->lex.in.hold = p->lex.span.from;
    bool nameless = p->lex.keyword == KW_CALLPROTOTYPE;
    bool good = parse_signature(p, &function, &p->name) && parse_directives(p, &function);
    if (good && nameless && strcmp(function.name, "_") != 0)
        with_help(DIAGNOSE_AT(&p->lex.in, RULE_SYNTAX, function.name_span.from,
                              "a .callprototype has no name"),
                  "write _ in its place");
    EACH (const Directive, directive, function.directives)
        emit(p, &(Event){.kind = EVENT_FEATURE,
                         .span = directive->span,
                         .feature = &keywords[directive->setting.keyword].feature});
    release(function.params.at);
    release(function.directives.at);
    p->lex.in.hold = NO_HOLD;
    return good;
}

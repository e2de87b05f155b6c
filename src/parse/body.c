/* The statements of a function body, other than instructions. */
#include "parse/grammar.h"
#include "parse/statement_cache.h"

/* A range among branch targets names no more than this many labels. */
enum { TARGETS_MAX = 1 << 16 };

/* Returns the name's type; NULL, with an error if `kind` rules that out, if it has another kind. */
static const Type *use_target(Parser *p, Str text, uint64_t at, OperandKind kind)
{
    Name name = name_from(text);
    const Declaration *found = names_resolve(p->names, &name);
    const Type *type = found ? found->type : &label_type;
    if (type->kind == kind) {
        use_name(p, &name, found ? found : &(Declaration){0}, at, false);
        return type;
    }
    if (found || !p->names->incomplete)
        with_help(diagnose_at(&p->lex.in, found ? RULE_INVALID_OPERAND : RULE_UNDECLARED_NAME, at,
                              "'%.*s' is not %s", WORD_ARG(text),
                              kind == OPERAND_LABEL ? "a label" : "a declared .func"),
                  "%s",
                  kind == OPERAND_LABEL ? "list only labels of this function"
                                        : "list only functions that are declared above");
    return NULL;
}

/* target := NAME ["<" INT ">"]. Sets `*type` to that of the last that is of `kind`. */
static bool parse_target(Parser *p, OperandKind kind, const Type **type)
{
    Lexer *lex = &p->lex;
    uint64_t count = 1;
    if (!expect_name(p, "a name"))
        return false;
    Span name = lex->span;
    bool range = lex_accept(lex, '<');
    if (range && !(expect_integer(p, &count) && expect(p, '>')))
        return false;
    for (uint64_t i = 0; i < count && i < TARGETS_MAX; i++) {
        Buf *text = &p->mnemonic;
        text->len = 0;
        buf_add(text, window_text(&lex->in, name));
        if (range)
            buf_uint(text, i);
        const Type *found = use_target(p, buf_str(text), name.from, kind);
        *type = found ? found : *type;
    }
    return true;
}

/* targets := (".calltargets" | ".branchtargets") target {"," target} ";" */
static const Type *parse_target_list(Parser *p)
{
    OperandKind kind = p->lex.keyword == KW_CALLTARGETS ? OPERAND_FUNCTION : OPERAND_LABEL;
    const Type *type = &label_type;
    do
        if (!parse_target(p, kind, &type))
            return NULL;
    while (lex_accept(&p->lex, ','));
    if (!expect(p, ';'))
        return NULL;
    if (kind == OPERAND_LABEL)
        return &branch_targets_type;
    p->names->incomplete |= type == &label_type;
    return type_of_function(&p->names->types, OPERAND_CALL_TARGETS, &type->prototype);
}

static bool needs_label(Keyword keyword)
{
    return keyword == KW_CALLPROTOTYPE || keyword == KW_CALLTARGETS || keyword == KW_BRANCHTARGETS;
}

/* What such a label names; NULL on an error. */
static const Type *parse_labelled(Parser *p)
{
    Keyword keyword = p->lex.keyword;
    emit_feature(p, &keywords[keyword].feature);
    return keyword == KW_CALLPROTOTYPE ? parse_call_prototype(p) : parse_target_list(p);
}

/* label := NAME ":" [prototype | targets] */
static bool parse_label(Parser *p, Span name)
{
    Lexer *lex = &p->lex;
    const Type *type = &label_type;
    if (lex_peek(lex) == '.') {
        lex_next(lex);
        if (needs_label(lex->keyword))
            type = parse_labelled(p);
        else
            lex_back(lex);
    }
    if (type)
        declare_label(p, name, type);
    return type != NULL;
}

static bool parse_label_or_instruction(Parser *p)
{
    Lexer *lex = &p->lex;
    Span name = lex->span;
    if (lex_accept(lex, ':'))
        return parse_label(p, name);
    parse_instruction(p);
    return true;
}

/* What the listener accepted under one target, it may not under the next. */
static bool parse_body_target(Parser *p)
{
    Header header = {0};
    Span span = p->lex.span;
    bool good = parse_targets(p, &header);
    emit(p, &(Event){EVENT_TARGET, .span = span, .header = &header});
    release(header.words.at);
    if (p->cache)
        cache_clear(p->cache);
    return good;
}

/* Returns false, having reported it, if the body most likely lacks its "}". */
static bool skip_misplaced(Parser *p, bool has_linkage)
{
    Lexer *lex = &p->lex;
    bool ends_body = lex->keyword == KW_ENTRY || lex->keyword == KW_SECTION;
    p->broken |= misplaced(p, has_linkage && !ends_body ? "with a linkage inside a function"
                                                        : "inside a function");
    p->names->incomplete = true;
    if (ends_body) {
        lex_back(lex);
        return false;
    }
    skip_unknown(p);
    return true;
}

typedef enum { STATEMENT_GOOD, STATEMENT_FAULTY, STATEMENT_ENDS_BODY } StatementEnd;

static StatementEnd ending(bool good)
{
    return good ? STATEMENT_GOOD : STATEMENT_FAULTY;
}

static StatementEnd parse_body_directive(Parser *p)
{
    Lexer *lex = &p->lex;
    Keyword keyword = lex->keyword, linkage = KW_NONE;
    if (keyword == KW_LOC || keyword == KW_LOC_INTERMEDIATE)
        return ending(parse_loc(p));
    if (starts_variable(keyword)) {
        lex_back(lex);
        return ending(parse_variables(p, KW_NONE));
    }
    if (keyword == KW_PRAGMA)
        return ending(parse_pragma(p, p->function.entry ? IN_ENTRY_BODY : IN_FUNC_BODY));
    if (keyword == KW_TARGET)
        return ending(parse_body_target(p));
    if (keyword == KW_ALIAS)
        return ending(parse_alias(p));
    if (needs_label(keyword)) {
        DIAGNOSE_TOKEN(p, RULE_SYNTAX, "%s needs a label before it", keyword_name(keyword));
        p->names->incomplete = true;
        return ending(parse_labelled(p) != NULL);
    }
    if (keywords[keyword].role == ROLE_LINKAGE) {
        linkage = keyword;
        lex_next(lex);
    }
    if (lex->keyword == KW_FUNC)
        return ending(parse_prototype(p, linkage));
    if (lex->kind != TOKEN_KEYWORD)
        return ending(expected(p, ".func"));
    return skip_misplaced(p, linkage != KW_NONE) ? STATEMENT_GOOD : STATEMENT_ENDS_BODY;
}

/* statement := "{" | "}" | label | directive | instruction. The body began on `line`. */
static StatementEnd parse_statement(Parser *p, uint64_t line)
{
    Lexer *lex = &p->lex;
    Locals *locals = &p->names->locals;
    switch (lex_begin(lex)) {
    case '{':
        locals_open_block(locals);
        return STATEMENT_GOOD;
    case '}':
        return locals_close_block(locals) ? STATEMENT_GOOD : STATEMENT_ENDS_BODY;
    case '@':
        if (*window_at(&lex->in, lex->span.to) == '@')
            return ending(parse_dwarf_line(p));
        parse_instruction(p);
        return STATEMENT_GOOD;
    case TOKEN_NAME:
        return ending(parse_label_or_instruction(p));
    case TOKEN_KEYWORD:
        return parse_body_directive(p);
    case TOKEN_END:
        unclosed(p, "'}'", line);
        return STATEMENT_ENDS_BODY;
    default:
        return ending(expected(p, "an instruction"));
    }
}

/* body := "{" {statement} "}". Its outermost block is open already. */
void parse_body(Parser *p)
{
    Window *in = &p->lex.in;
    uint64_t line = window_line(in, p->function.brace);
    if (!p->uncached && !p->cache)
        p->cache = cache_new(p->scope, !in->sheet->ended && !in->roomy);
    for (StatementEnd end = STATEMENT_GOOD; end != STATEMENT_ENDS_BODY;) {
        if (end == STATEMENT_FAULTY) {
            p->names->incomplete = true;
            recover(p);
        }
        if (p->cache)
            cache_skip(p);
        end = parse_statement(p, line);
    }
    end_function_names(p);
    emit(p, &(Event){EVENT_BODY_END, .span = {p->lex.span.from, p->lex.span.from}});
    in->source_line = (SourceLine){0};
}

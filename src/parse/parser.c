/* Module scope. */
#include "parse/grammar.h"

Parser *parser_new(Scope *scope, Source *source, const Scanner *scan, Findings *findings,
                   Listener *listen, void *context)
{
    Parser *p = alloc(scope, sizeof *p);
    lex_open(&p->lex, scope, source, scan, findings);
    p->listen = listen;
    p->context = context;
    p->function_name.scope = p->name.scope = scope;
    p->forms = resize(scope, NULL, sizeof *p->forms);
    forms_clear(p->forms);
    return p;
}

void parser_report_names(Parser *p)
{
    window_stop_at_names(&p->lex.in);
}

void parser_forget_forms(Parser *p)
{
    memset(p->specifiers, 0, sizeof p->specifiers);
    p->specifiers_read = 0;
    forms_clear(p->forms);
}

static bool refuse_second_module(Parser *p)
{
    with_help(DIAGNOSE_TOKEN(p, RULE_NOT_PTX, "a second module starts here"),
              "keep one module in each file; cuobjdump -xptx all writes them that way");
    p->lex.in.findings->closed = true;
    return true;
}

/* symbol := [linkage] (function [body] | variables) */
static bool parse_symbol(Parser *p, ItemKind *kind)
{
    Lexer *lex = &p->lex;
    Keyword linkage = KW_NONE;
    Span span = lex->span;
    if (keywords[lex->keyword].role == ROLE_LINKAGE) {
        linkage = lex->keyword;
        emit_feature(p, &keywords[linkage].feature);
        lex_next(lex);
    }
    span.to = lex->span.from;
    *kind = starts_variable(lex->keyword) ? ITEM_VARIABLE : ITEM_FUNCTION;
    if (*kind == ITEM_VARIABLE)
        return parse_variables(p, linkage);
    if ((lex->keyword == KW_ENTRY || lex->keyword == KW_FUNC) && linkage != KW_COMMON) {
        bool good = parse_function(p, linkage, span);
        if (good && p->function.defined)
            parse_body(p);
        return good;
    }
    if (lex->kind == TOKEN_KEYWORD && lex->keyword == KW_NONE && !misplaced(p, "here")) {
        *kind = ITEM_OTHER;
        skip_unknown(p);
        return true;
    }
    return expected(p, linkage == KW_COMMON ? "a .global variable" : ".entry, .func or a variable");
}

static bool parse_unexpected(Parser *p)
{
    Lexer *lex = &p->lex;
    if (lex->kind == TOKEN_KEYWORD) {
        p->broken |= misplaced(p, "at module scope");
        skip_unknown(p);
        return true;
    }
    if (str_is(lex_text(lex), "Fatbin"))
        return refuse_second_module(p);
    expected(p, "a directive");
    if (lex->kind == '{')
        return false;
    lex_next(lex);
    return lex->kind == ';' || lex->kind == '}';
}

/* item := symbol | alias | pragma | file | section | source-section | dwarf-line */
static bool dispatch(Parser *p, ItemKind *kind)
{
    switch (p->lex.keyword) {
    case KW_ALIAS:
        *kind = ITEM_ALIAS;
        return parse_alias(p);
    case KW_FILE:
        *kind = ITEM_FILE;
        return parse_file(p);
    case KW_SECTION:
        *kind = ITEM_SECTION;
        return parse_section(p);
    case KW_SOURCE_SECTION:
        return parse_source_section(p);
    case KW_PRAGMA:
        return parse_pragma(p, IN_MODULE);
    case KW_VERSION:
        return p->seen_item ? refuse_second_module(p) : parse_unexpected(p);
    default:
        if (starts_item(p) || starts_variable(p->lex.keyword))
            return parse_symbol(p, kind);
        if (p->lex.kind != '@')
            return parse_unexpected(p);
        *kind = ITEM_SECTION;
        return parse_dwarf_line(p);
    }
}

bool parse_item(Parser *p)
{
    Lexer *lex = &p->lex;
    uint64_t stood = window_offset(&lex->in);
    if (lex_next(lex) == TOKEN_END || lex->in.findings->closed) {
        if (lex->padding.to)
            emit(p, &(Event){.kind = EVENT_STRAY, .span = lex->padding});
        lex->padding.to = 0;
        return false;
    }
    uint64_t start = lex->in.hold = lex->span.from;
    emit(p, &(Event){.kind = EVENT_ITEM_BEGIN, .span = {stood, start}});
    ItemKind kind = ITEM_OTHER;
    if (!dispatch(p, &kind))
        recover(p);
    lex->in.hold = NO_HOLD;
    p->seen_item = true;
    emit(p, &(Event){
                .kind = EVENT_ITEM_END, .span = {start, window_offset(&lex->in)}, .number = kind});
    return true;
}

void parse_module(Parser *p, bool optional_header)
{
    for (bool more = parse_header(p, optional_header); more;)
        more = parse_item(p);
}

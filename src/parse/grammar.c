#include "parse/grammar.h"

void emit_word(Parser *p, EventKind kind)
{
    Str word = lex_text(&p->lex);
    emit(p, &(Event){kind, .span = p->lex.span, .word = &word});
}

static bool is_dot_in_name(const Parser *p)
{
    const Lexer *lex = &p->lex;
    return lex->span.from == p->name_end && lex_text(lex).ptr[0] == '.' && !lex->keyword;
}

static const char *advice_on(const Parser *p, const char *what)
{
    const Lexer *lex = &p->lex;
    if (is_dot_in_name(p))
        return "a name cannot hold a dot; rename the symbol, or set \"repair\": true in a policy";
    if (lex->kind == TOKEN_END)
        return "the file ends too soon; see whether the program that wrote it failed";
    if (lex->kind == TOKEN_NUMBER && str_ends(lex_text(lex), "."))
        return "put a space between a number and the directive after it";
    if (lex->kind == ';' &&
        (strstr(what, "directive") || strstr(what, "instruction") || strstr(what, "labels")))
        return "remove the ';': only instructions, declarations and .pragma end in one";
    return rules[RULE_SYNTAX].fix;
}

bool expected(Parser *p, const char *what)
{
    Finding *finding =
        p->lex.kind == TOKEN_END
            ? DIAGNOSE_TOKEN(p, RULE_SYNTAX, "expected %s, found the end of the input", what)
            : DIAGNOSE_TOKEN(p, RULE_SYNTAX, "expected %s, found '%.*s'", what,
                             WORD_ARG(lex_text(&p->lex)));
    with_help(finding, "%s", advice_on(p, what));
    p->lex.in.stopped |= p->lex.kind == TOKEN_END;
    p->broken = true;
    lex_back(&p->lex);
    return false;
}

bool unclosed(Parser *p, const char *closer, uint64_t line)
{
    return expected(
        p, format(p->lex.in.scope, "%s to close what began on line %zu", closer, (size_t)line));
}

bool expected_next(Parser *p, char c)
{
    lex_next(&p->lex);
    return expected(p, (char[]){'\'', c, '\'', '\0'});
}

bool expect_semicolon(Parser *p, const char *what)
{
    Lexer *lex = &p->lex;
    if (lex_accept(lex, ';'))
        return true;
    uint64_t end = lex->span.to;
    int kind = lex_next(lex);
    bool starts_statement =
        kind == TOKEN_NAME || kind == TOKEN_KEYWORD || kind == '@' || kind == '{' || kind == '}';
    if (!starts_statement || !in_body(p) ||
        window_line(&lex->in, end) == window_line(&lex->in, lex->span.from))
        return expected(p, what);
    with_help(diagnose_at(&lex->in, RULE_SYNTAX, end, "expected ';' at the end of this statement"),
              "add the ';'");
    p->broken = true;
    lex_back(lex);
    return true;
}

bool expect_name(Parser *p, const char *what)
{
    if (lex_next(&p->lex) != TOKEN_NAME)
        return expected(p, what);
    Str name = lex_text(&p->lex);
    p->name_end = p->lex.span.to;
    if (!is_warp_size(name) && !str_is(name, "function_name") && !str_is(name, "inlined_at"))
        return true;
    with_help(DIAGNOSE_TOKEN(p, RULE_SYNTAX, "'%.*s' is a reserved word", STR_ARG(name)),
              "choose another name");
    return true;
}

bool expect_name_or_sink(Parser *p, const char *what)
{
    bool sink = lex_peek(&p->lex) == '_' && !is_word(p->lex.in.text[p->lex.in.pos + 1]);
    return sink ? lex_accept(&p->lex, '_') : expect_name(p, what);
}

bool expect_any_integer(Parser *p, uint64_t *value)
{
    Constant constant = {OPERAND_INTEGER, WARP_SIZE};
    bool good = lex_next(&p->lex) == TOKEN_NUMBER
                    ? literal_parse(lex_text(&p->lex), &constant) == LITERAL_GOOD
                    : is_warp_size(lex_text(&p->lex));
    *value = constant.bits;
    return (good && constant.kind == OPERAND_INTEGER) || expected(p, "an integer");
}

bool misplaced(Parser *p, const char *here)
{
    Str word = lex_text(&p->lex);
    Keyword keyword = p->lex.keyword;
    if (keyword == KW_NONE && p->newer) {
        emit_word(p, EVENT_UNKNOWN);
        return false;
    }
    if (is_dot_in_name(p)) {
        with_help(
            DIAGNOSE_TOKEN(p, RULE_SYNTAX, "a name cannot hold a dot"),
            "rename the symbol, as \"repair\": true in a policy does; '_' and '$' are allowed");
        return true;
    }
    if (keyword == KW_NONE) {
        const char *nearest = keyword_nearest(word);
        with_help(DIAGNOSE_TOKEN(p, RULE_SYNTAX, "unknown directive '%.*s'", WORD_ARG(word)),
                  nearest ? "did you mean %s?" : "remove it", nearest);
        return true;
    }
    Finding *finding =
        DIAGNOSE_TOKEN(p, RULE_SYNTAX, "%s is not allowed %s", keyword_name(keyword), here);
    if (keywords[keyword].role == ROLE_DIRECTIVE)
        with_help(finding, "it goes between the parameters and the body of %s",
                  keywords[keyword].where & IN_ENTRY_HEADER ? "a kernel's definition" : "a .func");
    else if (keyword == KW_TARGET || keyword == KW_ADDRESS_SIZE || keyword == KW_VERSION)
        with_help(finding,
                  "a module has one header, at its start; for a target per kernel, see --split");
    else
        with_help(finding, "move or remove it, or look for a missing brace or ';' before it");
    return true;
}

bool starts_item(const Parser *p)
{
    Keyword keyword = p->lex.keyword;
    return keywords[keyword].role == ROLE_LINKAGE || keyword == KW_ENTRY || keyword == KW_FUNC ||
           keyword == KW_FILE || keyword == KW_SECTION || keyword == KW_SOURCE_SECTION;
}

void recover(Parser *p)
{
    Lexer *lex = &p->lex;
    size_t open_braces = p->open_braces;
    p->open_braces = 0;
    p->broken = true;
    for (size_t nest = open_braces; lex_begin(lex) != TOKEN_END;) {
        if (!nest && (in_body(p) ? lex->kind == '}' : starts_item(p))) {
            lex_back(lex);
            return;
        }
        nest += lex->kind == '{';
        nest -= nest && lex->kind == '}';
        if (nest <= open_braces && lex->kind == ';')
            return;
        if (!nest && lex->kind == '}' && !in_body(p)) {
            lex_accept(lex, ';');
            return;
        }
    }
}

/* They run to a ';' or the end of the line, unless a bracket or a comma carries them on. */
void skip_unknown(Parser *p)
{
    Lexer *lex = &p->lex;
    uint64_t line = window_line(&lex->in, lex->span.from);
    for (size_t nest = 0; lex_begin(lex) != TOKEN_END;) {
        bool opens = lex->kind == '{' || lex->kind == '(',
             closes = lex->kind == '}' || lex->kind == ')';
        bool later = window_line(&lex->in, lex->span.from) > line;
        if (!nest &&
            (closes || starts_item(p) || (later && lex->kind != ';' && (in_body(p) || !opens)))) {
            lex_back(lex);
            return;
        }
        nest += (size_t)opens - closes;
        line = window_line(&lex->in, lex->span.from) + (lex->kind == ',');
        if (!nest && lex->kind == ';')
            return;
    }
}

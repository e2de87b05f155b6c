#include "parse/grammar.h"

void emit_token(Parser *p, EventKind kind, uint64_t number)
{
    emit(p,
         &(Event){.kind = kind, .span = p->lex.span, .text = lex_text(&p->lex), .number = number});
}

static const char *advice_on(const Parser *p, const char *what)
{
    const Lexer *lex = &p->lex;
    if (lex->span.from == p->name_end && lex_text(lex).ptr[0] == '.' && !lex->keyword)
        return "a name cannot hold a dot; rename the symbol";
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
    p->lex.in.findings->closed |= p->lex.kind == TOKEN_END;
    p->broken = true;
    lex_back(&p->lex);
    return false;
}

bool unclosed(Parser *p, const char *closer, uint64_t line)
{
    return expected(
        p, format(p->lex.in.scope, "%s to close what began on line %zu", closer, (size_t)line));
}

bool expect(Parser *p, char c)
{
    if (lex_accept(&p->lex, c))
        return true;
    lex_next(&p->lex);
    return expected(p, (char[]){'\'', c, '\'', '\0'});
}

bool expect_name(Parser *p, const char *what)
{
    if (lex_next(&p->lex) != TOKEN_NAME)
        return expected(p, what);
    Str name = lex_text(&p->lex);
    p->name_end = p->lex.span.to;
    if (!str_is(name, "WARP_SZ") && !str_is(name, "function_name") && !str_is(name, "inlined_at"))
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

bool expect_integer(Parser *p, uint64_t *value)
{
    lex_next(&p->lex);
    return lex_integer(&p->lex, value) || expected(p, "an integer");
}

bool misplaced(Parser *p, const char *here)
{
    Str word = lex_text(&p->lex);
    Keyword keyword = p->lex.keyword;
    if (keyword == KW_NONE && p->newer) {
        emit_token(p, EVENT_UNKNOWN, 0);
        return false;
    }
    if (keyword == KW_NONE && p->lex.span.from == p->name_end) {
        with_help(DIAGNOSE_TOKEN(p, RULE_SYNTAX, "a name cannot hold a dot"),
                  "rename the symbol; '_' and '$' are allowed");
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
    lex->in.hold = NO_HOLD;
    p->broken = true;
    for (size_t nest = 0; lex_next(lex) != TOKEN_END;) {
        if (!nest && (p->depth ? lex->kind == '}' : starts_item(p))) {
            lex_back(lex);
            return;
        }
        nest += lex->kind == '{';
        nest -= nest && lex->kind == '}';
        if (!nest && (lex->kind == ';' || (lex->kind == '}' && !p->depth))) {
            if (lex->kind == '}')
                lex_accept(lex, ';');
            return;
        }
    }
}

/* They run to a ';' or the end of the line, unless a bracket or a comma carries them on. */
void skip_unknown(Parser *p)
{
    Lexer *lex = &p->lex;
    lex->in.hold = NO_HOLD;
    uint64_t line = window_line(&lex->in, lex->span.from);
    for (size_t nest = 0; lex_next(lex) != TOKEN_END;) {
        bool opens = lex->kind == '{' || lex->kind == '(',
             closes = lex->kind == '}' || lex->kind == ')';
        bool later = window_line(&lex->in, lex->span.from) > line;
        if (!nest &&
            (closes || starts_item(p) || (later && lex->kind != ';' && (p->depth || !opens)))) {
            lex_back(lex);
            return;
        }
        nest += (size_t)opens - closes;
        line = window_line(&lex->in, lex->span.from) + (lex->kind == ',');
        if (!nest && lex->kind == ';')
            return;
    }
}

int skim(Parser *p, void (*look)(Parser *, Str))
{
    Lexer *lex = &p->lex;
    Window *w = &lex->in;
    while (!p->thorough) {
        size_t stop = bits_next_of(w->maps.stop, w->maps.comment, w->pos, w->limit, 0);
        if (stop > w->pos) {
            if (look)
                look(p, (Str){w->text + w->pos, stop - w->pos});
            w->pos = stop;
        }
        if (stop == w->limit && window_slide(w))
            continue;
        uint64_t before = window_offset(w);
        lex_peek(lex);
        if (window_offset(w) == before)
            break; /* not a comment */
    }
    lex_next(lex);
    if (look && lex->kind < TOKEN_END)
        look(p, lex_text(lex));
    return lex->kind;
}

/* Line information and debug sections. */
#include "parse/grammar.h"

/* file := ".file" INT STRING ["," INT ["," INT]] */
bool parse_file(Parser *p)
{
    Lexer *lex = &p->lex;
    uint64_t number;
    if (!expect_integer(p, &number))
        return false;
    emit_token(p, EVENT_FILE, number);
    if (lex_next(lex) != TOKEN_STRING)
        return expected(p, "a file name in quotes");
    if (lex_peek(lex) == '"') {
        lex_next(lex);
        with_help(
            DIAGNOSE_TOKEN(p, RULE_SYNTAX, ".file takes one name, not a directory and a name"),
            "llc 14 writes this; give it -dwarf-directory=0");
    }
    for (int i = 0; i < 2 && lex_accept(lex, ','); i++) {
        emit_feature(p, &syntaxes[SYNTAX_FILE_TIMESTAMP]);
        if (!expect_integer(p, &number))
            return false;
    }
    lex_return_to(lex, lex->span.to);
    return true;
}

static bool expect_word(Parser *p, const char *word)
{
    lex_next(&p->lex);
    return str_is(lex_text(&p->lex), word) || expected(p, word);
}

/* position := INT INT INT */
static bool parse_position(Parser *p)
{
    uint64_t number;
    for (int i = 0; i < 3; i++)
        if (!expect_integer(p, &number))
            return false;
    return true;
}

/* inlining := "," "function_name" LABEL ["+" INT] "," "inlined_at" position */
static bool parse_inlining(Parser *p)
{
    Lexer *lex = &p->lex;
    uint64_t offset;
    if (!expect_word(p, "function_name"))
        return false;
    emit_feature(p, &syntaxes[SYNTAX_INLINED_AT]);
    p->seen_inlining = true;
    if (lex_next(lex) != TOKEN_NAME && lex->kind != TOKEN_KEYWORD)
        return expected(p, "a label");
    return (!lex_accept(lex, '+') || expect_integer(p, &offset)) && expect(p, ',') &&
           expect_word(p, "inlined_at") && parse_position(p);
}

/* loc := ".loc" position [inlining] | ".loc_intermediate" position */
bool parse_loc(Parser *p)
{
    Lexer *lex = &p->lex;
    Keyword keyword = lex->keyword;
    Span span = lex->span;
    emit_feature(p, &keywords[keyword].feature);
    if (keyword == KW_LOC && !p->seen_loc && !p->thorough)
        emit_token(p, EVENT_LOC, keyword);
    p->seen_loc |= keyword == KW_LOC;
    lex->in.hold = p->thorough ? span.from : NO_HOLD;
    bool good =
        parse_position(p) && (keyword != KW_LOC || !lex_accept(lex, ',') || parse_inlining(p));
    span.to = lex->span.to;
    if (good && p->thorough)
        emit(p, &(Event){.kind = EVENT_LOC, .span = span, .number = keyword});
    lex->in.hold = NO_HOLD;
    return good;
}

static void look_for_expressions(Parser *p, Str code)
{
    static const struct {
        char mark;
        Syntax syntax;
    } marks[] = {
        {':', SYNTAX_SECTION_LABEL}, {'+', SYNTAX_SECTION_OFFSET}, {'-', SYNTAX_SECTION_MINUS}};
    const Window *w = &p->lex.in;
    for (size_t i = 0; i < COUNT(marks); i++) {
        const char *mark = memchr(code.ptr, marks[i].mark, code.len);
        if (!mark)
            continue;
        uint64_t at = window_offset_of(w, mark);
        emit(p, &(Event){.kind = EVENT_FEATURE,
                         .span = {at, at},
                         .feature = &syntaxes[marks[i].syntax]});
    }
}

/* section := ".section" KEYWORD "{" data "}"; like operands, the data are not checked */
bool parse_section(Parser *p)
{
    Lexer *lex = &p->lex;
    emit_feature(p, &keywords[KW_SECTION].feature);
    if (lex_next(lex) != TOKEN_KEYWORD || lex->keyword != KW_NONE) {
        expected(p, "a section name such as .debug_info");
        lex_next(lex);
        return false;
    }
    emit_token(p, EVENT_SECTION, 0);
    if (!expect(p, '{'))
        return false;
    uint64_t line = window_line(&lex->in, lex->span.from);
    lex->in.hold = NO_HOLD;
    for (int kind; (kind = skim(p, look_for_expressions)) != '}';) {
        if (kind == TOKEN_NAME)
            emit_name(p, EVENT_REFERENCE, 0);
        if (kind == TOKEN_END || kind == '{')
            return unclosed(p, "'}'", line);
        if (kind == ';' || kind == TOKEN_STRING) {
            expected(p, "numbers and labels");
            lex_next(lex);
        }
    }
    return true;
}

/* source-section := KEYWORD "{" blocks "}", where raw text follows each ".source_begin" */
bool parse_source_section(Parser *p)
{
    Lexer *lex = &p->lex;
    emit_feature(p, &keywords[KW_SOURCE_SECTION].feature);
    lex->in.hold = NO_HOLD;
    if (!expect(p, '{'))
        return false;
    uint64_t first_line = window_line(&lex->in, lex->span.from);
    for (size_t nest = 1; nest; nest += (size_t)(lex->kind == '{') - (lex->kind == '}')) {
        lex_next(lex);
        bool raw = str_is(lex_text(lex), ".source_begin");
        uint64_t line = raw ? window_line(&lex->in, lex->span.from) : first_line;
        if (raw && !lex_skip_past(lex, ".source_end"))
            lex_next(lex);
        if (lex->kind == TOKEN_END)
            return unclosed(p, raw ? ".source_end" : "'}'", line);
    }
    return true;
}

/* dwarf-line := "@@DWARF" and the rest of the line */
bool parse_dwarf_line(Parser *p)
{
    if (strncmp(window_at(&p->lex.in, p->lex.span.from), "@@DWARF", strlen("@@DWARF")) != 0)
        return expected(p, "a directive");
    emit_feature(p, &syntaxes[SYNTAX_DWARF_LINE]);
    lex_skip_line(&p->lex);
    return true;
}

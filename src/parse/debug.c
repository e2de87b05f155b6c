/* Line information, and source text that a module carries. */
#include "parse/grammar.h"

/* file := ".file" INT STRING ["," INT ["," INT]]; llc 14 puts a directory before the name */
bool parse_file(Parser *p)
{
    Lexer *lex = &p->lex;
    SourceFile file = {0};
    uint64_t stamp;
    if (!expect_integer(p, &file.number))
        return false;
    Span number = lex->span;
    if (lex_next(lex) != TOKEN_STRING)
        return expected(p, "a file name in quotes");
    if (lex_peek(lex) == '"') {
        file.directory = lex->span;
        lex_next(lex);
    }
    file.name = lex->span;
    if (!lex->in.stopped)
        emit(p, &(Event){EVENT_FILE, .span = number, .file = &file});
    for (int i = 0; i < 2 && lex_accept(lex, ','); i++) {
        emit_feature(p, &syntaxes[SYNTAX_FILE_TIMESTAMP]);
        if (!expect_integer(p, &stamp))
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

typedef struct {
    uint64_t file, line, column;
} Position;

/* position := INT INT INT */
static bool parse_position(Parser *p, Position *position)
{
    return expect_integer(p, &position->file) && expect_integer(p, &position->line) &&
           expect_integer(p, &position->column);
}

static Digest position_key(Position position)
{
    return digest_of_numbers(position.line, position.file << 32 ^ position.column);
}

/* inlining := "," "function_name" LABEL ["+" INT] "," "inlined_at" position */
static bool parse_inlining(Parser *p)
{
    Lexer *lex = &p->lex;
    uint64_t offset;
    if (!expect_word(p, "function_name"))
        return false;
    emit_feature(p, &syntaxes[SYNTAX_INLINED_AT]);
    if (lex_next(lex) != TOKEN_NAME && lex->kind != TOKEN_KEYWORD)
        return expected(p, "a label");
    if (lex->kind == TOKEN_NAME && !p->foreign)
        use_debug_label(p);
    if ((lex_accept(lex, '+') && !expect_integer(p, &offset)) || !expect(p, ',') ||
        !expect_word(p, "inlined_at"))
        return false;
    uint64_t at = lex->span.from;
    Position caller;
    if (!parse_position(p, &caller))
        return false;
    if (!p->foreign && !p->header.absent && !p->broken &&
        !map_find(&p->locations, position_key(caller)))
        with_help(
            diagnose_at(&lex->in, RULE_INVALID_VALUE, at, "no earlier .loc has this position"),
            "give the position of the call in a .loc before this one");
    return true;
}

/* loc := ".loc" position [inlining] | ".loc_intermediate" position */
bool parse_loc(Parser *p)
{
    Lexer *lex = &p->lex;
    Keyword keyword = lex->keyword;
    uint64_t start = lex->span.from;
    Position position;
    emit_feature(p, &keywords[keyword].feature);
    if (!parse_position(p, &position) ||
        (keyword == KW_LOC && lex_accept(lex, ',') && !parse_inlining(p)))
        return false;
    emit(p, &(Event){EVENT_LOC, .span = {start, lex->span.to}, .keyword = keyword});
    if (keyword == KW_LOC && !p->foreign) {
        map_enter(&p->locations, position_key(position), NULL);
        lex->in.source_line = (SourceLine){(uint32_t)position.file, (uint32_t)position.line};
    }
    return true;
}

/* source-section := KEYWORD "{" blocks "}", where raw text follows each ".source_begin" */
bool parse_source_section(Parser *p)
{
    Lexer *lex = &p->lex;
    emit_feature(p, &keywords[KW_SOURCE_SECTION].feature);
    if (!expect(p, '{'))
        return false;
    uint64_t first_line = window_line(&lex->in, lex->span.from);
    for (size_t nest = 1; nest; nest += (size_t)(lex->kind == '{') - (lex->kind == '}')) {
        lex_begin(lex);
        bool raw = str_is(lex_text(lex), ".source_begin");
        uint64_t line = raw ? window_line(&lex->in, lex->span.from) : first_line;
        window_release(&lex->in);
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

/* Debug sections: their data, and the labels that .loc takes from them. */
#include "parse/grammar.h"

#include <inttypes.h>

static DebugLabel *debug_label(Parser *p, Span name, bool *added)
{
    return map_add(&p->debug_labels, digest_of(window_text(&p->lex.in, name)), added);
}

void use_debug_label(Parser *p)
{
    bool added;
    DebugLabel *label = debug_label(p, p->lex.span, &added);
    if (!added)
        return;
    Place place = window_place(&p->lex.in, p->lex.span.from);
    place.subject = (Subject){0};
    label->use = alloc(p->scope, sizeof *label->use);
    *label->use = place_keep(p->scope, place);
}

static void define_debug_label(Parser *p, Span name)
{
    const Window *in = &p->lex.in;
    emit_feature(p, &syntaxes[SYNTAX_SECTION_LABEL]);
    DebugLabel *label = debug_label(p, name, NULL);
    if (label->line)
        diagnose_at(in, RULE_REDEFINITION, name.from, "'%.*s' is already defined on line %" PRIu64,
                    WORD_ARG(window_text(in, name)), label->line);
    label->line = window_line(in, name.from);
}

void check_debug_labels(Parser *p)
{
    for (size_t i = 0; i < p->debug_labels.len; i++) {
        const DebugLabel *label = map_at(&p->debug_labels, i);
        if (!label->line)
            with_help(diagnose(p->lex.in.findings, RULE_UNDECLARED_NAME, *label->use,
                               "no section defines the label '%.*s'",
                               WORD_ARG(str_first(label->use->after, place_width(label->use)))),
                      "define it in .debug_str, before the bytes of the function's name");
    }
    map_clear(&p->debug_labels);
}

/* number := ["-"] INT. ptxas tests the range of the two small types only. */
static bool parse_number(Parser *p, Keyword type)
{
    Lexer *lex = &p->lex;
    bool negative = lex_accept(lex, '-');
    if (negative)
        emit_feature(p, &syntaxes[SYNTAX_SECTION_MINUS]);
    uint64_t value;
    if (!expect_integer(p, &value))
        return false;
    unsigned bits = 8 * keywords[type].size;
    if (bits < 32 && value > (negative ? 1U << (bits - 1) : (1U << bits) - 1))
        with_help(DIAGNOSE_TOKEN(p, RULE_INVALID_VALUE, "this number does not fit in %s",
                                 keyword_name(type)),
                  "give it a wider type");
    window_hold(&lex->in, lex->span.from); /* a list can be of any length */
    return true;
}

/* reference := (NAME | SECTION) ["+" INT] | NAME "-" NAME. ptxas does not look these names up. */
static bool parse_reference(Parser *p, Keyword type)
{
    Lexer *lex = &p->lex;
    bool is_name = lex->kind == TOKEN_NAME;
    uint64_t offset;
    p->item.has_references |= is_name;
    p->name_end = lex->span.to;
    if (keywords[type].size < 4)
        with_help(DIAGNOSE_TOKEN(p, RULE_INVALID_VALUE, "an address does not fit in %s",
                                 keyword_name(type)),
                  "write .b32 or .b64");
    if (lex_accept(lex, '+')) {
        emit_feature(p, &syntaxes[SYNTAX_SECTION_OFFSET]);
        return expect_integer(p, &offset);
    }
    if (!is_name || !lex_accept(lex, '-'))
        return true;
    emit_feature(p, &syntaxes[SYNTAX_SECTION_MINUS]);
    return expect_name(p, "a label");
}

/* data := (".b8" | ".b16" | ".b32" | ".b64") (reference | number {"," number}) */
static bool parse_data(Parser *p)
{
    Lexer *lex = &p->lex;
    Keyword type = lex->keyword;
    int next = lex_peek(lex);
    if (next == '-' || is_digit((char)next)) {
        do
            if (!parse_number(p, type))
                return false;
        while (lex_accept(lex, ','));
        return true;
    }
    lex_next(lex);
    if (lex->kind == TOKEN_NAME || (lex->kind == TOKEN_KEYWORD && lex->keyword == KW_NONE))
        return parse_reference(p, type);
    return expected(p, "a number or a label");
}

/* entry := NAME ":" | data */
static bool parse_entry(Parser *p)
{
    Lexer *lex = &p->lex;
    Span name = lex->span;
    if (lex->keyword >= KW_B8 && lex->keyword <= KW_B64)
        return parse_data(p);
    if (lex->kind != TOKEN_NAME || !lex_accept(lex, ':'))
        return expected(p, "numbers and labels");
    define_debug_label(p, name);
    return true;
}

/* After an error, the rest of the section is passed over. */
static void skip_entries(Parser *p)
{
    Lexer *lex = &p->lex;
    while (lex_begin(lex) != '}' && lex->kind != '{' && lex->kind != TOKEN_END)
        ;
    lex_back(lex);
    p->broken = true;
}

/* section := ".section" KEYWORD "{" {entry} "}" */
bool parse_section(Parser *p)
{
    Lexer *lex = &p->lex;
    emit_feature(p, &keywords[KW_SECTION].feature);
    if (lex_next(lex) != TOKEN_KEYWORD || lex->keyword != KW_NONE) {
        expected(p, "a section name such as .debug_info");
        lex_next(lex);
        return false;
    }
    emit_word(p, EVENT_SECTION);
    /* .loc takes the names of inlined functions from .debug_str. */
    p->item.describes_code =
        str_starts(lex_text(lex), ".debug_") && !str_is(lex_text(lex), ".debug_str");
    if (!expect(p, '{'))
        return false;
    uint64_t line = window_line(&lex->in, lex->span.from);
    for (bool reported = false; lex_begin(lex) != '}';) {
        if (lex->kind == TOKEN_END || lex->kind == '{')
            return reported && lex->kind == '{' ? false : unclosed(p, "'}'", line);
        if (!parse_entry(p)) {
            reported = true;
            skip_entries(p);
        }
    }
    return true;
}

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
    const Window *in = &p->lex.in;
    *label = (DebugLabel){0, arena_str(&p->debug_names, lex_text(&p->lex)),
                          window_line(in, p->lex.span.from), window_column(in, p->lex.span.from)};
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
        if (label->line)
            continue;
        Place place = {
            p->lex.in.source->name, label->use_line,        label->use_column,    STR(""),
            str_of(label->name),    .clipped_before = true, .clipped_after = true};
        with_help(diagnose(p->lex.in.findings, RULE_UNDECLARED_NAME, place,
                           "no section defines the label '%.60s'", label->name),
                  "define it in .debug_str, before the bytes of the function's name");
    }
    map_clear(&p->debug_labels);
}

/* ptxas tests only the two small types, and only the low half of a positive number. */
static bool number_fits(uint64_t value, bool negative, Keyword type)
{
    unsigned bits = 8 * keywords[type].size;
    if (bits >= 32)
        return true;
    return negative ? value <= 1U << (bits - 1) : (uint32_t)value < 1U << bits;
}

/* number := ["-"] INT */
static bool parse_number(Parser *p, Keyword type)
{
    Lexer *lex = &p->lex;
    bool negative = lex_accept(lex, '-');
    if (negative)
        emit_feature(p, &syntaxes[SYNTAX_SECTION_MINUS]);
    uint64_t value;
    if (!expect_integer(p, &value))
        return false;
    if (lex->kind != TOKEN_NUMBER)
        return expected(p, "a number");
    if (!number_fits(value, negative, type))
        with_help(DIAGNOSE_TOKEN(p, RULE_INVALID_VALUE, "this number does not fit in %s",
                                 keyword_name(type)),
                  "give it a wider type");
    window_hold(&lex->in, lex->span.from); /* a list can be of any length */
    return true;
}

static bool is_section_name(const Lexer *lex)
{
    return lex->kind == TOKEN_KEYWORD && lex->keyword == KW_NONE;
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

/* Passes over small numbers of a list, each with its comma. They fit in any type. */
static void skip_bytes(Parser *p)
{
    Window *w = &p->lex.in;
    uint64_t count = 0;
    if (!p->uncached && w->pos < w->limit)
        w->pos += w->scan->skip_decimals(w->text + w->pos, w->limit - w->pos, true, &count);
}

/* data := (".b8" | ".b16" | ".b32" | ".b64") (reference | number {"," number}) */
static bool parse_data(Parser *p)
{
    Lexer *lex = &p->lex;
    Keyword type = lex->keyword;
    int next = lex_peek(lex);
    if (next == '-' || is_digit((char)next)) {
        bool good = parse_number(p, type);
        while (good && lex_accept(lex, ',')) {
            skip_bytes(p);
            good = parse_number(p, type);
        }
        return good;
    }
    lex_next(lex);
    if (is_section_name(lex) || (lex->kind == TOKEN_NAME && !is_warp_size(lex_text(lex))))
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

/*
 * A section is mostly the same few hundred entries, such as ".b8 17", again and again. Those of up
 * to eight bytes are remembered by their text, once the grammar has found nothing to say of them.
 */
enum { ENTRY_BITS = 10 };

typedef struct KnownEntries {
    uint64_t text[1 << ENTRY_BITS];
} KnownEntries;

static uint64_t entry_text(const Window *w, size_t at, size_t len)
{
    return len <= sizeof(uint64_t) ? load_word(w->text + at) << (64 - 8 * len) : UINT64_MAX;
}

static size_t entry_slot(uint64_t text)
{
    return __builtin_bswap64(text) * GOLDEN >> (64 - ENTRY_BITS);
}

static void remember_entry(KnownEntries *known, const Parser *p, uint64_t start)
{
    const Window *w = &p->lex.in;
    size_t len = (size_t)(p->lex.span.to - start);
    if (len > sizeof(uint64_t) || start < w->base || p->lex.kind != TOKEN_NUMBER)
        return;
    Str entry = {window_at(w, start), len};
    uint64_t text = entry_text(w, (size_t)(start - w->base), len);
    if (!memchr(entry.ptr, '-', len) && !memchr(entry.ptr, '+', len) &&
        !memchr(entry.ptr, '/', len))
        known->text[entry_slot(text)] = text;
}

/* An entry is whole only if no comma follows, so the last that is known is left to the grammar. */
static void skip_known_entries(const KnownEntries *known, Window *w)
{
    if (w->pos >= w->limit || !window_comments_are_right(w))
        return;
    for (size_t at = bits_next(w->maps.blank, w->pos, w->limit, UINT64_MAX); at < w->limit;) {
        uint64_t blanks = bits_at(w->maps.blank, at), ends = blanks & ~(blanks << 1);
        size_t len = bits_first(ends & (ends - 1));
        uint64_t text = entry_text(w, at, len);
        if (known->text[entry_slot(text)] != text)
            return;
        w->pos = at;
        size_t next = bits_first(~blanks & UINT64_MAX << len);
        at = LIKELY(next < BITS_VALID) ? at + next
                                       : bits_next(w->maps.blank, at + len, w->limit, UINT64_MAX);
    }
}

/* entries := {entry} "}" */
static bool parse_entries(Parser *p)
{
    Lexer *lex = &p->lex;
    uint64_t line = window_line(&lex->in, lex->span.from);
    if (!p->known_entries)
        p->known_entries = alloc(p->scope, sizeof *p->known_entries);
    KnownEntries *known = p->known_entries;
    for (bool reported = false; lex_begin(lex) != '}'; skip_known_entries(known, &lex->in)) {
        uint64_t start = lex->span.from;
        size_t errors = lex->in.findings->errors;
        if (lex->kind == TOKEN_END || lex->kind == '{')
            return reported && lex->kind == '{' ? false : unclosed(p, "'}'", line);
        if (!parse_entry(p)) {
            reported = true;
            skip_entries(p);
        } else if (!p->uncached && lex->in.findings->errors == errors) {
            remember_entry(known, p, start);
        }
    }
    return true;
}

/* section := ".section" KEYWORD "{" entries */
bool parse_section(Parser *p)
{
    Lexer *lex = &p->lex;
    emit_feature(p, &keywords[KW_SECTION].feature);
    lex_next(lex);
    if (!is_section_name(lex)) {
        expected(p, "a section name such as .debug_info");
        lex_next(lex);
        return false;
    }
    if (*window_at(&lex->in, lex->span.to) == ':')
        lex_extend_opcode(lex); /* a name such as .a::b */
    emit_word(p, EVENT_SECTION);
    /* .loc takes the names of inlined functions from .debug_str. */
    p->item.describes_code =
        str_starts(lex_text(lex), ".debug_") && !str_is(lex_text(lex), ".debug_str");
    return expect(p, '{') && parse_entries(p);
}

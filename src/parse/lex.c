#include "parse/lex.h"

#include "base/map.h"

/* The first eight bytes, which tell all but the longest keywords apart. `text` has that many. */
static uint64_t keyword_start(const char *text, size_t len)
{
    uint64_t start;
    memcpy(&start, text, sizeof start);
    return len < sizeof start ? start & (((uint64_t)1 << 8 * len) - 1) : start;
}

/* The slot that holds `word`, or the free one where it would go. */
static inline uint8_t *keyword_slot(Lexer *lex, Str word, uint64_t start)
{
    for (size_t i = (start + word.len) * GOLDEN >> 54;; i++) {
        uint8_t *slot = &lex->keyword_slots[i % COUNT(lex->keyword_slots)];
        if ((lex->keyword_starts[*slot] == start &&
             (word.len < sizeof start || str_is(word, keyword_name(*slot)))) ||
            !*slot)
            return slot;
    }
}

void lex_open(Lexer *lex, Scope *scope, Source *source, const Scanner *scan, Patches patches,
              Findings *findings)
{
    *lex = (Lexer){.kind = TOKEN_END};
    window_open(&lex->in, scope, source, scan, patches, findings);
    for (Keyword keyword = KW_NONE + 1; keyword < KEYWORD_COUNT; keyword++) {
        Str name = str_of(keyword_name(keyword));
        memcpy(&lex->keyword_starts[keyword], name.ptr, min_size(name.len, sizeof(uint64_t)));
        *keyword_slot(lex, name, lex->keyword_starts[keyword]) = (uint8_t)keyword;
    }
}

/* Sixteen bytes at a time: names run to thousands, and a loop over bytes ends unpredictably. */
static inline const char *word_end(const char *text)
{
    typedef unsigned char Bytes __attribute__((vector_size(16)));
    typedef uint64_t Halves __attribute__((vector_size(16)));
    for (;; text += sizeof(Bytes)) {
        Bytes c;
        memcpy(&c, text, sizeof c);
        Halves other = ~(Halves)(((Bytes)((c | 32) - 'a') < 26) | ((Bytes)(c - '0') < 10) |
                                 (c == '_') | (c == '$'));
        if (other[0])
            return text + __builtin_ctzll(other[0]) / 8;
        if (other[1])
            return text + 8 + __builtin_ctzll(other[1]) / 8;
    }
}

static const char *digits_end(const char *c)
{
    while (is_digit(*c))
        c++;
    return c;
}

/* A dot after decimal digits belongs to the number, so "32.maxnreg" is a syntax error. */
NOINLINE static const char *number_end(const char *c)
{
    c = digits_end(c);
    bool fraction = *c == '.';
    if (fraction)
        c = digits_end(c + 1);
    if ((*c | 32) == 'e') {
        const char *exponent = c + 1 + (c[1] == '+' || c[1] == '-');
        if (is_digit(*exponent))
            return digits_end(exponent);
    }
    return fraction || !is_word(*c) ? c : word_end(c);
}

NOINLINE static const char *string_end(const Window *w, const char *c)
{
    const char *end = w->text + w->len, *quote = memchr(c + 1, '"', (size_t)(end - c - 1));
    return quote ? quote + 1 : end;
}

static inline const char *token_end(const Window *w, const char *c, int *kind)
{
    if (is_digit(c[0]) || (c[0] == '.' && is_digit(c[1]))) {
        *kind = TOKEN_NUMBER;
        return number_end(c);
    }
    bool needs_more = c[0] == '.' || c[0] == '%' || c[0] == '_' || c[0] == '$';
    if (is_word(c[needs_more])) {
        *kind = c[0] == '.' ? TOKEN_KEYWORD : TOKEN_NAME;
        return word_end(c + 1);
    }
    *kind = c[0] == '"' ? TOKEN_STRING : c[0];
    return c[0] == '"' ? string_end(w, c) : c + 1;
}

NOINLINE static void check_string(Lexer *lex)
{
    Window *w = &lex->in;
    Str text = lex_text(lex);
    const char *odd = find_odd(text);
    if (text.len < 2 || !str_ends(text, "\"")) {
        with_help(diagnose_at(w, RULE_SYNTAX, lex->span.from, "this string is never closed"),
                  "a string ends at the next double quote; PTX has no escapes");
        w->stopped = true;
    } else if (odd) {
        /* ptxas takes what follows "//" for a comment here, even in a string. */
        bool comment = *odd && str_find((Str){text.ptr, (size_t)(odd - text.ptr)}, "//");
        diagnose_at(w, comment ? RULE_NON_ASCII : RULE_STRAY_BYTES, window_offset_of(w, odd),
                    "%s in a string, which ptxas 12.9 and 13.0 refuse",
                    *odd ? "non-ASCII text" : "a NUL");
    }
}

/* The token may go on past the window's limit. */
NOINLINE static size_t slide_to_token_end(Window *w, size_t end, int *kind)
{
    while (end >= w->limit && window_slide(w))
        end = (size_t)(token_end(w, w->text + w->pos, kind) - w->text);
    return end;
}

int lex_next(Lexer *lex)
{
    Window *w = &lex->in;
    int kind = TOKEN_END;
    if (lex_peek(lex) == TOKEN_END) {
        lex_take(lex, kind, 0);
        return kind;
    }
    size_t end = (size_t)(token_end(w, w->text + w->pos, &kind) - w->text);
    if (!LIKELY(end < w->limit))
        end = slide_to_token_end(w, end, &kind);
    Str text = {w->text + w->pos, end - w->pos};
    lex_take(lex, kind, text.len);
    if (kind == TOKEN_KEYWORD)
        lex->keyword = *keyword_slot(lex, text, keyword_start(text.ptr, text.len));
    else if (kind == TOKEN_STRING)
        check_string(lex);
    return kind;
}

bool lex_accept_keyword(Lexer *lex, Keyword keyword)
{
    if (lex_peek(lex) != '.')
        return false;
    lex_next(lex);
    if (lex->keyword != keyword)
        lex_back(lex);
    return lex->keyword == keyword;
}

void lex_extend_opcode(Lexer *lex)
{
    Window *w = &lex->in;
    const char *c;
    lex_return_to(lex, lex->span.from);
    do {
        c = word_end(w->text + w->pos + 1);
        while ((c[0] == '.' && is_word(c[1])) || (c[0] == ':' && (c[1] == ':' || is_digit(c[1]))))
            c = word_end(c + 2);
    } while (c >= w->text + w->limit && window_slide(w));
    w->pos = (size_t)(c - w->text);
    lex->span.to = window_offset(w);
}

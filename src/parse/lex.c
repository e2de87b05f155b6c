#include "parse/lex.h"

/* The slot that holds the keyword with this digest, or the free one where it would go. */
static inline uint8_t *keyword_slot(Lexer *lex, Digest digest)
{
    for (size_t i = digest.low;; i++) {
        uint8_t *slot = &lex->keyword_slots[i % COUNT(lex->keyword_slots)];
        if (digest_equal(lex->keyword_digests[*slot], digest) || !*slot)
            return slot;
    }
}

void lex_open(Lexer *lex, Scope *scope, Source *source, const Scanner *scan, Patches patches,
              Findings *findings)
{
    *lex = (Lexer){.kind = TOKEN_END};
    window_open(&lex->in, scope, source, scan, patches, findings);
    for (Keyword keyword = KW_NONE + 1; keyword < KEYWORD_COUNT; keyword++) {
        lex->keyword_digests[keyword] = digest_of(str_of(keyword_name(keyword)));
        *keyword_slot(lex, lex->keyword_digests[keyword]) = (uint8_t)keyword;
    }
}

static const char *word_end(const Window *w, const char *c)
{
    return w->text + name_end(&w->maps, (size_t)(c - w->text));
}

static const char *digits_end(const char *c)
{
    while (is_digit(*c))
        c++;
    return c;
}

/* A dot after decimal digits belongs to the number, so "32.maxnreg" is a syntax error. */
static const char *number_end(const Window *w, const char *c)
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
    return fraction || !is_word(*c) ? c : word_end(w, c);
}

static const char *string_end(const Window *w, const char *c)
{
    const char *end = w->text + w->len, *quote = memchr(c + 1, '"', (size_t)(end - c - 1));
    return quote ? quote + 1 : end;
}

/* The kind of the token at `c`, which is not the end of the input. */
static inline int token_kind(const char *c)
{
    if (c[0] == '.' && is_word(c[1]))
        return is_digit(c[1]) ? TOKEN_NUMBER : TOKEN_KEYWORD;
    if (is_digit(c[0]))
        return TOKEN_NUMBER;
    bool needs_more = c[0] == '%' || c[0] == '_' || c[0] == '$';
    if (is_word(c[needs_more]))
        return TOKEN_NAME;
    return c[0] == '"' ? TOKEN_STRING : c[0];
}

static size_t token_length(const Window *w, int kind)
{
    const char *c = w->text + w->pos;
    switch (kind) {
    case TOKEN_NAME:
    case TOKEN_KEYWORD:
        return (size_t)(word_end(w, c + 1) - c);
    case TOKEN_NUMBER:
        return (size_t)(number_end(w, c) - c);
    case TOKEN_STRING:
        return (size_t)(string_end(w, c) - c);
    default:
        return 1;
    }
}

static void check_string(Lexer *lex)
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

NOINLINE static int take_keyword(Lexer *lex, size_t len)
{
    Str word = {lex->in.text + lex->in.pos, len};
    lex_take(lex, TOKEN_KEYWORD, len);
    lex->keyword = *keyword_slot(lex, digest_of(word));
    return TOKEN_KEYWORD;
}

/* Any token at the position, even one that goes on past the window's limit. */
NOINLINE static int take_any(Lexer *lex)
{
    Window *w = &lex->in;
    int kind;
    size_t len;
    do {
        kind = token_kind(w->text + w->pos);
        len = token_length(w, kind);
    } while (w->pos + len >= w->limit && window_slide(w));
    if (kind == TOKEN_KEYWORD)
        return take_keyword(lex, len);
    lex_take(lex, kind, len);
    if (kind == TOKEN_STRING)
        check_string(lex);
    return kind;
}

/* This calls nothing but as its last step, so that the commonest tokens need no stack frame. */
static inline int take_token(Lexer *lex)
{
    const Window *w = &lex->in;
    int kind = token_kind(w->text + w->pos);
    size_t end = w->pos + 1;
    if (kind == TOKEN_NAME || kind == TOKEN_KEYWORD)
        end = name_end(&w->maps, end);
    if (kind == TOKEN_NUMBER || kind == TOKEN_STRING || !LIKELY(end < w->limit))
        return take_any(lex);
    if (kind == TOKEN_KEYWORD)
        return take_keyword(lex, end - w->pos);
    lex_take(lex, kind, end - w->pos);
    return kind;
}

NOINLINE static int take_after_blanks(Lexer *lex)
{
    if (lex_skip_blanks(lex) != TOKEN_END)
        return take_token(lex);
    lex_take(lex, TOKEN_END, 0);
    return TOKEN_END;
}

int lex_next(Lexer *lex)
{
    return lex_skip_space(lex) ? take_token(lex) : take_after_blanks(lex);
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
        c = word_end(w, w->text + w->pos + 1);
        while ((c[0] == '.' && is_word(c[1])) || (c[0] == ':' && (c[1] == ':' || is_digit(c[1]))))
            c = word_end(w, c + 2);
    } while (c >= w->text + w->limit && window_slide(w));
    w->pos = (size_t)(c - w->text);
    lex->span.to = window_offset(w);
}

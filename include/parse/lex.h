/* Tokens, by ptxas's rules, taken one at a time with no lookahead. */
#ifndef PARSE_LEX_H
#define PARSE_LEX_H

#include "base/map.h"
#include "isa/keyword.h"
#include "parse/window.h"

/* Punctuation is its own character. */
typedef enum {
    TOKEN_END = 256,
    TOKEN_NAME,
    TOKEN_KEYWORD, /* a dot and a word, known or not */
    TOKEN_NUMBER,
    TOKEN_STRING,
} TokenKind;

typedef struct {
    Window in;
    int kind;
    Keyword keyword; /* KW_NONE unless the token is a known keyword */
    Span span;
    uint64_t previous_end; /* of the token before */
    Span padding; /* the NULs that end the input, once TOKEN_END is reached; empty if none */
    Watcher
        non_ascii; /* if set, it is told of each such byte in a comment, and nothing is reported */
    uint8_t keyword_slots[1024]; /* open addressing; each a Keyword */
    Digest keyword_digests[KEYWORD_COUNT];
} Lexer;

void lex_open(Lexer *lex, Scope *scope, Source *source, const Scanner *scan, Patches patches,
              Findings *findings);
/* lex_peek in full. */
int lex_skip_blanks(Lexer *lex);
/* Returns the token's kind. */
int lex_next(Lexer *lex);
bool lex_accept_keyword(Lexer *lex, Keyword keyword);
/* Makes the token longer by the parts that touch it, as in ".shared::cta" and ".sp::2:4". */
void lex_extend_opcode(Lexer *lex);
void lex_skip_line(Lexer *lex);
/* Skips raw text up to and including `marker`. Returns false if the input ends first. */
bool lex_skip_past(Lexer *lex, const char *marker);

/* Whether a token is sure to start at `at`. After a run of Bitmaps.blank, a comment may go on. */
static inline bool lex_is_token_at(const Lexer *lex, size_t at)
{
    return starts_token(lex->in.text[at]) && at < lex->in.limit;
}

/* Most tokens follow one space or none. Moves to the token if this one does. */
static inline bool lex_skip_space(Lexer *lex)
{
    Window *w = &lex->in;
    size_t at = w->pos + (w->text[w->pos] == ' ');
    if (!lex_is_token_at(lex, at))
        return false;
    w->pos = at;
    return true;
}

/* Moves over Bitmaps.blank. Returns false, and stays, unless a token is sure to follow. */
static inline bool lex_move_to_token(Lexer *lex)
{
    Window *w = &lex->in;
    size_t at = bits_next(w->maps.blank, w->pos, w->limit, UINT64_MAX);
    if (!lex_is_token_at(lex, at))
        return false;
    w->pos = at;
    return true;
}

/* Skips white space, comments and line markers. Returns the next byte, or TOKEN_END. */
static inline int lex_peek(Lexer *lex)
{
    return lex_skip_space(lex) ? (unsigned char)lex->in.text[lex->in.pos] : lex_skip_blanks(lex);
}

/* Makes the `len` bytes at the position the current token. */
static inline void lex_take(Lexer *lex, int kind, size_t len)
{
    lex->kind = kind;
    lex->keyword = KW_NONE;
    lex->previous_end = lex->span.to;
    /* In one store, since a copy of the span would have to wait for two to finish. */
    typedef uint64_t Pair __attribute__((vector_size(sizeof(Span)), aligned(8), may_alias));
    *(Pair *)&lex->span = (Pair){window_offset(&lex->in), window_offset(&lex->in) + len};
    lex->in.pos += len;
}

/* Takes the next token if it is this punctuation. */
static inline bool lex_accept(Lexer *lex, char c)
{
    if (lex_peek(lex) != c)
        return false;
    lex_take(lex, (unsigned char)c, 1);
    return true;
}

/* Takes the next token if it is a plain decimal integer of up to nine digits. */
static inline bool lex_accept_decimal(Lexer *lex, uint64_t *value)
{
    if (!is_digit((char)lex_peek(lex)))
        return false;
    const char *text = lex->in.text + lex->in.pos;
    size_t len = 1;
    *value = (uint64_t)(text[0] - '0');
    for (; *value && len < 9 && is_digit(text[len]); len++)
        *value = *value * 10 + (uint64_t)(text[len] - '0');
    if (is_word(text[len]) || text[len] == '.')
        return false;
    lex_take(lex, TOKEN_NUMBER, len);
    return true;
}

/*
 * Takes the first token of an item, a statement or an element of a list. What came before it may
 * leave the window, and what follows stays until the next such token.
 */
static inline int lex_begin(Lexer *lex)
{
    window_release(&lex->in);
    int kind = lex_next(lex);
    window_hold(&lex->in, lex->span.from);
    return kind;
}

/* Valid until the lexer moves. */
static inline Str lex_text(const Lexer *lex)
{
    return window_text(&lex->in, lex->span);
}

/* Goes back to an offset that is held, such as the end of an item after a look past it. */
static inline void lex_return_to(Lexer *lex, uint64_t offset)
{
    lex->in.pos = (size_t)(offset - lex->in.base);
}

/* Makes the current token the next one again. Its kind and its start are still there to see. */
static inline void lex_back(Lexer *lex)
{
    lex_return_to(lex, lex->span.from);
    lex->span.to = lex->previous_end;
}

#endif

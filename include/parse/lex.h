/* Tokens, by ptxas's rules, taken one at a time with no lookahead. */
#ifndef PARSE_LEX_H
#define PARSE_LEX_H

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
    uint64_t keyword_starts[KEYWORD_COUNT];
} Lexer;

void lex_open(Lexer *lex, Scope *scope, Source *source, const Scanner *scan, Patches patches,
              Findings *findings);
/* lex_peek in full. */
int lex_skip_blanks(Lexer *lex);
/* Returns the token's kind. */
int lex_next(Lexer *lex);
bool lex_accept_keyword(Lexer *lex, Keyword keyword);
/* Makes the token longer by the ".modifier" and "::word" parts that touch it. */
void lex_extend_opcode(Lexer *lex);
void lex_skip_line(Lexer *lex);
/* Skips raw text up to and including `marker`. Returns false if the input ends first. */
bool lex_skip_past(Lexer *lex, const char *marker);

/* Whether a byte is sure to start a token; some others may. */
static inline bool starts_token(unsigned char c)
{
    return c > '#' && c < 0x7f && c != '/' && c != '\\';
}

/* Skips white space, comments and line markers. Returns the next byte, or TOKEN_END. */
static inline int lex_peek(Lexer *lex)
{
    Window *w = &lex->in;
    size_t at = w->pos;
    /* Between tokens there are seldom more than two bytes, and those are quicker seen than sought.
     */
    for (size_t end = min_size(at + 3, w->limit); at < end; at++) {
        unsigned char c = (unsigned char)w->text[at];
        if (starts_token(c)) {
            w->pos = at;
            return c;
        }
        if (c != ' ' && c != '\n' && c != '\t')
            break;
    }
    return lex_skip_blanks(lex);
}

/* Takes the next token if it is this punctuation. */
static inline bool lex_accept(Lexer *lex, char c)
{
    if (lex_peek(lex) != c)
        return false;
    lex->kind = (unsigned char)c;
    lex->previous_end = lex->span.to;
    lex->keyword = KW_NONE;
    lex->span = (Span){window_offset(&lex->in), window_offset(&lex->in) + 1};
    lex->in.pos++;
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

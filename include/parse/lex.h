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
    Span padding; /* the NULs that end the input, once TOKEN_END is reached; empty if none */
    uint8_t keyword_slots[256];
} Lexer;

void lex_open(Lexer *lex, Scope *scope, Source *source, Scanner *scan, Findings *findings);
/* Skips white space, comments and line markers. Returns the next byte, or TOKEN_END. */
int lex_peek(Lexer *lex);
/* Returns the token's kind. */
int lex_next(Lexer *lex);
/* Takes the next token if it is this punctuation. */
bool lex_accept(Lexer *lex, char c);
bool lex_accept_keyword(Lexer *lex, Keyword keyword);
/* Makes the token longer by the ".modifier" and "::word" parts that touch it. */
void lex_extend_opcode(Lexer *lex);
/* Whether the token is an integer, and its value modulo 2^64, as ptxas has it. */
bool lex_integer(const Lexer *lex, uint64_t *value);
void lex_skip_line(Lexer *lex);
/* Skips raw text up to and including `marker`. Returns false if the input ends first. */
bool lex_skip_past(Lexer *lex, const char *marker);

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

/* Makes the current token the next one again. */
static inline void lex_back(Lexer *lex)
{
    lex_return_to(lex, lex->span.from);
}

#endif

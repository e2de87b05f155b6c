/* The tokens of PTX, read without the product's lexer, which is what is under test. */
#ifndef DIFFERENTIAL_WORDS_H
#define DIFFERENTIAL_WORDS_H

#include "base/buf.h"

typedef enum { WORD_END, WORD_NAME, WORD_DOTTED, WORD_NUMBER, WORD_STRING, WORD_MARK } WordKind;

typedef struct {
    WordKind kind;
    Str text;
    bool spaced, starts_line; /* by what came before it */
} Word;

typedef VEC(Word) Words;

/* Takes the next word from `text`, which must lie in a NUL-terminated string. */
Word word_next(Str *text);
Words words_of(Scope *scope, Str text);
/* Writes them on one line, without comments. */
void words_write(Buf *out, Words words);

static inline bool word_is_mark(Word word, const char *marks)
{
    return word.kind == WORD_MARK && strchr(marks, *word.text.ptr);
}

/* Whether `text` is in `list`, whose entries have spaces between them. */
bool word_listed(Str text, const char *list);

#endif

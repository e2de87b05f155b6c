/*
 * A first cut of the text into statements and labels, for the statement cache. It needs only the
 * bitmaps, so it can be made ahead of the parser. It is a guess: a phrase counts for something only
 * if the parser comes to its start, and its text is that of a layout.
 */
#ifndef PARSE_PHRASE_H
#define PARSE_PHRASE_H

#include "parse/scan.h"

enum { PHRASE_SIZE = 64, PHRASE_TEXT_MAX = BITS_VALID - 1, PHRASE_HASH_BITS = 16 };

/* From one of Bitmaps.start to the next stop. With more than PHRASE_TEXT_MAX between, it has no
 * layout. */
typedef struct {
    uint64_t digits; /* a bit for each of Bitmaps.digit, and one for the stop */
    uint32_t at;
    uint32_t hash; /* of `digits` and the first letters */
} Phrase;

/* Follows the last. It has no stop, and so no layout. */
#define NO_PHRASE ((Phrase){.at = UINT32_MAX})

/* The position of its stop, if it is not too long. */
static inline size_t phrase_stop(const Phrase *phrase)
{
    return phrase->at + PHRASE_SIZE - 1 - (unsigned)__builtin_clzll(phrase->digits);
}

Phrase phrase_at(const char *text, const Bitmaps *maps, size_t at);

typedef struct {
    const char *text;
    const Bitmaps *maps;
    size_t from, limit; /* they start at or after the one, and stop before the other */
    Phrase *phrases;
    size_t room; /* for this many, and NO_PHRASE; if there are more, the last ones are left out */
} PhraseSearch;

void phrases_find(const Scanner *scan, const PhraseSearch *search);

#endif

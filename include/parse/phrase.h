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

/* In Phrase.digits. A whole phrase has this bit only if it is too long, and then has no stop before
 * it. */
#define ABRIDGED ((uint64_t)1 << (PHRASE_SIZE - 1))

/* The position of its stop, if it is not too long. */
static inline size_t phrase_stop(const Phrase *phrase)
{
    return phrase->at + PHRASE_SIZE - 1 - (unsigned)__builtin_clzll(phrase->digits & ~ABRIDGED);
}

Phrase phrase_at(const char *text, const Bitmaps *maps, size_t at);

/* Where a phrase is in the text, and the name that was cut out of it. */
typedef struct {
    const char *start;
    Str cut; /* empty, and past its end, if none was */
} PhrasePlace;

static inline PhrasePlace uncut(const char *start)
{
    return (PhrasePlace){start, {start + PHRASE_SIZE, 0}};
}

/*
 * A phrase less its first long name, so that all uses of parameters can share a few layouts:
 *
 *   ld.param.u64 %rd1, [_Z4blurPf_param_0+8];      ld.param.u64 %rd1, [+8];
 */
typedef struct {
    Phrase phrase; /* at 0 in `text`; no whole phrase has the same `digits` */
    PhrasePlace place;
    char text[2 * PHRASE_SIZE];
} Abridged;

/* Of the phrase at position `at`. Returns false if it has no long name, or is still too long. */
bool phrase_abridge(const char *text, const Bitmaps *maps, size_t at, Abridged *abridged);

typedef struct {
    const char *text;
    const Bitmaps *maps;
    size_t from, limit; /* they start at or after the one, and stop before the other */
    Phrase *phrases;
    size_t room; /* for this many, and NO_PHRASE; if there are more, the last ones are left out */
} PhraseSearch;

void phrases_find(const Scanner *scan, const PhraseSearch *search);

#endif

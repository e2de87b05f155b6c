/*
 * A first cut of the text into statements and labels, for the statement cache. It needs only the
 * bitmaps, so it can be made ahead of the parser. It is a guess: a phrase counts for something only
 * if the parser comes to its start, and its text is that of a layout.
 */
#ifndef PARSE_PHRASE_H
#define PARSE_PHRASE_H

#include "base/map.h"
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

static inline bool phrase_is_none(const Phrase *phrase)
{
    return phrase->at == UINT32_MAX;
}

/* In Phrase.digits. A whole phrase has this bit only if it is too long, and then has no stop before
 * it. */
#define ABRIDGED ((uint64_t)1 << (PHRASE_SIZE - 1))

/* The position of its stop, if it is not too long. */
static inline size_t phrase_stop(const Phrase *phrase)
{
    return phrase->at + PHRASE_SIZE - 1 - (unsigned)__builtin_clzll(phrase->digits & ~ABRIDGED);
}

Phrase phrase_at(const char *text, const Bitmaps *maps, size_t at);

typedef uint64_t Halves __attribute__((vector_size(16)));
typedef uint64_t Quarters __attribute__((vector_size(32), aligned(1), may_alias));

/*
 * Letters have bit 6 set and digits do not, which gives a mask for each byte:
 *
 *   text              %   r   7
 *   text & 0x40      00  40  00
 *   minus that >> 6  00  3f  00
 */
INLINE uint64_t sum_of_letters(const char *text, size_t len)
{
    static const char sixth_bits[2 * PHRASE_SIZE] =
        "@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@";
    const Quarters bytes = *(const Quarters *)text;
    Quarters letter = bytes & *(const Quarters *)(sixth_bits + PHRASE_SIZE - len);
    Quarters letters = bytes & (letter - (letter >> 6));
    Halves sum = (Halves){letters[0], letters[1]} + (Halves){letters[2], letters[3]};
    return sum[0] + 5 * sum[1];
}

INLINE uint32_t phrase_hash(const char *text, size_t len, uint64_t digits)
{
    return (uint32_t)((sum_of_letters(text, len) + digits) * GOLDEN >> (64 - PHRASE_HASH_BITS));
}

typedef struct {
    const char *text;
    const Bitmaps *maps;
    size_t from, limit; /* they start at or after the one, and stop before the other */
    Phrase *phrases;
    size_t room; /* for this many, and NO_PHRASE; if there are more, the last ones are left out */
} PhraseSearch;

void phrases_find(const Scanner *scan, const PhraseSearch *search);

#endif

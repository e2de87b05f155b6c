/* Phrases with a long name cut out. */
#ifndef PARSE_ABRIDGE_H
#define PARSE_ABRIDGE_H

#include "parse/phrase.h"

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
    char text[PHRASE_SIZE];
} Abridged;

INLINE uint64_t bits_below(size_t count)
{
    return ((uint64_t)1 << count) - 1;
}

/* How far from `at` the next word starts that has nine bytes of a name; or else BITS_VALID. */
INLINE size_t find_long_name(const Bitmaps *maps, size_t at)
{
    uint64_t name = bits_at(maps->name, at), two = name & name >> 1, four = two & two >> 2;
    uint64_t stops = bits_at(maps->stop, at), before_stop = ~stops & (stops - 1);
    uint64_t nine = four & four >> 4 & name >> 8 & bits_below(BITS_VALID - 8);
    return bits_first(nine & bits_at(maps->edge, at) & before_stop & ~(uint64_t)1);
}

/* Stores it in one piece, since a load across two stores would have to wait for both to finish. */
INLINE void join_phrase(char *to, const char *head, size_t head_len, const char *tail)
{
    typedef uint64_t Whole __attribute__((vector_size(PHRASE_SIZE), aligned(1), may_alias));
    static const int64_t masks[2 * PHRASE_SIZE / 8] = {-1, -1, -1, -1, -1, -1, -1, -1};
    const Whole *in_head = (const Whole *)((const char *)masks + PHRASE_SIZE - head_len);
    *(Whole *)to =
        (*(const Whole *)head & *in_head) | (*(const Whole *)(tail - head_len) & ~*in_head);
}

/* Of the phrase at position `at`. Returns false if it has no long name, or is still too long. */
INLINE bool phrase_abridge(const char *text, const Bitmaps *maps, size_t at, Abridged *abridged)
{
    size_t head = find_long_name(maps, at);
    if (head == BITS_VALID || is_digit(text[at + head]) || text[at + head] == '$')
        return false;
    size_t end = name_end(maps, at + head), tail = bits_first(bits_at(maps->stop, end));
    if (head + tail > PHRASE_TEXT_MAX)
        return false;
    join_phrase(abridged->text, text + at, head, text + end);
    uint64_t digits = (bits_at(maps->digit, at) & bits_below(head)) |
                      ((bits_at(maps->digit, end) & bits_below(tail)) | (uint64_t)1 << tail)
                          << head;
    abridged->phrase =
        (Phrase){digits | ABRIDGED, 0, phrase_hash(abridged->text, head + tail, digits)};
    abridged->place = (PhrasePlace){text + at, {text + at + head, end - at - head}};
    return true;
}

#endif

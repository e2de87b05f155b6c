/* Classifies text, 64 bytes at a time, into bitmaps with one bit per byte. */
#ifndef PARSE_SCAN_H
#define PARSE_SCAN_H

#include "base/str.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "bitmaps are read at any byte");

enum { SCAN_BLOCK = 64, SCAN_OVERREAD = 3 };

typedef struct {
    uint64_t *space;   /* space, tab, CR, LF */
    uint64_t *newline; /* LF */
    /*
     * From // up to a LF, a NUL or a non-ASCII byte. A // in a string or in a block comment starts
     * one too, so `stop` and `lead` hold only from a place where this is right.
     */
    uint64_t *comment;
    /*
     * What code that skips text must look at, outside comments: ; { } / " #, controls, non-ASCII
     * bytes and the % of a special register. With `names`, also the first byte of every other name,
     * and the % of %pm0 to %pm7, which look like ordinary registers.
     */
    uint64_t *stop;
    uint64_t *lead;  /* what may come before an opcode: space, comments, @guards and $labels */
    uint32_t *lines; /* the number of LFs before each block */
    bool names;
    bool odd; /* a NUL or non-ASCII byte was seen; the scanner only ever sets this */
} Bitmaps;

/* Classifies blocks `first` to `end` - 1 of `text`, and reads SCAN_OVERREAD bytes further. */
typedef void Classify(const char *text, size_t first, size_t end, Bitmaps *maps);

typedef struct {
    const char *name;
    Classify *classify;
    bool wide; /* code compiled with SCAN_WIDE goes with it */
} Scanner;

/* The variants that this processor can run, fastest first; `*count` is at least 1. */
const Scanner *scan_variants(size_t *count);

#if defined(__x86_64__)
#define SCAN_WIDE __attribute__((target("avx2,bmi,bmi2,popcnt")))
#else
#define SCAN_WIDE
#endif

enum { BITS_VALID = 56 };

/* The bits from `at` on. Those past the first BITS_VALID are either right or zero. */
static inline uint64_t bits_at(const uint64_t *map, size_t at)
{
    uint64_t word;
    memcpy(&word, (const char *)map + at / 8, sizeof word);
    return word >> at % 8;
}

/* The position of the lowest set bit, or BITS_VALID if that is lower. */
static inline size_t bits_first(uint64_t bits)
{
    return (unsigned)__builtin_ctzll(bits | (uint64_t)1 << BITS_VALID);
}

/* The first bit from `at` on that either map has, or with `flip` all ones neither; at most `limit`.
 */
static inline size_t bits_next_of(const uint64_t *one, const uint64_t *other, size_t at,
                                  size_t limit, uint64_t flip)
{
    uint64_t bits;
    while (!(bits = ((bits_at(one, at) | bits_at(other, at)) ^ flip) << (64 - BITS_VALID)) &&
           at < limit)
        at += BITS_VALID;
    return bits ? min_size(at + (unsigned)__builtin_ctzll(bits) - (64 - BITS_VALID), limit) : limit;
}

static inline size_t bits_next(const uint64_t *map, size_t at, size_t limit, uint64_t flip)
{
    return bits_next_of(map, map, at, limit, flip);
}

/* The first NUL or non-ASCII byte, or NULL. */
const char *find_odd(Str text);

/* [A-Za-z0-9_$], indexed by unsigned char. */
extern const bool scan_word_bytes[256];

static inline bool is_word(char c)
{
    return scan_word_bytes[(unsigned char)c];
}

#endif

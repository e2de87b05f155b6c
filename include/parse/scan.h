/* Classifies text, 64 bytes at a time, into bitmaps with one bit per byte. */
#ifndef PARSE_SCAN_H
#define PARSE_SCAN_H

#include "base/str.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "bitmaps are read at any byte");

enum {
    SCAN_BLOCK = 64,
    SCAN_LOOKAHEAD = 1, /* the bytes after a block on which its bits depend */
    SCAN_OVERRUN = 8,   /* blocks */
};

typedef struct {
    uint64_t *newline; /* LF */
    /*
     * From // up to a LF, a NUL or a non-ASCII byte. A // in a string or in a block comment starts
     * one too, so this and the next three hold only from a place where it is right.
     */
    uint64_t *comment;
    uint64_t *blank; /* space, tab, CR, LF, or comment */
    uint64_t *stop;  /* outside comments: a semicolon, or a space, tab, CR or LF after a colon */
    uint64_t *start; /* the first byte after a stop that is not blank */
    /*
     * The first byte of each word, and the byte after its last. Here a word is a run of letters,
     * digits and _ $ % and dots:
     *
     *   ld.global.f32 %f1, [%rd2+4];
     *   1............11..1..1...111.
     */
    uint64_t *edge;
    uint64_t *name;  /* letters, digits, _ and $ */
    uint64_t *digit; /* other than a 0 that starts a word, which may make a number octal */
    uint32_t *lines; /* the number of LFs before each block */
    bool odd;        /* a NUL or non-ASCII byte was seen; the scanner only ever sets this */
} Bitmaps;

/* Classifies blocks `first` to `end` - 1 of `text`. It may read and classify SCAN_OVERRUN more. */
typedef void Classify(const char *text, size_t first, size_t end, Bitmaps *maps);

/*
 * Passes over a list such as "12, 0, 255, " that starts at `text`, a block at a time and at most
 * `len` bytes. Returns the length up to the last comma that it is sure of, which may be none, and
 * adds the commas to `*count`. Each number is decimal, and has at most 16 digits; with `small`, it
 * is below 200.
 */
typedef size_t SkipDecimals(const char *text, size_t len, bool small, uint64_t *count);

typedef enum { SET_BASELINE, SET_AVX2, SET_AVX512 } InstructionSet;

typedef struct {
    const char *name;
    Classify *classify;
    SkipDecimals *skip_decimals;
    InstructionSet set; /* what other code that goes with it may use */
} Scanner;

/* The variants that this processor can run, fastest first; `*count` is at least 1. */
const Scanner *scan_variants(size_t *count);

#if defined(__x86_64__)
#define FOR_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define FOR_AVX512 __attribute__((target("avx512bw,avx512vbmi,avx512vbmi2,gfni,bmi,bmi2,popcnt")))
#endif

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define INLINE static inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))

enum { BITS_VALID = 56 };

static inline uint64_t load_word(const char *text)
{
    uint64_t word;
    memcpy(&word, text, sizeof word);
    return word;
}

/* The bits from `at` on. Those past the first BITS_VALID are either right or zero. */
static inline uint64_t bits_at(const uint64_t *map, size_t at)
{
    uint64_t word;
    memcpy(&word, (const char *)map + at / 8, sizeof word);
    return word >> at % 8;
}

static inline bool bit_is_set(const uint64_t *map, size_t at)
{
    return bits_at(map, at) & 1;
}

/* The position of the lowest set bit, or BITS_VALID if that is lower. */
static inline size_t bits_first(uint64_t bits)
{
    return (unsigned)__builtin_ctzll(bits | (uint64_t)1 << BITS_VALID);
}

/* The first bit from `at` on that is set, or with `flip` all ones clear; at most `limit`. */
static inline size_t bits_next(const uint64_t *map, size_t at, size_t limit, uint64_t flip)
{
    for (;; at += BITS_VALID) {
        size_t distance = bits_first(bits_at(map, at) ^ flip);
        if (!LIKELY(at + distance < limit))
            return limit;
        if (LIKELY(distance < BITS_VALID))
            return at + distance;
    }
}

/* The position after the letters, digits, _ and $ from position `at` on. */
static inline size_t name_end(const Bitmaps *maps, size_t at)
{
    size_t len;
    while (!LIKELY((len = bits_first(~bits_at(maps->name, at))) < BITS_VALID))
        at += BITS_VALID;
    return at + len;
}

/* The first NUL or non-ASCII byte, or NULL. */
const char *find_odd(Str text);

/* [A-Za-z0-9_$], indexed by unsigned char. */
extern const bool scan_word_bytes[256];

static inline bool is_word(char c)
{
    return scan_word_bytes[(unsigned char)c];
}

/* The first position from `at` on that is not a space, a tab, a CR or a LF. */
static inline size_t spaces_end(const char *text, size_t at)
{
    return at + strspn(text + at, " \t\r\n");
}

extern const bool scan_token_bytes[256];

/* Whether a byte is sure to start a token; some others may. */
static inline bool starts_token(char c)
{
    return scan_token_bytes[(unsigned char)c];
}

#endif

#include "parse/scan.h"

#define TWO(c) [c] = 1, [(c) + 1] = 1
#define EIGHT(c) TWO(c), TWO((c) + 2), TWO((c) + 4), TWO((c) + 6)
#define LETTERS(c) EIGHT(c), EIGHT((c) + 8), EIGHT((c) + 16), TWO((c) + 24)

const bool scan_word_bytes[256] = {LETTERS('a'), LETTERS('A'), EIGHT('0'),
                                   TWO('8'),     ['_'] = 1,    ['$'] = 1};

/* From "$" to "~", but for "/" and the backslash. */
const bool scan_token_bytes[256] = {
    EIGHT('$'), TWO(','), ['.'] = 1, EIGHT('0'),   EIGHT('8'), ['@'] = 1, LETTERS('A'),
    ['['] = 1,  TWO(']'), TWO('_'),  LETTERS('a'), TWO('{'),   TWO('}'),
};

/* As Bitmaps.edge has it. */
static bool is_in_edged_word(char c)
{
    return is_word(c) || c == '.' || c == '%';
}

/* Four bytes that differ in their low bits, and a table of them by those bits. */
typedef struct {
    signed char a, b, c, d;
    char table[16];
} Set;

#define SLOT(c) [(c) % 16] = (c)
#define SET(w, x, y, z) w, x, y, z, .table = {SLOT(w), SLOT(x), SLOT(y), SLOT(z)}

static const Set spaces = {SET(' ', '\t', '\r', '\n')},
                 signs_and_zero = {'%', '.', '0', '0', {SLOT('%'), SLOT('.'), SLOT('0')}};

/* What the bitmaps are made of. There are eight, so that a byte can hold those of a byte. */
typedef enum {
    CLASS_SPACE,
    CLASS_ENDS_COMMENT, /* LF, NUL and what is not ASCII */
    CLASS_SEMICOLON,
    CLASS_COLON,
    CLASS_LETTER, /* with _ and $ */
    CLASS_DIGIT,
    CLASS_SIGN_OR_ZERO, /* %, the dot and 0 */
    CLASS_SLASHES,      /* the first of two */
    CLASS_COUNT
} ByteClass;

/* What a block needs to know of those before it. */
typedef struct {
    uint64_t word, colon, stop; /* the top bit is that of the byte before */
    uint64_t in_comment;        /* 1 or 0 */
    uint64_t after_stop;        /* 1 if one blank or more, and nothing else, has followed a stop */
} Carry;

static Carry carry_into(const char *text, size_t block, const Bitmaps *maps)
{
    if (!block)
        return (Carry){0};
    size_t last = block * SCAN_BLOCK - 1, at = last;
    bool in_comment = bit_is_set(maps->comment, last), after_stop = false;
    while (at && !after_stop && bit_is_set(maps->blank, at))
        after_stop = bit_is_set(maps->stop, --at);
    return (Carry){(uint64_t)is_in_edged_word(text[last]) << 63,
                   (uint64_t)(text[last] == ':' && !in_comment) << 63, maps->stop[block - 1],
                   in_comment, after_stop};
}

/*
 * For a sum of 64-bit lanes, with a bit for each of their `width` bytes: which lanes get a carry,
 * in the bit for their lowest byte. A lane passes one on if it has `overflowed`, as told by its
 * highest byte, or if it gets one and all its bytes are `full`.
 */
INLINE uint64_t carries(uint64_t overflowed, uint64_t full, unsigned width, uint64_t *carry)
{
    const uint64_t highest = 0x8080808080808080;
    uint64_t generated = overflowed & highest, either = full | generated;
    uint64_t sum = either + generated + *carry;
    *carry = (generated | (either & ~sum)) >> (width - 1) & 1;
    return sum ^ either ^ generated;
}

INLINE void count_lines(const Bitmaps *maps, size_t first, size_t end)
{
    uint32_t lines = maps->lines[first];
#pragma GCC unroll 4
    for (size_t block = first; block < end; block++)
        maps->lines[block + 1] = lines += (uint32_t)__builtin_popcountll(maps->newline[block]);
}

/* Bitmaps of one block of a list of numbers. */
typedef struct {
    uint64_t digit, zero, one, comma, space;
} ListBlock;

/*
 * The bytes that break the pattern of such a list, in a block that starts after a comma. Each test
 * shifts a bitmap by one, to ask what came before a byte:
 *
 *   text          " 12, 0, 089"
 *   first digit    .1...1..1..
 *   result         .........1.    a number that goes on after a first 0 is left to the parser
 */
static inline uint64_t list_faults(ListBlock b, bool small)
{
    uint64_t first_digit = b.digit & ~(b.digit << 1), long_run = b.digit;
    for (unsigned shift = 1; shift < 16; shift *= 2)
        long_run &= long_run << shift;
    uint64_t wrong = ~(b.digit | b.comma | b.space) | (b.comma & ~(b.digit << 1)) |
                     (b.space & b.digit << 1) | ((first_digit & b.zero) << 1 & b.digit) |
                     (long_run << 1 & b.digit);
    uint64_t third_digit = b.digit & b.digit << 1 & b.digit << 2;
    if (small)
        wrong |= third_digit & ~((first_digit & b.one) << 2);
    return wrong;
}

/* Counts them, and returns the length up to the last. */
static inline size_t pass_commas(uint64_t commas, uint64_t *count)
{
    *count += (unsigned)__builtin_popcountll(commas);
    return commas ? SCAN_BLOCK - (unsigned)__builtin_clzll(commas) : 0;
}

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define VARIANT(name) #name, scan_##name, scan_##name##_decimals

typedef uint64_t Halves __attribute__((vector_size(16)));

/* The multiplication gathers the top bit of each byte into the highest byte. */
static uint32_t mask_portable(Halves v)
{
    v = (v & 0x8080808080808080) * 0x0002040810204081 >> 56;
    return (uint32_t)(v[0] | v[1] << 8);
}

#define NAME scan_portable
#define WIDTH 16
#define MASK(v) mask_portable((Halves)(v))
#define ATTRIBUTES
#include "classify.inc"

#if defined(__x86_64__)
#include <immintrin.h>

/* glibc has asked the processor already, and in a virtual machine asking again is slow. */
#if __has_include(<sys/platform/x86.h>)
#include <sys/platform/x86.h>
#define CPU_HAS(feature, name) CPU_FEATURE_ACTIVE(feature)
#else
#define CPU_HAS(feature, name) __builtin_cpu_supports(name)
#endif

#define LOAD_16(bytes) _mm_loadu_si128((const __m128i *)(bytes))

#define NAME scan_sse2
#define WIDTH 16
#define MASK(v) (uint32_t) _mm_movemask_epi8((__m128i)(v))
#define ATTRIBUTES
#include "classify.inc"

#define NAME scan_avx2
#define PREVIOUS(v, before)          \
    _mm256_alignr_epi8((__m256i)(v), \
                       _mm256_permute2x128_si256((__m256i)(before), (__m256i)(v), 0x21), 8)
#define WIDTH 32
#define MASK(v) (uint32_t) _mm256_movemask_epi8((__m256i)(v))
#define ATTRIBUTES FOR_AVX2
#define LOOK_UP(table, v) \
    _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(LOAD_16(table)), (__m256i)(v))
#include "classify.inc"

#define CLASSES_OF(c)                                                                         \
    (((c) == ' ' || (c) == '\t' || (c) == '\r' || (c) == '\n') << CLASS_SPACE |               \
     ((c) == '\n' || (c) == 0) << CLASS_ENDS_COMMENT | ((c) == ';') << CLASS_SEMICOLON |      \
     ((c) == ':') << CLASS_COLON |                                                            \
     ((((c) | 32) >= 'a' && ((c) | 32) <= 'z') || (c) == '_' || (c) == '$') << CLASS_LETTER | \
     ((c) >= '0' && (c) <= '9') << CLASS_DIGIT |                                              \
     ((c) == '%' || (c) == '.' || (c) == '0') << CLASS_SIGN_OR_ZERO)
#define CLASSES_4(c) CLASSES_OF(c), CLASSES_OF((c) + 1), CLASSES_OF((c) + 2), CLASSES_OF((c) + 3)
#define CLASSES_16(c) CLASSES_4(c), CLASSES_4((c) + 4), CLASSES_4((c) + 8), CLASSES_4((c) + 12)
#define CLASSES_64(c) \
    CLASSES_16(c), CLASSES_16((c) + 16), CLASSES_16((c) + 32), CLASSES_16((c) + 48)

/* One block's bitmaps, each ByteClass in its lane. */
FOR_AVX512 INLINE __m512i sort_block(const char *text)
{
    static const uint8_t ascii[128] = {CLASSES_64(0), CLASSES_64(64)};
    const __m512i slash = _mm512_set1_epi8('/');
    const __v8di lanes = {0, 1, 2, 3, 4, 5, 6, 7};
    __m512i bytes = _mm512_loadu_si512(text);
    __mmask64 slashes = _mm512_mask_cmpeq_epi8_mask(_mm512_cmpeq_epi8_mask(bytes, slash), slash,
                                                    _mm512_loadu_si512(text + 1));
    /* What is not ASCII is looked up as a NUL. */
    __m512i classes = _mm512_permutex2var_epi8(_mm512_loadu_si512(ascii),
                                               _mm512_max_epi8(bytes, _mm512_setzero_si512()),
                                               _mm512_loadu_si512(ascii + 64));
    classes = _mm512_mask_mov_epi8(classes, slashes, _mm512_set1_epi8((char)(1 << CLASS_SLASHES)));
    /* In each lane, bit N of the bytes goes to byte N; and then byte N of the lanes to lane N. */
    classes = _mm512_shuffle_epi8(
        classes, _mm512_set4_epi32(0x08090a0b, 0x0c0d0e0f, 0x00010203, 0x04050607));
    classes =
        _mm512_gf2p8affine_epi64_epi8(_mm512_set1_epi64((long long)0x8040201008040201), classes, 0);
    return _mm512_permutexvar_epi8((__m512i)(lanes * 0x0101010101010101 + 0x3830282018100800),
                                   classes);
}

/* Taking the even lanes and then the odd ones, three times over, turns rows into columns. */
FOR_AVX512 INLINE void sort_avx512(const char *text, __m512i_u rows[CLASS_COUNT])
{
    const __v8di even = {0, 2, 4, 6, 8, 10, 12, 14};
    __m512i turns[4][CLASS_COUNT];
#pragma GCC unroll 8
    for (size_t i = 0; i < CLASS_COUNT; i++)
        turns[0][i] = sort_block(text + i * SCAN_BLOCK);
#pragma GCC unroll 24
    for (size_t step = 0; step < (size_t)3 * CLASS_COUNT; step++) {
        size_t turn = step / CLASS_COUNT, i = step % CLASS_COUNT, pair = 2 * (i % 4);
        turns[turn + 1][i] = _mm512_permutex2var_epi64(
            turns[turn][pair], (__m512i)(even + (i >= 4)), turns[turn][pair + 1]);
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < CLASS_COUNT; i++)
        rows[i] = turns[3][i];
}

#define NAME scan_avx512
#define SORT sort_avx512
#define PREVIOUS(v, before) _mm512_alignr_epi64((__m512i)(v), (__m512i)(before), 7)
#define WIDTH 64
#define MASK(v) (v)
#define ATTRIBUTES FOR_AVX512
#define LANES(v) (__m512i)((Bytes){0} + (v))
#define EQUAL(a, b) _mm512_cmpeq_epi8_mask(LANES(a), LANES(b))
#define LESS(a, b) _mm512_cmplt_epi8_mask(LANES(a), LANES(b))
#define LOOK_UP(table, v) _mm512_shuffle_epi8(_mm512_broadcast_i32x4(LOAD_16(table)), LANES(v))
#include "classify.inc"

static const Scanner variants[] = {
    {VARIANT(avx512), SET_AVX512}, {VARIANT(avx2), SET_AVX2}, {VARIANT(sse2)}, {VARIANT(portable)}};

#elif defined(__aarch64__)
#include <arm_neon.h>

static uint32_t mask_neon(int8x16_t v)
{
    const uint8x16_t weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t bits = vandq_u8(vcltzq_s8(v), weights);
    return vaddv_u8(vget_low_u8(bits)) | (uint32_t)vaddv_u8(vget_high_u8(bits)) << 8;
}

#define NAME scan_neon
#define WIDTH 16
#define MASK(v) mask_neon((int8x16_t)(v))
#define ATTRIBUTES
#include "classify.inc"

static const Scanner variants[] = {{VARIANT(neon)}, {VARIANT(portable)}};

#else
static const Scanner variants[] = {{VARIANT(portable)}};
#endif

/* How many of the first variants this processor is not for. */
static size_t unsupported(void)
{
#if defined(__x86_64__)
    if (!CPU_HAS(AVX2, "avx2") || !CPU_HAS(BMI2, "bmi2"))
        return 2;
    /* Those before VBMI2 lower their clocks for AVX-512. */
    return !CPU_HAS(AVX512BW, "avx512bw") || !CPU_HAS(AVX512_VBMI2, "avx512vbmi2") ||
           !CPU_HAS(GFNI, "gfni");
#else
    return 0;
#endif
}

const Scanner *scan_variants(size_t *count)
{
    size_t skipped = unsupported();
    *count = COUNT(variants) - skipped;
    return variants + skipped;
}

const char *find_odd(Str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] == 0 || (text.ptr[i] & 0x80))
            return text.ptr + i;
    return NULL;
}

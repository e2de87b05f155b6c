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

/*
 * The bits from each of `starts` up to the next of `ends`. Subtracting a start borrows from the
 * next end, and sets the bits in between. Here the lowest bit is on the left:
 *
 *   text     ret; // done\n  x
 *   starts   .....1......  ...
 *   ends     ............1 ...
 *   result   .....1111111. ...
 *
 * `previous` is the result for the block before, whose last bit goes on here.
 */
static inline uint64_t runs(uint64_t starts, uint64_t ends, uint64_t previous)
{
    return ((ends - starts - (previous >> 63)) & ~ends) | starts;
}

/* Four bytes that differ in their low bits, and a table of them by those bits. */
typedef struct {
    signed char a, b, c, d;
    char table[16];
} Set;

#define SLOT(c) [(c) % 16] = (c)
#define SET(w, x, y, z) w, x, y, z, .table = {SLOT(w), SLOT(x), SLOT(y), SLOT(z)}

static const Set spaces = {SET(' ', '\t', '\r', '\n')};

/* Bitmaps of one block of a list of numbers. */
typedef struct {
    uint64_t digit, zero, one, comma, space;
} ListBlock;

/*
 * The commas up to the first byte that breaks the pattern of such a list, in a block that starts
 * after a comma. Each test shifts a bitmap by one, to ask what came before a byte:
 *
 *   text          " 12, 0, 089"
 *   first digit    .1...1..1..
 *   zero, digit    .........1.    a number that goes on after a first 0 is left to the parser
 *   result         ...1..1....
 */
static inline uint64_t sure_commas(ListBlock b, bool small)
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
    return b.comma & ((wrong & -wrong) - 1);
}

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define VARIANT(name) #name, scan_##name, scan_##name##_decimals, scan_##name##_landmarks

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
#define WIDTH 32
#define MASK(v) (uint32_t) _mm256_movemask_epi8((__m256i)(v))
#define ATTRIBUTES FOR_AVX2
#define LOOK_UP(table, v) \
    _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(LOAD_16(table)), (__m256i)(v))
#include "classify.inc"

#define NAME scan_avx512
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
    return !CPU_HAS(AVX512BW, "avx512bw") || !CPU_HAS(AVX512_VBMI2, "avx512vbmi2");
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

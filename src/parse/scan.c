#include "parse/scan.h"

#define TWO(c) [c] = 1, [(c) + 1] = 1
#define EIGHT(c) TWO(c), TWO((c) + 2), TWO((c) + 4), TWO((c) + 6)
#define LETTERS(c) EIGHT(c), EIGHT((c) + 8), EIGHT((c) + 16), TWO((c) + 24)

const bool scan_word_bytes[256] = {LETTERS('a'), LETTERS('A'), EIGHT('0'),
                                   TWO('8'),     ['_'] = 1,    ['$'] = 1};

/* A letter after one of these is the rest of a register, a modifier or a number, not a name. */
static bool continues_word(char c)
{
    return is_word(c) || c == '.' || c == '%' || c == ':';
}

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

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

#define NAME scan_sse2
#define WIDTH 16
#define MASK(v) (uint32_t) _mm_movemask_epi8((__m128i)(v))
#define ATTRIBUTES
#include "classify.inc"

#define NAME scan_avx2
#define WIDTH 32
#define MASK(v) (uint32_t) _mm256_movemask_epi8((__m256i)(v))
#define ATTRIBUTES SCAN_WIDE
#include "classify.inc"

static const ScanVariant variants[] = {
    {"avx2", scan_avx2}, {"sse2", scan_sse2}, {"portable", scan_portable}};
#define UNSUPPORTED (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2"))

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

static const ScanVariant variants[] = {{"neon", scan_neon}, {"portable", scan_portable}};
#define UNSUPPORTED 0

#else
static const ScanVariant variants[] = {{"portable", scan_portable}};
#define UNSUPPORTED 0
#endif

const ScanVariant *scan_variants(size_t *count)
{
    size_t skipped = UNSUPPORTED;
    *count = COUNT(variants) - skipped;
    return variants + skipped;
}

bool scan_is_wide(Scanner *scan)
{
    return scan == variants[0].scan;
}

const char *find_odd(Str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] == 0 || (text.ptr[i] & 0x80))
            return text.ptr + i;
    return NULL;
}

#include "parse/phrase.h"

enum { BYTES_AT_ONCE = 32 * SCAN_BLOCK };

INLINE Phrase make_phrase(const char *text, const Bitmaps *maps, size_t at)
{
    uint64_t stops = bits_at(maps->stop, at) | (uint64_t)1 << (PHRASE_SIZE - 1);
    uint64_t digits = (bits_at(maps->digit, at) | stops) & (stops ^ (stops - 1));
    return (Phrase){digits, (uint32_t)at,
                    phrase_hash(text + at, (unsigned)__builtin_ctzll(stops), digits)};
}

Phrase phrase_at(const char *text, const Bitmaps *maps, size_t at)
{
    return make_phrase(text, maps, at);
}

/*
 * Lists `base` plus the place of each bit. It writes a few whether there are that many or not, so
 * that no branch has to ask; at most LIST_SLACK too many.
 */
typedef void ListBits(uint64_t bits, size_t count, uint16_t base, uint16_t *list);

enum { LIST_SLACK = 8 };

INLINE void list_bits(uint64_t bits, size_t count, uint16_t base, uint16_t *list)
{
    const uint16_t *end = list + count;
    do {
#pragma GCC unroll 3
        for (size_t i = 0; i < 3; i++, bits &= bits - 1)
            *list++ = (uint16_t)(base + __builtin_ctzll(bits | (uint64_t)1 << (SCAN_BLOCK - 1)));
    } while (!LIKELY(list >= end));
}

/* The position after the last stop before `limit`; at least `from`. */
static size_t end_of_phrases(const Bitmaps *maps, size_t from, size_t limit)
{
    while (limit > from && !bit_is_set(maps->stop, limit - 1))
        limit -= limit % SCAN_BLOCK || maps->stop[limit / SCAN_BLOCK - 1] ? 1 : SCAN_BLOCK;
    return max_size(limit, from);
}

/* First the starts, and then the phrases, since then none has to wait for the one before. */
INLINE void find_phrases(const PhraseSearch *search, ListBits *list)
{
    const Bitmaps maps = *search->maps;
    const char *text = search->text;
    Phrase *phrase = search->phrases;
    const Phrase *full = phrase + search->room;
    size_t from = search->from, end = end_of_phrases(&maps, from, search->limit);
    for (size_t base = from - from % SCAN_BLOCK; base < end; base += BYTES_AT_ONCE) {
        uint16_t starts[BYTES_AT_ONCE + LIST_SLACK], *first = starts, *last = starts;
        size_t len = min_size(end - base, BYTES_AT_ONCE);
        const uint64_t *bits = maps.start + base / SCAN_BLOCK;
        for (size_t at = 0; at < len; at += SCAN_BLOCK, bits++) {
            size_t count = (unsigned)__builtin_popcountll(*bits);
            list(*bits, count, (uint16_t)at, last);
            last += count;
        }
        while (last > first && base + last[-1] >= end)
            last--;
        while (first < last && base + *first < from)
            first++;
        if (last - first > full - phrase)
            break;
        while (first < last)
            *phrase++ = make_phrase(text, &maps, base + *first++);
    }
    *phrase = NO_PHRASE;
}

static void find_phrases_baseline(const PhraseSearch *search)
{
    find_phrases(search, list_bits);
}

#if defined(__x86_64__)
#include <immintrin.h>

FOR_AVX2 static void find_phrases_avx2(const PhraseSearch *search)
{
    find_phrases(search, list_bits);
}

FOR_AVX512 INLINE void list_bits_avx512(uint64_t bits, size_t count, uint16_t base, uint16_t *list)
{
    typedef uint16_t List __attribute__((vector_size(2 * LIST_SLACK), aligned(2), may_alias));
    const __v8di places =
        (__v8di){0, 1, 2, 3, 4, 5, 6, 7} * 0x0808080808080808 + 0x0706050403020100;
    __m512i listed = _mm512_mask_compress_epi8((__m512i)places, bits, (__m512i)places);
    *(List *)list = (List)_mm_cvtepu8_epi16(_mm512_castsi512_si128(listed)) + base;
    if (!LIKELY(count <= LIST_SLACK))
        list_bits(bits, count, base, list);
}

FOR_AVX512 static void find_phrases_avx512(const PhraseSearch *search)
{
    find_phrases(search, list_bits_avx512);
}
#endif

void phrases_find(const Scanner *scan, const PhraseSearch *search)
{
    static void (*const finders[])(const PhraseSearch *) = {
        [SET_BASELINE] = find_phrases_baseline,
#if defined(__x86_64__)
        [SET_AVX2] = find_phrases_avx2,
        [SET_AVX512] = find_phrases_avx512,
#endif
    };
    finders[scan->set](search);
}

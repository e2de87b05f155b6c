#include "parse/phrase.h"

#include "base/map.h"

enum { BLOCKS_AT_ONCE = 32 };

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

INLINE uint32_t hash_of(const char *text, size_t len, uint64_t digits)
{
    return (uint32_t)((sum_of_letters(text, len) + digits) * GOLDEN >> (64 - PHRASE_HASH_BITS));
}

INLINE Phrase make_phrase(const char *text, const Bitmaps *maps, size_t at)
{
    uint64_t stops = bits_at(maps->stop, at) | (uint64_t)1 << (PHRASE_SIZE - 1);
    uint64_t digits = (bits_at(maps->digit, at) | stops) & (stops ^ (stops - 1));
    return (Phrase){digits, (uint32_t)at,
                    hash_of(text + at, (unsigned)__builtin_ctzll(stops), digits)};
}

Phrase phrase_at(const char *text, const Bitmaps *maps, size_t at)
{
    return make_phrase(text, maps, at);
}

static uint64_t bits_below(size_t count)
{
    return ((uint64_t)1 << count) - 1;
}

/* How far from `at` the next word starts that has nine bytes of a name; or else BITS_VALID. */
static size_t find_long_name(const Bitmaps *maps, size_t at)
{
    uint64_t name = bits_at(maps->name, at), two = name & name >> 1, four = two & two >> 2;
    uint64_t stops = bits_at(maps->stop, at), before_stop = ~stops & (stops - 1);
    uint64_t nine = four & four >> 4 & name >> 8 & bits_below(BITS_VALID - 8);
    return bits_first(nine & bits_at(maps->edge, at) & before_stop & ~(uint64_t)1);
}

bool phrase_abridge(const char *text, const Bitmaps *maps, size_t at, Abridged *abridged)
{
    size_t head = find_long_name(maps, at);
    if (head == BITS_VALID || is_digit(text[at + head]) || text[at + head] == '$')
        return false;
    size_t end = name_end(maps, at + head), tail = bits_first(bits_at(maps->stop, end));
    if (head + tail > PHRASE_TEXT_MAX)
        return false;
    memcpy(abridged->text, text + at, PHRASE_SIZE);
    memcpy(abridged->text + head, text + end, PHRASE_SIZE);
    uint64_t digits = (bits_at(maps->digit, at) & bits_below(head)) |
                      ((bits_at(maps->digit, end) & bits_below(tail)) | (uint64_t)1 << tail)
                          << head;
    abridged->phrase = (Phrase){digits | ABRIDGED, 0, hash_of(abridged->text, head + tail, digits)};
    abridged->place = (PhrasePlace){text + at, {text + at + head, end - at - head}};
    return true;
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
    for (size_t base = from - from % SCAN_BLOCK; base < end; base += BLOCKS_AT_ONCE * SCAN_BLOCK) {
        uint16_t starts[BLOCKS_AT_ONCE * SCAN_BLOCK + LIST_SLACK], *first = starts, *last = starts;
        size_t len = min_size(end - base, BLOCKS_AT_ONCE * SCAN_BLOCK);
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

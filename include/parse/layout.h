/*
 * A short cut in front of the templates and the grammar. A layout is a phrase that was accepted
 * before, in which the digits of names and numbers may vary:
 *
 *   add.s64 %rd85, %rd278, 128;      add.s64 %rd##, %rd###, ###;
 *
 * It takes in the braces that inline assembly puts around each instruction.
 *
 * Every word of a layout is at a fixed place. So a phrase is tested with one comparison of all its
 * bytes and one of each register's number, and with no branch that depends on its shape.
 */
#ifndef PARSE_LAYOUT_H
#define PARSE_LAYOUT_H

#include "parse/abridge.h"
#include "parse/template.h"

enum {
    LAYOUT_REGISTERS_MAX = 8,
    LAYOUT_REGISTERS_USUAL = 4, /* this many are tested, whether it has them or not */
    LAYOUT_NAMES_MAX = 3,
};

/* What is to be done for a phrase, besides testing its registers. As bits. */
typedef enum {
    LAYOUT_PLAIN = 0,
    LAYOUT_BRANCH = 1,      /* its one name is that of a block, and is used */
    LAYOUT_BLOCK = 2,       /* its one name is that of a block, and is declared */
    LAYOUT_NAMES = 4,       /* any other instruction with names or a note */
    LAYOUT_DECLARATION = 8, /* of variables, or of one range */
} LayoutKind;

/* All zeros is a test that every phrase passes, since steady range 0 has no limit. */
typedef struct {
    uint8_t offsets[LAYOUT_REGISTERS_MAX]; /* of the digits */
    uint8_t shifts[LAYOUT_REGISTERS_MAX];  /* each leaves just those, of eight big-endian bytes */
    uint8_t ranges[LAYOUT_REGISTERS_MAX];  /* their numbers among the steady ones */
} LayoutRegisters;

/* It is empty if it is the name that was cut out. */
typedef struct {
    uint8_t offset, len;
} LayoutWord;

/* Those before the first word. The closing ones come first. */
typedef struct {
    uint8_t closes, opens;
    uint8_t len; /* with the blanks after them */
} Braces;

/* It fills two cache lines. */
typedef struct {
    _Alignas(PHRASE_SIZE) uint8_t text[PHRASE_SIZE]; /* with 0 for each byte that may vary */
    uint64_t digits;                                 /* as a Phrase has them */
    LayoutRegisters registers;
    uint8_t register_count, name_count;
    uint8_t kind; /* a LayoutKind */
    Braces braces;
    uint16_t next; /* with the same hash; 0 is none */
    TemplateNote note;
    LayoutWord mnemonic;
    LayoutWord count; /* of the range that it declares; empty if there is none */
    LayoutWord names[LAYOUT_NAMES_MAX];
    uint16_t classes[LAYOUT_NAMES_MAX]; /* of the names */
} Layout;

typedef struct {
    Scope *scope;
    uint16_t *first; /* for each hash, the number of a layout; 0 is none */
    unsigned shift;  /* from a hash to its place in `first` */
    char *memory;    /* that `at` is in */
    Layout *at;      /* from 1 to `count`; the first fits no phrase */
    size_t count, cap;
} Layouts;

/* `large`: many are to be expected. When it is full, it starts again as a large one. */
void layouts_init(Layouts *table, Scope *scope, bool large);
void layouts_clear(Layouts *table);

/* A phrase that was accepted, and is not too long. */
typedef struct {
    Phrase phrase;
    PhrasePlace place;
    Braces braces;
    const char *text; /* less what was cut out */
} Example;

/* The variables of one declaration. */
typedef struct {
    const Type *type;
    Str names[LAYOUT_NAMES_MAX];
    size_t name_count;
    Str range_count; /* empty unless the one name is that of a range */
} Declared;

void layouts_add_instruction(Layouts *table, const Example *example, const Match *match);
void layouts_add_block(Layouts *table, const Example *example, Str label);
void layouts_add_declaration(Layouts *table, const Example *example, const Declared *declared);

/* Both read PHRASE_SIZE bytes of `text`. */
typedef bool TextTest(const Layout *layout, const char *text);
typedef bool RegisterTest(const Layout *layout, const char *text, const uint64_t *limits);

typedef uint8_t HalfPhrase __attribute__((vector_size(PHRASE_SIZE / 2), aligned(1), may_alias));

INLINE bool text_fits(const Layout *layout, const char *text)
{
    typedef uint64_t Words __attribute__((vector_size(PHRASE_SIZE / 2)));
    typedef uint64_t Pair __attribute__((vector_size(PHRASE_SIZE / 4)));
    const HalfPhrase *actual = (const HalfPhrase *)text, *wanted = (const HalfPhrase *)layout->text;
    Words wrong = (Words)((actual[0] ^ wanted[0]) & ~(HalfPhrase)(wanted[0] == 0)) |
                  (Words)((actual[1] ^ wanted[1]) & ~(HalfPhrase)(wanted[1] == 0));
    Pair folded = (Pair){wrong[0], wrong[1]} | (Pair){wrong[2], wrong[3]};
    return !(folded[0] | folded[1]);
}

/* NULL if the phrase, which is in `text`, has none. */
INLINE const Layout *layouts_find(const Layouts *table, const char *text, const Phrase *phrase,
                                  TextTest *fits)
{
    const Layout *layout = &table->at[table->first[phrase->hash >> table->shift]];
    while (!LIKELY(layout->digits == phrase->digits) || !LIKELY(fits(layout, text + phrase->at))) {
        if (!layout->next)
            return NULL;
        layout = &table->at[layout->next];
    }
    return layout;
}

INLINE bool register_fits(const LayoutRegisters *all, size_t i, const char *text,
                          const uint64_t *limits)
{
    return __builtin_bswap64(load_word(text + all->offsets[i])) >> all->shifts[i] <
           limits[all->ranges[i]];
}

INLINE bool registers_fit(const Layout *layout, const char *text, const uint64_t *limits)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < LAYOUT_REGISTERS_USUAL; i++)
        if (!LIKELY(register_fits(&layout->registers, i, text, limits)))
            return false;
    for (size_t i = LAYOUT_REGISTERS_USUAL; !LIKELY(i >= layout->register_count); i++)
        if (!register_fits(&layout->registers, i, text, limits))
            return false;
    return true;
}

#if defined(__x86_64__)
#include <immintrin.h>

FOR_AVX2 INLINE bool text_fits_avx2(const Layout *layout, const char *text)
{
    const HalfPhrase *actual = (const HalfPhrase *)text, *wanted = (const HalfPhrase *)layout->text;
    __m256i right = (__m256i)((actual[0] == wanted[0]) | (wanted[0] == 0)) &
                    (__m256i)((actual[1] == wanted[1]) | (wanted[1] == 0));
    return _mm256_movemask_epi8(right) == -1;
}

FOR_AVX512 INLINE bool text_fits_avx512(const Layout *layout, const char *text)
{
    __m512i wanted = _mm512_load_si512(layout->text);
    return !_mm512_mask_cmpneq_epi8_mask(_mm512_test_epi8_mask(wanted, wanted), wanted,
                                         _mm512_loadu_si512(text));
}

FOR_AVX512 INLINE __m512i widen(const uint8_t *bytes)
{
    return _mm512_cvtepu8_epi64(_mm_loadl_epi64((const __m128i *)bytes));
}

/* Each lane does what register_fits does. */
FOR_AVX512 INLINE bool registers_fit_avx512(const Layout *layout, const char *text,
                                            const uint64_t *limits)
{
    const LayoutRegisters *all = &layout->registers;
    const __m512i big_endian = _mm512_set1_epi64(0x0001020304050607), next = _mm512_set1_epi8(1),
                  own_byte = (__m512i)((__v8di){0, 1, 2, 3, 4, 5, 6, 7} * (__v8di)next);
    __m512i offsets = _mm512_set1_epi64((long long)load_word((const char *)all->offsets));
    __m512i places = _mm512_add_epi8(_mm512_shuffle_epi8(offsets, own_byte), big_endian);
    __m512i numbers = _mm512_srlv_epi64(_mm512_permutexvar_epi8(places, _mm512_loadu_si512(text)),
                                        widen(all->shifts));
    __m512i bounds = _mm512_permutex2var_epi64(_mm512_loadu_si512(limits), widen(all->ranges),
                                               _mm512_loadu_si512(limits + STEADY_MAX / 2));
    return !_mm512_cmpge_epu64_mask(numbers, bounds);
}
#endif

#endif

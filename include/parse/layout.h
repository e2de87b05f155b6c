/*
 * A short cut in front of the templates. A layout is a short statement with a known template, in
 * which the digits of the template's holes may vary:
 *
 *   add.s64 %rd85, %rd278, 128;      add.s64 %rd##, %rd###, ###;
 *
 * It starts where the statement before it ends, and so takes in blanks, short comments, and the
 * braces that inline assembly puts around each instruction.
 *
 * Every word of a layout is at a fixed place. So a statement is tested with one comparison of all
 * its bytes and one of each register's number, and with no branch that depends on its shape.
 */
#ifndef PARSE_LAYOUT_H
#define PARSE_LAYOUT_H

#include "parse/template.h"

enum {
    LAYOUT_SIZE = 64,
    LAYOUT_TEXT_MAX = BITS_VALID - 1,
    LAYOUT_REGISTERS_MAX = 8,
    LAYOUT_REGISTERS_USUAL = 4, /* this many are tested, whether it has them or not */
    LAYOUT_NAMES_MAX = 3,
};

/* All zeros is a test that every statement passes, since steady range 0 has no limit. */
typedef struct {
    uint8_t offset; /* of its digits */
    uint8_t shift;  /* leaves just those of eight big-endian bytes */
    uint8_t steady; /* the number of its range */
} LayoutRegister;

/* Any other name, which has to be looked up. */
typedef struct {
    uint8_t offset, len;
    uint16_t class;
} LayoutName;

typedef struct {
    size_t opens, closes;
} Braces;

typedef struct {
    uint8_t text[LAYOUT_SIZE];
    uint8_t fixed[LAYOUT_SIZE]; /* 0xff for each byte of `text` that may not vary */
    /* `registers` again, for vectors: where each byte of each number is, and each one's range. */
    uint8_t number_bytes[LAYOUT_SIZE];
    uint8_t ranges[LAYOUT_REGISTERS_MAX];
    uint64_t digits; /* see layout_digits */
    /*
     * With this many bare blocks open, its registers are all there is to check, and the
     * number of those blocks is all that changes. SIZE_MAX if there is always more to do.
     */
    size_t blocks_needed;
    ptrdiff_t blocks_added;
    uint16_t next; /* with the same hash; 0 is none */
    TemplateNote note;
    uint8_t register_count, name_count;
    LayoutRegister registers[LAYOUT_REGISTERS_MAX];
    LayoutName mnemonic, names[LAYOUT_NAMES_MAX];
} Layout;

typedef struct {
    Scope *scope;
    uint16_t *first; /* for each hash, the number of a layout; 0 is none */
    unsigned shift;  /* from a hash to its place in `first` */
    Layout *at;      /* from 1 to `count` */
    size_t count;
} Layouts;

/* `large`: many are to be expected. When it is full, it starts again as a large one. */
void layouts_init(Layouts *table, Scope *scope, bool large);
void layouts_clear(Layouts *table);

/*
 * Here and below, `statement` lacks its semicolon, and is at most LAYOUT_TEXT_MAX long; LAYOUT_SIZE
 * bytes of it are read. `digit_bits` is Bitmaps.digit from its start on.
 */
void layouts_add(Layouts *table, Str statement, uint64_t digit_bits, Braces braces,
                 const Match *match);

typedef uint64_t Halves __attribute__((vector_size(LAYOUT_SIZE / 4)));
typedef uint64_t Quarters __attribute__((vector_size(LAYOUT_SIZE / 2), aligned(1), may_alias));

/* A bit for each digit, and one for the end. */
INLINE uint64_t layout_digits(Str statement, uint64_t digit_bits)
{
    uint64_t end = (uint64_t)1 << statement.len;
    return (digit_bits & (end - 1)) | end;
}

/*
 * Of the places of the digits, and of the letters in the first half. Letters have bit 6 set and
 * digits do not, which gives a mask for each byte:
 *
 *   text              %   r   7
 *   text & 0x40      00  40  00
 *   minus that >> 6  00  3f  00
 */
INLINE uint64_t layout_hash(Str statement, uint64_t digits)
{
    static const char sixth_bits[2 * LAYOUT_SIZE] =
        "@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@";
    const Quarters text = *(const Quarters *)statement.ptr;
    Quarters letter = text & *(const Quarters *)(sixth_bits + LAYOUT_SIZE - statement.len);
    Quarters letters = text & (letter - (letter >> 6));
    Halves sum = (Halves){letters[0], letters[1]} + (Halves){letters[2], letters[3]};
    return (sum[0] + 5 * sum[1] + digits * GOLDEN) * GOLDEN;
}

INLINE bool layout_text_fits(const Layout *layout, const char *text)
{
    const Quarters *actual = (const Quarters *)text, *wanted = (const Quarters *)layout->text,
                   *fixed = (const Quarters *)layout->fixed;
    Quarters wrong = ((actual[0] ^ wanted[0]) & fixed[0]) | ((actual[1] ^ wanted[1]) & fixed[1]);
    Halves folded = (Halves){wrong[0], wrong[1]} | (Halves){wrong[2], wrong[3]};
    return !(folded[0] | folded[1]);
}

/* NULL if the statement has none. */
INLINE const Layout *layouts_find(const Layouts *table, Str statement, uint64_t digit_bits)
{
    uint64_t digits = layout_digits(statement, digit_bits);
    size_t number = table->first[layout_hash(statement, digits) >> table->shift];
    while (LIKELY(number)) {
        const Layout *layout = &table->at[number];
        if (LIKELY(layout->digits == digits) && LIKELY(layout_text_fits(layout, statement.ptr)))
            return layout;
        number = layout->next;
    }
    return NULL;
}

INLINE bool register_fits(const LayoutRegister *reg, const char *text, const uint64_t *limits)
{
    return __builtin_bswap64(load_word(text + reg->offset)) >> reg->shift < limits[reg->steady];
}

static inline bool registers_fit(const Layout *layout, const char *text, const uint64_t *limits)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < LAYOUT_REGISTERS_USUAL; i++)
        if (!LIKELY(register_fits(&layout->registers[i], text, limits)))
            return false;
    for (size_t i = LAYOUT_REGISTERS_USUAL; !LIKELY(i >= layout->register_count); i++)
        if (!register_fits(&layout->registers[i], text, limits))
            return false;
    return true;
}

#if defined(__x86_64__)
#include <immintrin.h>

/* The same, for all at once. The last byte of `text` becomes the zero for the high bytes. */
FOR_AVX512 static inline bool registers_fit_avx512(const Layout *layout, const char *text,
                                                   const uint64_t *limits)
{
    __m512i numbers = _mm512_permutexvar_epi8(_mm512_loadu_si512(layout->number_bytes),
                                              _mm512_maskz_loadu_epi8(UINT64_MAX >> 1, text));
    __m512i ranges = _mm512_cvtepu8_epi64(_mm_loadl_epi64((const __m128i *)layout->ranges));
    __m512i bounds = _mm512_permutex2var_epi64(_mm512_loadu_si512(limits), ranges,
                                               _mm512_loadu_si512(limits + STEADY_MAX / 2));
    return !_mm512_cmpge_epu64_mask(numbers, bounds);
}
#endif

#endif

/*
 * A short cut in front of the statement cache, for statements whose only names are registers of
 * ranges. A layout is such a statement with the digits that may vary left open:
 *
 *   add.s64 %rd85, %rd278, 128;      add.s64 %rd##, %rd###, ###;
 *
 * Every word of a layout is at a fixed place. So a statement is tested with one comparison of all
 * its bytes and one of each register's number, and with no branch that depends on its shape.
 */
#ifndef PARSE_LAYOUT_H
#define PARSE_LAYOUT_H

#include "names/locals.h"
#include "parse/scan.h"

enum {
    LAYOUT_SIZE = 64,
    LAYOUT_TEXT_MIN = 16,
    LAYOUT_TEXT_MAX = BITS_VALID,
    LAYOUT_REGISTERS_MAX = 8,
    LAYOUT_REGISTERS_USUAL = 4, /* this many are always tested; see LayoutRegister */
};

/* All zeros is a test that every statement passes, since slot 0 has no limit. */
typedef struct {
    uint8_t offset; /* of its digits */
    uint8_t shift;  /* leaves just those of eight big-endian bytes */
    uint8_t slot;   /* in Locals.ranges */
} LayoutRegister;

typedef struct {
    uint64_t digits; /* Bitmaps.digit for the statement, and a 1 after that */
    uint16_t next;   /* with the same hash; 0 is none */
    uint8_t register_count;
    LayoutRegister registers[LAYOUT_REGISTERS_MAX];
    uint8_t text[LAYOUT_SIZE];
    uint8_t fixed[LAYOUT_SIZE]; /* 0xff for each byte of `text` that may not vary */
} Layout;

typedef struct {
    Scope *scope;
    uint16_t *first; /* for each hash, a number in `layouts`; 0 is none */
    unsigned shift;  /* from a hash to its place in `first` */
    VEC(Layout) layouts;
} Layouts;

void layouts_init(Layouts *table, Scope *scope, bool large);
/* Starts a layout in which nothing may vary. `digits` is from layout_digits. */
void layout_begin(Layout *layout, Str statement, uint64_t digits);
/* Lets the decimal digits among `len` bytes at `offset` vary. */
void layout_open_digits(Layout *layout, size_t offset, size_t len);
/* The same for the number of a register. Returns false if the layout has too many. */
bool layout_open_register(Layout *layout, size_t offset, size_t len, size_t slot);
/* Whether there is room for the layout of a statement with this hash. */
bool layouts_have_room(const Layouts *table, uint64_t hash);
void layouts_add(Layouts *table, uint64_t hash, const Layout *layout);


typedef uint64_t Halves __attribute__((vector_size(LAYOUT_SIZE / 4)));
typedef uint64_t Quarters __attribute__((vector_size(LAYOUT_SIZE / 2), aligned(1), may_alias));

/* All that follows is only for statements of such a length, not counting the semicolon. */
INLINE bool layout_takes(size_t len)
{
    return len - LAYOUT_TEXT_MIN <= LAYOUT_TEXT_MAX - LAYOUT_TEXT_MIN;
}

INLINE uint64_t layout_digits(const uint64_t *digit_map, size_t at, size_t len)
{
    uint64_t end = (uint64_t)1 << len;
    return (bits_at(digit_map, at) & (end - 1)) | end;
}

/*
 * The letters among eight bytes. Letters have bit 6 set and digits do not, which gives a mask:
 *
 *   text              %   r   7
 *   text & 0x40      00  40  00
 *   minus that >> 6  00  3f  00
 */
INLINE uint64_t letters_at(const char *text)
{
    uint64_t bytes = load_word(text), letter = bytes & 0x4040404040404040;
    return bytes & (letter - (letter >> 6));
}

INLINE uint64_t layout_hash(const char *text, size_t len, uint64_t digits)
{
    uint64_t letters = letters_at(text) + 3 * letters_at(text + 8) + letters_at(text + len / 2);
    return letters * GOLDEN + digits * (GOLDEN * GOLDEN);
}

INLINE bool layout_text_fits(const Layout *layout, const char *text)
{
    const Quarters *actual = (const Quarters *)text, *wanted = (const Quarters *)layout->text,
                   *fixed = (const Quarters *)layout->fixed;
    Quarters wrong = ((actual[0] ^ wanted[0]) & fixed[0]) | ((actual[1] ^ wanted[1]) & fixed[1]);
    Halves folded = (Halves){wrong[0], wrong[1]} | (Halves){wrong[2], wrong[3]};
    return !(folded[0] | folded[1]);
}

/* NULL if the statement has none. LAYOUT_SIZE bytes of `text` are read. */
INLINE const Layout *layouts_find(const Layouts *table, uint64_t hash, const char *text,
                                  uint64_t digits)
{
    for (size_t number = table->first[hash >> table->shift]; LIKELY(number);) {
        const Layout *layout = &table->layouts.at[number];
        if (LIKELY(layout->digits == digits) && LIKELY(layout_text_fits(layout, text)))
            return layout;
        number = layout->next;
    }
    return NULL;
}

INLINE bool register_is_declared(const LayoutRegister *reg, const char *text,
                                 const RangeSlot *ranges)
{
    uint64_t digits = __builtin_bswap64(load_word(text + reg->offset)) >> reg->shift;
    return digits < ranges[reg->slot].steady_limit;
}

INLINE bool layout_registers_fit(const Layout *layout, const char *text, const RangeSlot *ranges)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < LAYOUT_REGISTERS_USUAL; i++)
        if (!LIKELY(register_is_declared(&layout->registers[i], text, ranges)))
            return false;
    for (size_t i = LAYOUT_REGISTERS_USUAL; !LIKELY(i >= layout->register_count); i++)
        if (!register_is_declared(&layout->registers[i], text, ranges))
            return false;
    return true;
}

#endif

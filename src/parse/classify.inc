/*
 * The scanner, included once for each instruction set. The includer defines NAME, ATTRIBUTES, WIDTH
 * (the bytes in a vector) and MASK(v) (a bit for each lane of a comparison that holds). It may
 * define:
 *
 *   EQUAL, LESS          if comparisons give bits rather than vectors
 *   LOOK_UP(table, v)    for each lane the one of 16 bytes that its low bits choose, or 0 if it is
 * negative PREVIOUS(v, before)  the last 64-bit lane of `before`, and then all but the last of `v`
 *   SORT(text, classes)  in place of the function `sort` below
 *
 * A vector of Words holds the bitmaps of as many blocks as it has 64-bit lanes.
 */
#define Bytes JOIN(NAME, _Bytes)
#define Unsigned JOIN(NAME, _Unsigned)
#define Words JOIN(NAME, _Words)
typedef signed char Bytes __attribute__((vector_size(WIDTH)));
typedef unsigned char Unsigned __attribute__((vector_size(WIDTH)));
typedef uint64_t Words __attribute__((vector_size(WIDTH), aligned(8), may_alias));

#define LANE_COUNT (WIDTH / 8)

#ifndef PREVIOUS
#define PREVIOUS(v, before) \
    (Words)                 \
    {                       \
        (before)[1], (v)[0] \
    }
#endif

#define BITS(v) (uint64_t) MASK(v)

#ifndef EQUAL
#define EQUAL(a, b) ((a) == (b))
#define LESS(a, b) ((a) < (b))
#endif

#ifdef LOOK_UP
#define AMONG(v, set) EQUAL(v, (Bytes)LOOK_UP((set).table, v))
#else
#define AMONG(v, set) \
    (EQUAL(v, (set).a) | EQUAL(v, (set).b) | EQUAL(v, (set).c) | EQUAL(v, (set).d))
#endif

/* The sum takes `low` round to the least of all values. */
#define WITHIN(v, low, high) \
    LESS((Bytes)((Unsigned)(v) + (unsigned char)(128 - (low))), (signed char)((high) - (low) + 129))

ATTRIBUTES static size_t JOIN(NAME, _decimals)(const char *text, size_t len, bool small,
                                               uint64_t *count)
{
    size_t done = 0;
    while (done + SCAN_BLOCK <= len) {
        ListBlock block = {0};
#pragma GCC unroll 4
        for (unsigned i = 0; i < SCAN_BLOCK; i += WIDTH) {
            Bytes c;
            memcpy(&c, text + done + i, WIDTH);
            block.digit |= BITS(WITHIN(c, '0', '9')) << i;
            block.zero |= BITS(EQUAL(c, '0')) << i;
            block.one |= BITS(EQUAL(c, '1')) << i;
            block.comma |= BITS(EQUAL(c, ',')) << i;
            block.space |= BITS(AMONG(c, spaces)) << i;
        }
        /* Where the next block starts does not wait for the faults, which are guessed to be none.
         */
        uint64_t faults = list_faults(block, small);
        if (!LIKELY(!faults && block.comma))
            return done + pass_commas(block.comma & ((faults & -faults) - 1), count);
        done += pass_commas(block.comma, count);
    }
    return done;
}

#ifdef SORT
#define GROUPS_AT_ONCE 1
#else
#define SORT JOIN(NAME, _sort)
/* It stores narrow pieces, and a wide load of them would have to wait if it came too soon. */
#define GROUPS_AT_ONCE 16

/* Makes the bitmaps of each ByteClass, for LANE_COUNT blocks. */
ATTRIBUTES INLINE void SORT(const char *text, Words classes[CLASS_COUNT])
{
    for (unsigned at = 0; at < LANE_COUNT * SCAN_BLOCK; at += WIDTH) {
        Bytes c, second;
        memcpy(&c, text + at, WIDTH);
        memcpy(&second, text + at + 1, WIDTH);
        const uint64_t bits[CLASS_COUNT] = {
            [CLASS_SPACE] = BITS(AMONG(c, spaces)),
            [CLASS_ENDS_COMMENT] = BITS(EQUAL(c, '\n') | LESS(c, 1)),
            [CLASS_SEMICOLON] = BITS(EQUAL(c, ';')),
            [CLASS_COLON] = BITS(EQUAL(c, ':')),
            [CLASS_LETTER] = BITS(WITHIN(c | 32, 'a', 'z') | EQUAL(c, '_') | EQUAL(c, '$')),
            [CLASS_DIGIT] = BITS(WITHIN(c, '0', '9')),
            [CLASS_SIGN_OR_ZERO] = BITS(AMONG(c, signs_and_zero)),
            [CLASS_SLASHES] = BITS(EQUAL(c, '/') & EQUAL(second, '/')),
        };
#pragma GCC unroll 8
        for (size_t i = 0; i < CLASS_COUNT; i++)
            memcpy((char *)&classes[i] + at / 8, &bits[i], WIDTH / 8);
    }
}
#endif

/* `a` + `b` + `*carry`, each vector being one long number. The carry is 0 or 1, and is updated. */
ATTRIBUTES INLINE Words JOIN(NAME, _add)(Words a, Words b, uint64_t *carry)
{
    Words sum = a + b, overflows = (a & b) | ((a | b) & ~sum), places;
    for (unsigned i = 0; i < LANE_COUNT; i++)
        places[i] = 8 * i;
    uint64_t carried =
        carries(BITS(LESS((Bytes)overflows, 0)), BITS(EQUAL((Bytes)sum, -1)), WIDTH, carry);
    return sum + ((((Words){0} + carried) >> places) & 1);
}

/* Where the byte before is in `bits`, which follow `before`. */
#define AFTER(bits, before) ((bits) << 1 | (Words)PREVIOUS(bits, before) >> 63)
#define PUT(map, bits) (*(Words *)&out.map[block] = (bits))

ATTRIBUTES static void NAME(const char *text, size_t first, size_t end, Bitmaps *maps)
{
    const Bitmaps out = *maps;
    Words sorted[GROUPS_AT_ONCE][CLASS_COUNT];
    Carry carry = carry_into(text, first, maps);
    Words odd = {0}, last_word = odd + carry.word, last_colon = odd + carry.colon,
          last_stop = odd + carry.stop;
    for (size_t block = first; block < end; block += LANE_COUNT) {
        size_t group = (block - first) / LANE_COUNT % GROUPS_AT_ONCE;
        for (size_t i = 0; !group && i < GROUPS_AT_ONCE && block + i * LANE_COUNT < end; i++)
            SORT(text + (block + i * LANE_COUNT) * SCAN_BLOCK, (void *)sorted[i]);
        const Words *is = sorted[group];
        /* The carry of a sum runs through a comment from its start, and ends at the byte after it.
         */
        Words goes_on = ~is[CLASS_ENDS_COMMENT];
        Words comment =
            (~JOIN(NAME, _add)(goes_on, is[CLASS_SLASHES], &carry.in_comment) & goes_on) |
            is[CLASS_SLASHES];
        Words blank = is[CLASS_SPACE] | comment, colon = is[CLASS_COLON] & ~comment;
        Words stop =
            (is[CLASS_SEMICOLON] & ~comment) | (is[CLASS_SPACE] & AFTER(colon, last_colon));
        Words name = is[CLASS_LETTER] | is[CLASS_DIGIT], word = name | is[CLASS_SIGN_OR_ZERO];
        Words edge = word ^ AFTER(word, last_word);
        PUT(newline, is[CLASS_ENDS_COMMENT] & is[CLASS_SPACE]);
        PUT(comment, comment);
        PUT(blank, blank);
        PUT(stop, stop);
        /* Likewise through the blanks after a stop. */
        PUT(start, JOIN(NAME, _add)(blank, AFTER(stop, last_stop), &carry.after_stop) & ~blank);
        PUT(edge, edge);
        PUT(name, name);
        PUT(digit, is[CLASS_DIGIT] & ~(is[CLASS_SIGN_OR_ZERO] & edge));
        odd |= is[CLASS_ENDS_COMMENT] & ~is[CLASS_SPACE];
        last_word = word;
        last_colon = colon;
        last_stop = stop;
    }
    for (unsigned i = 0; i < LANE_COUNT; i++)
        maps->odd |= odd[i] != 0;
    count_lines(maps, first, end);
}

#undef PREVIOUS
#undef SORT
#undef GROUPS_AT_ONCE
#undef NAME
#undef ATTRIBUTES
#undef WIDTH
#undef MASK
#undef EQUAL
#undef LESS
#undef LOOK_UP
#undef AMONG

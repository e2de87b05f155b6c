/*
 * The scanner, included once for each instruction set. The includer defines NAME, ATTRIBUTES, WIDTH
 * (the bytes in a vector) and MASK(v) (a bit for each lane of a comparison that holds). It may
 * define EQUAL and LESS, if comparisons give bits rather than vectors, and LOOK_UP(table, v): for
 * each lane the one of 16 bytes that its low bits choose, or 0 if it is negative.
 */
#define Bytes JOIN(NAME, _Bytes)
#define Unsigned JOIN(NAME, _Unsigned)
typedef signed char Bytes __attribute__((vector_size(WIDTH)));
typedef unsigned char Unsigned __attribute__((vector_size(WIDTH)));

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
        uint64_t commas = sure_commas(block, small);
        if (!commas)
            break;
        *count += (unsigned)__builtin_popcountll(commas);
        done += SCAN_BLOCK - (unsigned)__builtin_clzll(commas);
    }
    return done;
}

ATTRIBUTES static uint64_t JOIN(NAME, _landmarks)(const char *text, size_t block,
                                                  const Bitmaps *maps)
{
    uint64_t letter = 0, sign = 0, mark = 0;
#pragma GCC unroll 4
    for (unsigned i = 0; i < SCAN_BLOCK; i += WIDTH) {
        Bytes c;
        memcpy(&c, text + block * SCAN_BLOCK + i, WIDTH);
        letter |= BITS(WITHIN(c | 32, 'a', 'z')) << i;
        sign |= BITS(EQUAL(c, '_') | EQUAL(c, '$') | EQUAL(c, '.')) << i;
        mark |= BITS(EQUAL(c, '{') | EQUAL(c, '}') | EQUAL(c, ':') | EQUAL(c, '"') | EQUAL(c, '/') |
                     LESS(c, 1))
                << i;
    }
    /* The carry of the sum runs through the blanks after a semicolon, and stops at the next byte.
     */
    uint64_t blank = maps->blank[block], first = (blank + (maps->semicolon[block] << 1)) & ~blank;
    return ((((letter & ~first) | sign) & maps->edge[block]) | mark) & ~maps->comment[block];
}

/* One block's comments, given those of the block before. */
ATTRIBUTES static inline uint64_t JOIN(NAME, _comments)(const char *text, uint64_t newline,
                                                        uint64_t previous, bool *any_odd)
{
    uint64_t start = 0, odd = 0;
#pragma GCC unroll 4
    for (unsigned i = 0; i < SCAN_BLOCK; i += WIDTH) {
        Bytes c, second;
        memcpy(&c, text + i, WIDTH);
        memcpy(&second, text + i + 1, WIDTH);
        start |= BITS(EQUAL(c, '/') & EQUAL(second, '/')) << i;
        odd |= BITS(LESS(c, 1)) << i;
    }
    if (__builtin_expect(odd != 0, 0))
        *any_odd = true;
    return runs(start, newline | odd, previous);
}

ATTRIBUTES static void NAME(const char *text, size_t first, size_t end, Bitmaps *maps)
{
    const Bitmaps out = *maps;
    uint32_t lines = out.lines[first];
    uint64_t comment = first ? out.comment[first - 1] : 0;
    uint64_t in_word = first && is_in_edged_word(text[first * SCAN_BLOCK - 1]);
    for (size_t block = first; block < end; block++) {
        uint64_t space = 0, newline = 0, semicolon = 0, word = 0, slash_or_odd = 0;
        uint64_t name = 0, digit = 0, zero = 0;
#pragma GCC unroll 4
        for (unsigned i = 0; i < SCAN_BLOCK; i += WIDTH) {
            Bytes c;
            memcpy(&c, text + block * SCAN_BLOCK + i, WIDTH);
            space |= BITS(AMONG(c, spaces)) << i;
            newline |= BITS(EQUAL(c, '\n')) << i;
            semicolon |= BITS(EQUAL(c, ';')) << i;
            name |= BITS(WITHIN(c | 32, 'a', 'z') | EQUAL(c, '_') | EQUAL(c, '$')) << i;
            word |= BITS(EQUAL(c, '%') | EQUAL(c, '.')) << i;
            digit |= BITS(WITHIN(c, '0', '9')) << i;
            zero |= BITS(EQUAL(c, '0')) << i;
            slash_or_odd |= BITS(EQUAL(c, '/') | LESS(c, 1)) << i;
        }
        /* Most blocks have no comment. */
        if (slash_or_odd | comment >> 63)
            comment =
                JOIN(NAME, _comments)(text + block * SCAN_BLOCK, newline, comment, &maps->odd);
        else
            comment = 0;
        out.space[block] = space;
        out.newline[block] = newline;
        out.comment[block] = comment;
        out.blank[block] = space | comment;
        out.semicolon[block] = semicolon & ~comment;
        name |= digit;
        word |= name;
        uint64_t edge = word ^ (word << 1 | in_word);
        out.edge[block] = edge;
        out.name[block] = name;
        out.digit[block] = digit & ~(zero & edge);
        in_word = word >> 63;
        out.lines[block + 1] = lines += (uint32_t)__builtin_popcountll(newline);
    }
}

#undef NAME
#undef ATTRIBUTES
#undef WIDTH
#undef MASK
#undef EQUAL
#undef LESS
#undef LOOK_UP
#undef AMONG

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

/* With LOOK_UP, it may hold for a NUL too. */
#ifdef LOOK_UP
#define AMONG(v, set) EQUAL(v, (Bytes)LOOK_UP((set).table, v))
#else
#define AMONG(v, set) \
    (EQUAL(v, (set).a) | EQUAL(v, (set).b) | EQUAL(v, (set).c) | EQUAL(v, (set).d))
#endif

/* The sum takes `low` round to the least of all values. */
#define WITHIN(v, low, high) \
    LESS((Bytes)((Unsigned)(v) + (unsigned char)(128 - (low))), (signed char)((high) - (low) + 129))

ATTRIBUTES static void JOIN(NAME, _names)(const char *text, size_t first, size_t end, Bitmaps out)
{
    uint64_t in_word = first && continues_word(text[first * SCAN_BLOCK - 1]);
    for (size_t block = first; block < end; block++) {
        uint64_t word = 0, name = 0, counter = 0;
#pragma GCC unroll 4
        for (unsigned i = 0; i < SCAN_BLOCK; i += WIDTH) {
            Bytes c, third;
            memcpy(&c, text + block * SCAN_BLOCK + i, WIDTH);
            memcpy(&third, text + block * SCAN_BLOCK + i + 2, WIDTH);
            name |= BITS(WITHIN(c | 32, 'a', 'z') | EQUAL(c, '_') | EQUAL(c, '$')) << i;
            word |= BITS(WITHIN(c, '0', ':') | EQUAL(c, '.') | EQUAL(c, '%')) << i;
            counter |= BITS(EQUAL(c, '%') & EQUAL(third, 'm')) << i; /* %pm0 */
        }
        word |= name;
        out.stop[block] |= (counter | (name & ~(word << 1 | in_word))) & ~out.comment[block];
        in_word = word >> 63;
    }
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
    uint64_t comment = first ? out.comment[first - 1] : 0,
             guard = first ? out.lead[first - 1] & ~(out.space[first - 1] | comment) : 0;
    for (size_t block = first; block < end; block++) {
        uint64_t space = 0, newline = 0, stop_or_space = 0, start = 0;
#pragma GCC unroll 4
        for (unsigned i = 0; i < SCAN_BLOCK; i += WIDTH) {
            Bytes c, fourth;
            memcpy(&c, text + block * SCAN_BLOCK + i, WIDTH);
            memcpy(&fourth, text + block * SCAN_BLOCK + i + 3, WIDTH);
            space |= BITS(AMONG(c, spaces)) << i;
            newline |= BITS(EQUAL(c, '\n')) << i;
            /* From { round to the blank; then %tid, but not %r1, %rd1 or %fd1. */
            stop_or_space |= BITS(WITHIN(c, '{', 256 + ' ') | AMONG(c, marks) |
                                  (EQUAL(c, '%') & LESS('^', fourth)))
                             << i;
            start |= BITS(AMONG(c, starts) | LESS(c, 1)) << i;
        }
        /* A start that is a stop is a slash or an odd byte, and most blocks have neither. */
        comment =
            (start & stop_or_space) | comment >> 63
                ? JOIN(NAME, _comments)(text + block * SCAN_BLOCK, newline, comment, &maps->odd)
                : 0;
        guard = runs(start & ~stop_or_space, stop_or_space, guard);
        out.space[block] = space;
        out.newline[block] = newline;
        out.comment[block] = comment;
        out.stop[block] = stop_or_space & ~(space | comment);
        out.lead[block] = space | comment | guard;
        out.lines[block + 1] = lines += (uint32_t)__builtin_popcountll(newline);
    }
    if (out.names)
        JOIN(NAME, _names)(text, first, end, out);
}

#undef NAME
#undef ATTRIBUTES
#undef WIDTH
#undef MASK
#undef EQUAL
#undef LESS
#undef LOOK_UP
#undef AMONG

/*
 * The scanner, included once for each instruction set. The includer defines NAME, WIDTH (bytes in
 * a vector), MASK(v) (a bit for each lane of v that is negative) and ATTRIBUTES.
 */
#define VECTOR(type) type __attribute__((vector_size(WIDTH)))

ATTRIBUTES static void JOIN(NAME, _names)(const char *text, size_t first, size_t end,
                                          uint64_t *stop)
{
    uint64_t in_word = first && continues_word(text[first * SCAN_BLOCK - 1]);
    for (size_t block = first; block < end; block++) {
        uint64_t word = 0, name = 0, counter = 0;
#pragma GCC unroll 4
        for (unsigned i = 0; i < SCAN_BLOCK; i += WIDTH) {
            VECTOR(signed char) c, third;
            memcpy(&c, text + block * SCAN_BLOCK + i, WIDTH);
            memcpy(&third, text + block * SCAN_BLOCK + i + 2, WIDTH);
            VECTOR(signed char)
            letter = (((c | 32) >= 'a') & ((c | 32) <= 'z')) | (c == '_') | (c == '$');
            name |= (uint64_t)MASK(letter) << i;
            word |= (uint64_t)MASK(letter | ((c >= '0') & (c <= ':')) | (c == '.') | (c == '%'))
                    << i;
            counter |= (uint64_t)MASK((c == '%') & (third == 'm')) << i; /* %pm0 */
        }
        stop[block] |= counter | (name & ~(word << 1 | in_word));
        in_word = word >> 63;
    }
}

ATTRIBUTES static void NAME(const char *text, size_t first, size_t end, Bitmaps *maps)
{
    const Bitmaps out = *maps;
    uint32_t lines = out.lines[first];
    uint64_t in_guard = first && (out.lead[first - 1] & ~out.space[first - 1]) >> 63;
    VECTOR(signed char) odd = {0};
    for (size_t block = first; block < end; block++) {
        uint64_t space = 0, newline = 0, stop = 0, at = 0;
#pragma GCC unroll 4
        for (unsigned i = 0; i < SCAN_BLOCK; i += WIDTH) {
            VECTOR(signed char) c, fourth;
            memcpy(&c, text + block * SCAN_BLOCK + i, WIDTH);
            memcpy(&fourth, text + block * SCAN_BLOCK + i + 3, WIDTH);
            /* Adding 5 takes { | } ~ and DEL round to negative, below the controls. */
            VECTOR(signed char)
            outside = (VECTOR(signed char))((VECTOR(unsigned char))c + 5) < ' ' + 5;
            /* %tid, but not %r1, %rd1 or %fd1. */
            VECTOR(signed char) special = (c == '%') & (fourth >= '_'), lf = c == '\n';
            odd |= c < 1;
            newline |= (uint64_t)MASK(lf) << i;
            at |= (uint64_t)MASK((c == '@') | (c == '$')) << i;
            space |= (uint64_t)MASK(lf | (c == ' ') | (c == '\t') | (c == '\r')) << i;
            stop |= (uint64_t)MASK(outside | special | (c == ';') | (c == '/') | ((c | 1) == '#'))
                    << i;
        }
        /* The carry of this sum runs from each @ or $ to the next space. */
        uint64_t guard = (~space + (at | (in_guard & ~space))) ^ ~space;
        out.lead[block] = space | guard | at;
        out.space[block] = space;
        out.newline[block] = newline;
        out.stop[block] = stop & ~space;
        out.lines[block + 1] = lines += (uint32_t)__builtin_popcountll(newline);
        in_guard = ((guard | at) & ~space) >> 63;
    }
    maps->odd |= MASK(odd) != 0;
    if (out.names)
        JOIN(NAME, _names)(text, first, end, out.stop);
}

#undef NAME
#undef WIDTH
#undef MASK
#undef ATTRIBUTES
#undef VECTOR

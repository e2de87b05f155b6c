/*
 * The scanner, included once for each instruction set. The includer defines NAME, WIDTH (bytes in
 * a vector), MASK(v) (a bit for each lane of v that is negative) and ATTRIBUTES.
 */
ATTRIBUTES static void NAME(const char *text, size_t first, size_t end, Bitmaps *maps)
{
    typedef signed char Vector __attribute__((vector_size(WIDTH)));
    typedef unsigned char Unsigned __attribute__((vector_size(WIDTH)));
    const Bitmaps out = *maps;
    uint32_t lines = out.lines[first];
    uint64_t in_word = first && continues_word(text[first * SCAN_BLOCK - 1]);
    Vector odd = {0};
    for (size_t block = first; block < end; block++) {
        uint64_t space = 0, newline = 0, stop = 0, word = 0, name = 0;
#pragma GCC unroll 4
        for (unsigned i = 0; i < SCAN_BLOCK; i += WIDTH) {
            const char *at = text + block * SCAN_BLOCK + i;
            Vector c, third, fourth;
            memcpy(&c, at, WIDTH);
            memcpy(&third, at + 2, WIDTH);
            memcpy(&fourth, at + 3, WIDTH);
            Vector lf = c == '\n', control_space = lf | (c == '\t') | (c == '\r');
            /* Adding 5 takes { | } ~ and DEL round to negative, where non-ASCII bytes are too. */
            Vector outside = (((Vector)((Unsigned)c + 5) | c) | (c < ' ')) & ~control_space;
            /* %tid and %pm0, but not %r1, %rd1 or %fd1. */
            Vector special = (c == '%') & ((fourth >= '_') | (third == 'm'));
            Vector marks = (c == ';') | (c == '/') | ((c | 1) == '#') | (c == '\\');
            odd |= c | (c == 0);
            newline |= (uint64_t)MASK(lf) << i;
            space |= (uint64_t)MASK(control_space | (c == ' ')) << i;
            stop |= (uint64_t)MASK(outside | special | marks) << i;
            if (out.names) {
                Vector letter = (((c | 32) >= 'a') & ((c | 32) <= 'z')) | (c == '_') | (c == '$');
                name |= (uint64_t)MASK(letter) << i;
                word |= (uint64_t)MASK(letter | ((c >= '0') & (c <= ':')) | (c == '.') | (c == '%'))
                        << i;
            }
        }
        out.space[block] = space;
        out.newline[block] = newline;
        out.stop[block] = stop | (name & ~(word << 1 | in_word));
        out.lines[block + 1] = lines += (uint32_t)__builtin_popcountll(newline);
        in_word = word >> 63;
    }
    maps->odd |= MASK(odd) != 0;
}

#undef NAME
#undef WIDTH
#undef MASK
#undef ATTRIBUTES

/* Every scanner variant against a model that looks at one byte at a time. */
#include "support/support.h"

#include "parse/scan.h"

enum { BLOCKS = 6, SIZE = BLOCKS * SCAN_BLOCK, ROUNDS = 4000 };

typedef struct {
    uint64_t space[BLOCKS], newline[BLOCKS], comment[BLOCKS], stop[BLOCKS], lead[BLOCKS];
    uint32_t lines[BLOCKS + 1];
    bool odd;
} Classes;

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static bool is_stop(const char *text, size_t i, bool names)
{
    unsigned char c = (unsigned char)text[i];
    bool follows_word = i && (is_word(text[i - 1]) || is_one_of(text[i - 1], ".%:"));
    if (names && is_word(text[i]) && !is_digit(text[i]) && !follows_word)
        return true;
    if (c == '%')
        return (signed char)text[i + 3] >= '_' || (names && text[i + 2] == 'm');
    return c > 'z' || (c < ' ' && !is_one_of(text[i], "\t\r\n")) || is_one_of(text[i], ";/\"#");
}

static void model(const char *text, bool names, Classes *c)
{
    bool in_lead_word = false, in_comment = false;
    for (size_t i = 0, block = 0; i < SIZE; block = ++i / SCAN_BLOCK) {
        uint64_t bit = (uint64_t)1 << i % SCAN_BLOCK;
        bool space = is_one_of(text[i], " \t\r\n");
        bool odd = text[i] == 0 || (text[i] & 0x80);
        in_comment =
            text[i] != '\n' && !odd && (in_comment || (text[i] == '/' && text[i + 1] == '/'));
        in_lead_word =
            !space && !is_stop(text, i, false) && (in_lead_word || is_one_of(text[i], "@$"));
        c->space[block] |= space ? bit : 0;
        c->newline[block] |= text[i] == '\n' ? bit : 0;
        c->comment[block] |= in_comment ? bit : 0;
        c->stop[block] |= !in_comment && is_stop(text, i, names) ? bit : 0;
        c->lead[block] |= space || in_comment || in_lead_word ? bit : 0;
        c->lines[block + 1] = c->lines[block] + (uint32_t)__builtin_popcountll(c->newline[block]);
        c->odd |= odd;
    }
}

/* Mostly PTX's own characters; in some rounds any byte, and in some hardly a space. */
static void fill(char *text, uint64_t *seed)
{
    static const char usual[] = "%%rd1tmxZ_$@!.:;,{}[]//*\"#|    \t\r\n\n";
    uint32_t kind = random_below(seed, 4), spaces = (uint32_t)strlen("    \t\r\n\n");
    for (size_t i = 0; i < SIZE + SCAN_OVERREAD; i++) {
        bool rare = random_below(seed, 80) == 0;
        text[i] =
            (char)(kind == 0 ? (int)random_below(seed, 256)
                             : usual[random_below(seed, sizeof usual - 1 -
                                                            (kind == 1 && !rare ? spaces : 0))]);
    }
}

TEST(variants_agree_with_the_model)
{
    (void)scope;
    size_t count;
    const Scanner *variants = scan_variants(&count);
    for (const Scanner *variant = variants; variant < variants + count; variant++) {
        print_message("scanner: %s\n", variant->name);
        uint64_t seed = 1;
        for (int round = 0; round < ROUNDS; round++) {
            char text[SIZE + SCAN_OVERREAD];
            Classes expected, actual;
            memset(&expected, 0, sizeof expected);
            memset(&actual, 0, sizeof actual);
            fill(text, &seed);
            Bitmaps maps = {actual.space, actual.newline, actual.comment, actual.stop,
                            actual.lead,  actual.lines,   round % 2};
            size_t middle =
                random_below(&seed, BLOCKS + 1); /* state must carry over between calls */
            variant->classify(text, 0, middle, &maps);
            variant->classify(text, middle, BLOCKS, &maps);
            actual.odd = maps.odd;
            model(text, maps.names, &expected);
            assert_memory_equal(&actual, &expected, sizeof expected);
        }
    }
}

TEST(searches_cross_words_and_stop_at_the_limit)
{
    (void)scope;
    const uint64_t map[6] = {1 << 3, 0, 0, (uint64_t)1 << 63};
    assert_int_equal(bits_next(map, 0, 300, 0), 3);
    assert_int_equal(bits_next(map, 4, 300, 0), 255);
    assert_int_equal(bits_next(map, 4, 200, 0), 200);
    assert_int_equal(bits_next(map, 3, 300, UINT64_MAX), 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(variants_agree_with_the_model),
        cmocka_unit_test(searches_cross_words_and_stop_at_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

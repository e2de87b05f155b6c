/* Every scanner variant against a model that looks at one byte at a time. */
#include "support/support.h"

#include "parse/scan.h"

enum { BLOCKS = 21, ROOM = BLOCKS + SCAN_OVERRUN + 1, SIZE = BLOCKS * SCAN_BLOCK, ROUNDS = 1500 };

typedef struct {
    uint64_t newline[ROOM], comment[ROOM], blank[ROOM], stop[ROOM], start[ROOM], edge[ROOM],
        name[ROOM], digit[ROOM];
    uint32_t lines[ROOM];
    bool odd;
} Classes;

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static void model(const char *text, Classes *c)
{
    bool in_word = false, in_comment = false, after_colon = false, after_stop = false;
    for (size_t i = 0, block = 0; i < SIZE; block = ++i / SCAN_BLOCK) {
        uint64_t bit = (uint64_t)1 << i % SCAN_BLOCK;
        bool space = is_one_of(text[i], " \t\r\n");
        bool odd = text[i] == 0 || (text[i] & 0x80);
        in_comment =
            text[i] != '\n' && !odd && (in_comment || (text[i] == '/' && text[i + 1] == '/'));
        bool word = is_word(text[i]) || is_one_of(text[i], ".%");
        c->newline[block] |= text[i] == '\n' ? bit : 0;
        c->comment[block] |= in_comment ? bit : 0;
        c->blank[block] |= space || in_comment ? bit : 0;
        bool stop = (text[i] == ';' && !in_comment) || (space && after_colon);
        c->stop[block] |= stop ? bit : 0;
        c->start[block] |= after_stop && !space && !in_comment ? bit : 0;
        after_stop = stop || (after_stop && (space || in_comment));
        after_colon = text[i] == ':' && !in_comment;
        c->edge[block] |= word != in_word ? bit : 0;
        c->name[block] |= is_word(text[i]) ? bit : 0;
        c->digit[block] |= is_digit(text[i]) && (in_word || text[i] != '0') ? bit : 0;
        in_word = word;
        c->lines[block + 1] = c->lines[block] + (uint32_t)__builtin_popcountll(c->newline[block]);
        c->odd |= odd;
    }
}

/* Mostly PTX's own characters; in some rounds any byte, and in some hardly a space or little else.
 */
static void fill(char *text, uint64_t *seed)
{
    static const char usual[] = "%%rd100tmxZ_$@!.:;,{}[]//*\"#|    \t\r\n\n";
    uint32_t kind = random_below(seed, 5), spaces = (uint32_t)strlen("    \t\r\n\n");
    for (size_t i = 0; i < (size_t)ROOM * SCAN_BLOCK; i++) {
        bool rare = random_below(seed, 80) == 0;
        size_t choices = sizeof usual - 1 - (kind == 1 && !rare ? spaces : 0);
        if (i >= SIZE)
            text[i] = ';';
        else if (kind == 0)
            text[i] = (char)random_below(seed, 256);
        else if (kind == 2 && !rare && i % 128 > 2)
            text[i] = ' ';
        else
            text[i] = usual[random_below(seed, (uint32_t)choices)];
    }
}

static void assert_same_classes(const Classes *a, const Classes *b)
{
    const uint64_t *const maps[][2] = {{a->newline, b->newline}, {a->comment, b->comment},
                                       {a->blank, b->blank},     {a->stop, b->stop},
                                       {a->start, b->start},     {a->edge, b->edge},
                                       {a->name, b->name},       {a->digit, b->digit}};
    for (size_t i = 0; i < COUNT(maps); i++)
        assert_memory_equal(maps[i][0], maps[i][1], BLOCKS * sizeof(uint64_t));
    assert_memory_equal(a->lines, b->lines, (BLOCKS + 1) * sizeof(uint32_t));
    assert_int_equal(a->odd, b->odd);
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
            char text[ROOM * SCAN_BLOCK];
            Classes expected, actual;
            memset(&expected, 0, sizeof expected);
            memset(&actual, 0, sizeof actual);
            fill(text, &seed);
            Bitmaps maps = {actual.newline, actual.comment, actual.blank, actual.stop, actual.start,
                            actual.edge,    actual.name,    actual.digit, actual.lines};
            size_t middle =
                random_below(&seed, BLOCKS + 1); /* state must carry over between calls */
            variant->classify(text, 0, middle, &maps);
            variant->classify(text, middle, BLOCKS, &maps);
            actual.odd = maps.odd;
            model(text, &expected);
            assert_same_classes(&actual, &expected);
        }
    }
}

/* The commas in `text`, if it is all numbers that the scanner may skip, each with its comma. */
static uint64_t count_decimals(Str text)
{
    uint64_t count = 0;
    for (; text.len; count++) {
        while (is_one_of(text.ptr[0], " \t\r\n"))
            text = str_after(text, 1);
        size_t digits = strspn(text.ptr, "0123456789");
        assert_true(digits >= 1 && digits <= 16 && digits < text.len);
        assert_true(text.ptr[digits] == ',' && (text.ptr[0] != '0' || digits == 1));
        text = str_after(text, digits + 1);
    }
    return count;
}

TEST(only_whole_decimals_are_skipped)
{
    static const char *const good[] = {"0, ", "255,", "\n\t10,", "1234567890123456, "};
    static const char *const bad[] = {"089, ", "1 2, ", ",", "12345678901234567,", "-1,", "1 ,"};
    size_t count;
    const Scanner *variants = scan_variants(&count);
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        Buf list = {.scope = scope};
        size_t good_len = random_below(&seed, 200);
        while (list.len < good_len)
            buf_puts(&list, good[random_below(&seed, COUNT(good))]);
        good_len = list.len;
        buf_puts(&list, bad[random_below(&seed, COUNT(bad))]);
        while (list.len < SIZE)
            buf_puts(&list, good[0]);
        uint64_t commas = 0;
        size_t len =
            variants[(size_t)round % count].skip_decimals(buf_text(&list), SIZE, false, &commas);
        assert_true(len <= good_len && len + 1 >= good_len);
        assert_int_equal(commas, count_decimals((Str){list.ptr, len}));
        release(list.ptr);
    }
}

TEST(only_small_decimals_are_skipped_among_bytes)
{
    size_t count;
    const Scanner *variants = scan_variants(&count);
    for (unsigned number = 0; number < 2000; number++) {
        const char *list = format(scope, "7,%u,%*s", number, SIZE, "");
        uint64_t commas = 0;
        variants[number % count].skip_decimals(list, SIZE, true, &commas);
        assert_int_equal(commas, number < 200 ? 2 : 1);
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
        cmocka_unit_test(only_whole_decimals_are_skipped),
        cmocka_unit_test(only_small_decimals_are_skipped_among_bytes),
        cmocka_unit_test(searches_cross_words_and_stop_at_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What holds for every module: the sample files, and seeded reformattings of them. */
#include "support/rewrite.h"
#include "support/support.h"

enum { FILE_MAX = 40 << 10, REFORMATTINGS = 3, DAMAGES = 6, DAMAGED_COPIES = 40 };

static const char policy_text[] =
    "{\"version\": \"lowest\", \"debug\": false, \"kernels\": ["
    "{\"match\": \"*\", \"maxnreg\": 40, \"minnctapersm\": null, \"pragma\": \"nounroll\"},"
    "{\"match\": \"*\", \"maxntid\": [32, 4], \"if_absent\": true},"
    "{\"match\": \"*\", \"when\": \"sm_75+\", \"pragma\": [\"nounroll\", \"frequency 4\"]}]}";

typedef void Property(Scope *scope, Str text);

/* Swaps runs of white space for others, and for comments that look like code. */
static Str reformatted(Scope *scope, Str text, uint64_t *seed)
{
    static const char *const gaps[] = {
        " ",
        "\t \t",
        "\r\n",
        "\n\n",
        " /* ; } \" */ ",
        " // .entry k() { \"\n",
        " /* // */ ",
        "//a: b c\n",
        " // more than a few bytes, caf\xc3\xa9 ; }\n",
        "\f",
        "\n#line 7 \"a.cu\"\n",
        "                                                              "};
    Buf out = {.scope = scope};
    while (text.len) {
        Str line = str_cut(&text, '\n');
        bool fixed = str_find(line, "/") || str_find(line, "\"") || str_find(line, "#") ||
                     str_find(line, "@@") || str_find(line, ".version");
        for (size_t i = 0; i < line.len; i++) {
            bool swap =
                !fixed && (line.ptr[i] == ' ' || line.ptr[i] == '\t') && random_below(seed, 4) == 0;
            buf_add(&out,
                    swap ? str_of(gaps[random_below(seed, COUNT(gaps))]) : (Str){line.ptr + i, 1});
        }
        buf_puts(&out,
                 fixed || random_below(seed, 3) ? "\n" : gaps[random_below(seed, COUNT(gaps))]);
    }
    return buf_str(&out);
}

static void for_each_module(Scope *scope, Property *property)
{
    Strings paths = {0};
    source_find(scope, "tests/data/conformance", &paths);
    source_find(scope, "tests/data/generated", &paths);
    assert_true(paths.len > 300);
    uint64_t seed = 1;
    EACH (const char *, path, paths) {
        Scope *each = scope_child(scope);
        Str text = file_read(each, *path, 1 << 20);
        if (text.len < FILE_MAX)
            property(each, text);
        for (int i = 0; i < REFORMATTINGS && text.len < FILE_MAX && strstr(*path, "/generated/");
             i++)
            property(each, reformatted(each, text, &seed));
        release(each);
    }
}

static void assert_same(Rewritten a, Rewritten b)
{
    assert_string_equal(a.findings.ptr, b.findings.ptr);
    assert_true(str_equal(a.text, b.text));
    assert_int_equal(a.outcome.kernels, b.outcome.kernels);
    assert_int_equal(a.outcome.lowest, b.outcome.lowest);
}

static void read_size_does_not_matter(Scope *scope, Str text)
{
    static const size_t chunks[] = {1, 2, 7, 63, 64, 65, 127, 500, 4096};
    Setup setup = {policy_of(scope, policy_text)};
    text = padded(scope, text);
    Rewritten usual = rewrite_text(scope, setup, text, (Manner){0});
    for (size_t i = 0; i < COUNT(chunks); i++)
        assert_same(rewrite_text(scope, setup, text, (Manner){.chunk = chunks[i]}), usual);
}

static void reading_ahead_does_not_matter(Scope *scope, Str text)
{
    static const size_t chunks[] = {63, 500, 4096};
    Setup setup = {policy_of(scope, policy_text)};
    text = padded(scope, text);
    Rewritten usual = rewrite_text(scope, setup, text, (Manner){0});
    for (size_t i = 0; i < COUNT(chunks); i++)
        assert_same(
            rewrite_text(scope, setup, text, (Manner){.chunk = chunks[i], .has_porter = true}),
            usual);
}

static void scanner_does_not_matter(Scope *scope, Str text)
{
    Setup setup = {policy_of(scope, policy_text)};
    Rewritten slow = rewrite_text(scope, setup, text, (Manner){.uncached = true});
    size_t count;
    const Scanner *variants = scan_variants(&count);
    for (size_t i = 0; i < count; i++)
        assert_same(rewrite_text(scope, setup, text, (Manner){.scan = &variants[i]}), slow);
}

/* Changes a few bytes, mostly to ones that keep a statement's layout. */
static Str damaged(Scope *scope, Str text, uint64_t *seed)
{
    static const char others[] = "0189%$_.,;:{}[]@!- \nrdpx/";
    char *copy = copy_str(scope, text);
    for (size_t i = 0; i < DAMAGES; i++) {
        char *at = &copy[text.len / 4 + random_below(seed, (uint32_t)(text.len - text.len / 4))];
        *at = others[random_below(seed, is_digit(*at) ? 4 : sizeof others - 1)];
    }
    return (Str){copy, text.len};
}

TEST(same_findings_on_damaged_modules_with_the_cache_and_without)
{
    Strings paths = {0};
    source_find(scope, "tests/data/generated", &paths);
    Setup setup = {policy_of(scope, "{}")};
    uint64_t seed = 3;
    size_t refused = 0;
    EACH (const char *, path, paths) {
        Str text = str_first(file_read(scope, *path, 1 << 20), FILE_MAX);
        for (int i = 0; i < DAMAGED_COPIES; i++) {
            Scope *each = scope_child(scope);
            Str copy = damaged(each, text, &seed);
            Rewritten plain = rewrite_text(each, setup, copy, (Manner){.uncached = true});
            assert_same(rewrite_text(each, setup, copy, (Manner){0}), plain);
            refused += plain.outcome.findings->errors > 0;
            release(each);
        }
    }
    assert_true(refused > paths.len * DAMAGED_COPIES / 2);
}

static void empty_policy_is_the_identity(Scope *scope, Str text)
{
    Rewritten result = rewrite_text(scope, (Setup){policy_of(scope, "{}")}, text, (Manner){0});
    bool stray = str_starts(text, "\xef\xbb\xbf") || memchr(text.ptr, '\0', text.len);
    bool two_names = false;
    for (Str rest = text; rest.len;) {
        Str line = str_cut(&rest, '\n');
        two_names |= str_find(line, ".file") && str_find(line, "\" \"");
    }
    assert_true(result.outcome.findings->errors ||
                str_equal(result.text, text) != (stray || two_names));
}

static void twice_is_once(Scope *scope, Str text)
{
    Setup setup = {policy_of(scope, policy_text)};
    Rewritten once = rewrite_text(scope, setup, text, (Manner){0});
    if (once.outcome.findings->errors)
        return;
    Rewritten twice = rewrite_text(scope, setup, once.text, (Manner){0});
    assert_true(str_equal(once.text, twice.text));
    assert_false(twice.outcome.changed);
    setup.lint_input = true;
    assert_int_equal(rewrite_text(scope, setup, once.text, (Manner){0}).outcome.findings->errors,
                     0);
}

TEST(same_result_at_every_read_size)
{
    for_each_module(scope, read_size_does_not_matter);
}

TEST(same_result_when_read_ahead)
{
    for_each_module(scope, reading_ahead_does_not_matter);
}

TEST(same_result_with_every_scanner_and_with_none)
{
    for_each_module(scope, scanner_does_not_matter);
}

TEST(identity)
{
    for_each_module(scope, empty_policy_is_the_identity);
}

TEST(idempotence)
{
    for_each_module(scope, twice_is_once);
}

TEST(formatting_does_not_change_the_verdict)
{
    Strings paths = {0};
    source_find(scope, "tests/data/generated", &paths);
    Setup setup = {policy_of(scope, policy_text)};
    uint64_t seed = 2;
    size_t rewritten = 0;
    EACH (const char *, path, paths) {
        Str text = file_read(scope, *path, 1 << 20);
        Outcome plain = rewrite_text(scope, setup, text, (Manner){0}).outcome;
        Outcome odd =
            rewrite_text(scope, setup, reformatted(scope, text, &seed), (Manner){0}).outcome;
        assert_int_equal(odd.findings->errors, plain.findings->errors);
        assert_int_equal(odd.kernels, plain.kernels);
        assert_int_equal(odd.lowest, plain.lowest);
        rewritten += !plain.findings->errors && plain.changed;
    }
    /* The properties above say little about a module that the policy fails on. */
    assert_true(rewritten >= 35);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(same_result_at_every_read_size),
        cmocka_unit_test(same_result_when_read_ahead),
        cmocka_unit_test(same_result_with_every_scanner_and_with_none),
        cmocka_unit_test(same_findings_on_damaged_modules_with_the_cache_and_without),
        cmocka_unit_test(identity),
        cmocka_unit_test(idempotence),
        cmocka_unit_test(formatting_does_not_change_the_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

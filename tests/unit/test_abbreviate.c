/* Long names: shortened for a table, and as the keys that baselines store. */
#include "support/support.h"

#include "base/escape.h"
#include "measure/abbreviate.h"
#include "measure/identity.h"

TEST(names_that_would_look_alike_show_where_they_differ)
{
    Strings names = STRINGS("gemm<Shape<128, 64, 32>, RowMajor, Epilogue<float, float>>",
                            "gemm<Shape<128, 64, 32>, ColMajor, Epilogue<float, float>>",
                            "cub::CUB_300001_SM_800_900::detail::Scan<int>", "short");
    abbreviate(scope, names, 30);
    assert_string_equal(names.at[0], "gemm<Shape<128, ...RowMajor...");
    assert_string_equal(names.at[1], "gemm<Shape<128, ...ColMajor...");
    assert_string_equal(names.at[2], "cub::detail::Scan<int>");
    assert_string_equal(names.at[3], "short");
}

static const char *random_name(Scope *scope, uint64_t *seed)
{
    static const char *const words[] = {"float", "float4", "64", "128", "Größe<", ">"};
    Buf name = {.scope = scope};
    buf_puts(&name, "kernel<");
    for (uint32_t i = 0, count = 10 + random_below(seed, 3); i < count; i++)
        buf_printf(&name, "%s, ",
                   words[random_below(seed, 4) ? 0 : random_below(seed, COUNT(words))]);
    return buf_text(&name);
}

TEST(abbreviations_fit_and_differ_just_where_the_names_do)
{
    enum { NAMES = 200 };
    uint64_t seed = 1;
    for (size_t width = ABBREVIATION_MIN; width < 90; width += 4) {
        const char *whole[NAMES], *shown[NAMES];
        for (size_t i = 0; i < NAMES; i++)
            whole[i] = shown[i] = random_name(scope, &seed);
        abbreviate(scope, (Strings){shown, NAMES}, width);
        for (size_t i = 0; i < NAMES; i++) {
            Buf escaped = {.scope = scope};
            escape_terminal(&escaped, str_of(shown[i]));
            assert_string_equal(buf_text(&escaped), shown[i]); /* no character is cut in two */
            assert_true(count_characters(str_of(shown[i])) <= width);
            for (size_t j = 0; j < i; j++)
                assert_int_equal(!strcmp(whole[i], whole[j]), !strcmp(shown[i], shown[j]));
        }
    }
}

TEST(a_key_ignores_spaces_and_unstable_namespaces_and_nothing_else)
{
    static const struct {
        const char *a, *b;
        bool same;
    } cases[] = {
        {"k<v<int> >", "k<v<int>>", true},
        {"cub::CUB_200200_860_NS::k<std::__1::pair>", "cub::k<std::pair>", true},
        {"CUB_TOOLS::k", "k", false},
        {"MY_CUB_1::k", "MY_k", false},
        {"k<CUB_1>", "k<CUB_2>", false},
        {"__detail::k", "k", false},
    };
    Buf scratch = {.scope = scope};
    for (size_t i = 0; i < COUNT(cases); i++) {
        uint64_t a = stable_name_key(&scratch, cases[i].a);
        assert_int_equal(a == stable_name_key(&scratch, cases[i].b), cases[i].same);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_that_would_look_alike_show_where_they_differ),
        cmocka_unit_test(abbreviations_fit_and_differ_just_where_the_names_do),
        cmocka_unit_test(a_key_ignores_spaces_and_unstable_namespaces_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "support/support.h"

#include "isa/driver.h"
#include "policy/match.h"

#include <fnmatch.h>

#define PICK(seed, array) (array)[random_below(seed, COUNT(array))]

enum { ROUNDS = 40, RULES = 60, KERNELS = 150 };

static const char *const letters[] = {"a", "b", "B", "ab", "_", "1"};

static const char *random_text(Scope *scope, uint64_t *seed, const char *const *parts, size_t count)
{
    Buf text = {.scope = scope};
    for (uint32_t n = 1 + random_below(seed, 5); n; n--)
        buf_puts(&text, parts[random_below(seed, (uint32_t)count)]);
    return buf_text(&text);
}

static const char *random_symbol(Scope *scope, uint64_t *seed)
{
    static const char *const ends[] = {"v", "Pf", "IiEvT_", "ITnDaLi1EEvv"};
    const char *word = random_text(scope, seed, letters, COUNT(letters));
    if (random_below(seed, 2) || is_digit(word[0]))
        return word;
    return format(scope, "_Z%zu%s%s", strlen(word), word, PICK(seed, ends));
}

/* The keys "match" or "regex" with a valid pattern, as JSON. */
static const char *random_pattern(Scope *scope, uint64_t *seed)
{
    static const char *const glob[] = {"a", "b", "B", "ab", "_",    "1",     "*",
                                       "*", "?", " ", "<i", "[ab]", "\\\\*", "(float"};
    static const char *const regex[] = {
        "a",      "b", "ab", "B",    "_",      "1",     "a?",     "b*",      "a+",  ".",   "|",
        "(a|b1)", "^", "$",  "[a|]", "b{0,2}", "\\\\d", "\\\\(f", "(?:ab)?", "d a", "(?i)"};
    if (random_below(seed, 2))
        return format(scope, "\"match\": \"%s\"", random_text(scope, seed, glob, COUNT(glob)));
    return format(scope, "\"regex\": \"%s\"", random_text(scope, seed, regex, COUNT(regex)));
}

static Policy *policy_with_rules(Scope *scope, const char *list)
{
    Policy *policy = policy_load(scope, format(scope, "{\"kernels\": [%s]}", list));
    policy_finish(policy);
    return policy;
}

static void assert_same_as_trying_all(Matcher *matcher, KernelName *name, const char *symbol)
{
    const Policy *policy = matcher->usage.policy;
    Numbers found = matcher_run(matcher, symbol, &(Tuning){0})->rules;
    size_t next = 0;
    name_set(name, symbol);
    for (size_t i = 0; i < policy->rules.len; i++) {
        const PolicyRule *rule = &policy->rules.at[i];
        bool matches = rule->regex ? regex_matches(rule->regex, name, rule->label)
                                   : glob_matches(rule->globs.at, name);
        if (matches != (next < found.len && found.at[next] == i))
            fail("the index is wrong about \"%s\" on %s", rule->pattern, symbol);
        next += matches;
    }
    assert_int_equal(next, found.len);
}

TEST(the_index_finds_just_the_rules_that_match)
{
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        Buf list = {.scope = scope};
        for (int i = 0; i < RULES; i++)
            buf_printf(&list, "%s{%s}", i ? "," : "", random_pattern(scope, &seed));
        const Policy *policy = policy_with_rules(scope, buf_text(&list));
        assert_true(policy->unindexed.len < RULES / 2);
        Matcher *matcher = matcher_new(scope, policy, "a.ptx", NULL);
        KernelName *name = name_new(scope);
        for (int i = 0; i < KERNELS; i++)
            assert_same_as_trying_all(matcher, name, random_symbol(scope, &seed));
    }
}

TEST(a_kernel_is_tried_on_few_of_many_patterns)
{
    static const char *const shapes[][2] = {
        {"{\"match\": \"kernel", "_*\"}"},       {"{\"match\": \"*kernel", "_*\"}"},
        {"{\"match\": \"kern*l", "_x\"}"},       {"{\"match\": [\"z*\", \"kernel", "_x\"]}"},
        {"{\"regex\": \"^kernel", "_\\\\w$\"}"}, {"{\"regex\": \"^(never|kernel", "_x)$\"}"}};
    for (size_t shape = 0; shape < COUNT(shapes); shape++) {
        Buf list = {.scope = scope};
        for (int i = 0; i < 1000; i++)
            buf_printf(&list, "%s%s%d%s", i ? "," : "", shapes[shape][0], i, shapes[shape][1]);
        Matcher *matcher = matcher_new(scope, policy_with_rules(scope, buf_text(&list)), "a", NULL);
        Numbers found = matcher_run(matcher, "kernel777_x", &(Tuning){0})->rules;
        assert_true(found.len == 1 && found.at[0] == 777);
        assert_true(matcher->unindexed.len == 0 && matcher->candidates.len < 5);
    }
}

TEST(globs_and_paths_agree_with_fnmatch)
{
    static const char *const parts[] = {"a", "b", "ab", "*", "*", "?", "[ab]", "\\a", "_"};
    uint64_t seed = 2;
    KernelName *name = name_new(scope);
    for (int i = 0; i < 20000; i++) {
        const char *text = random_text(scope, &seed, parts, COUNT(parts));
        const char *word = random_text(scope, &seed, letters, COUNT(letters));
        Glob glob = glob_compile(scope, text);
        name_set(name, word);
        assert_int_equal(glob_matches(&glob, name), fnmatch(text, word, 0) == 0);
        assert_int_equal(path_matches(text, word), fnmatch(text, word, 0) == 0);
    }
}

TEST(a_symbol_rule_passes_over_readable_namesakes)
{
    Policy *policy = policy_load(scope, NULL);
    policy_add_symbol(policy, "k", (Assignment){KW_MAXNREG, {KW_MAXNREG, 1, {40}}});
    policy_finish(policy);
    Matcher *matcher = matcher_new(scope, policy, "a.ptx", NULL);
    assert_int_equal(tuning_value(&matcher_run(matcher, "k", &(Tuning){0})->tuning, KW_MAXNREG),
                     40);
    assert_int_equal(matcher_run(matcher, "_Z1kv", &(Tuning){0})->rules.len, 0);
}

TEST(later_rules_override_a_launch_figure_by_figure)
{
    const Policy *policy = policy_with_rules(
        scope, "{\"match\": \"*\", \"launch\": {\"threads\": [16, 8], \"shared\": 512}},"
               "{\"match\": \"k\", \"launch\": {\"shared\": 0}}");
    KernelLaunch launch =
        matcher_run(matcher_new(scope, policy, "a.ptx", NULL), "k", &(Tuning){0})->launch;
    assert_true(launch.threads == 128 && launch.shared == 0);
    assert_string_equal(launch.threads_cause, "kernels[0]");
    assert_string_equal(launch.shared_cause, "kernels[1]");
    assert_true(cause_is_later("kernels[10]", "kernels[9]"));
    assert_true(cause_is_later("the command line", "kernels[9]"));
}

TEST(each_rule_that_is_left_out_gives_its_reason)
{
    const Policy *policy = policy_with_rules(
        scope,
        "{\"match\": \"a\", \"when\": [\"sm_90a\", \"sm_100+\", \"sm_70-sm_75\", \"sm_86\"]},"
        "{\"match\": \"b\", \"when\": \"sm_80\", \"files\": \"x.ptx\"},"
        "{\"regex\": \"c\", \"files\": [\"y.ptx\", \"z/*\"]}");
    Strings reasons = policy_left_out(scope, policy, "src/x.ptx", target_find(STR("sm_80")));
    assert_int_equal(reasons.len, 2);
    assert_string_equal(reasons.at[0],
                        "kernels[0] (\"a\") is left out: \"when\" is sm_90a or sm_100+ "
                        "or sm_70-sm_75 or sm_86, and the target is sm_80");
    assert_string_equal(reasons.at[1], "kernels[2] (\"c\") is left out: \"files\" is \"y.ptx\" or "
                                       "\"z/*\", and the path is src/x.ptx");
}

/* `start`, then types that each hold the one before twice, from substitution `from` on. */
static const char *doubling_symbol(Scope *scope, const char *start, const char *template, int from)
{
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    Buf symbol = {.scope = scope};
    buf_puts(&symbol, start);
    for (const char *c = digits + from; *c; c++)
        buf_printf(&symbol, "%sIS%c_S%c_E", template, *c, *c);
    return buf_text(&symbol);
}

static const char *repeated(Scope *scope, const char *text, int count)
{
    Buf all = {.scope = scope};
    while (count--)
        buf_puts(&all, text);
    return buf_text(&all);
}

/* Each would keep one of the libraries busy for hours. */
TEST(a_symbol_that_takes_exponential_time_is_given_up)
{
    Buf pack = {.scope = scope}, out = {.scope = scope};
    buf_printf(&pack, "_Z1fDp1AI%siiE", repeated(scope, "S_I", 36));
    for (const char *c = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *c; c++)
        buf_printf(&pack, "S%c_E", *c);
    const char *const symbols[] = {
        buf_text(&pack),
        doubling_symbol(scope, "_Z1fITnDaLi4EEv1AIiiE", "S0_", 1),
        format(scope, "_ZN1Acv%si%sEv", repeated(scope, "T_I", 60), repeated(scope, "E", 60)),
        "_RNvMINvC1c1dFGzzzzzzzzz_EuEu1b",
    };
    for (size_t i = 0; i < COUNT(symbols); i++)
        assert_false(demangle(&out, symbols[i], NAME_SIGNATURE));
    assert_int_equal(out.len, 0);
}

TEST(a_long_clang_symbol_is_read_in_a_child)
{
    const char *symbol = format(scope, "_Z1fITnDaLi4EEv1A%s", repeated(scope, "S0_", 40));
    Buf out = {.scope = scope};
    assert_true(demangle(&out, symbol, NAME_SIGNATURE));
    assert_string_equal(buf_text(&out),
                        format(scope, "void f<4>(A%s)", repeated(scope, ", A", 40)));
}

TEST(drivers_lead_to_releases_and_back)
{
    assert_string_equal(driver_release(driver_parse(STR("535.104.05")))->cuda, "12.2");
    assert_int_equal(driver_parse(STR("cuda-12.2")).branch, 535);
    assert_int_equal(driver_parse(STR("12.2")).branch, 0);
    assert_int_equal(driver_for_ptx(85).branch, 555);
    assert_int_equal(driver_for_machine_code(12, 9).branch, 525);
    assert_int_equal(driver_for_machine_code(10, 2).branch, 440);
    assert_string_equal(driver_text(scope, driver_parse(STR("r550.54.14"))), "550.54");
    assert_true(driver_meets((Driver){550}, (Driver){550, 54}));
    assert_false(driver_meets((Driver){550, 40}, (Driver){550, 54}));
    for (const Release *release = releases; release < releases + release_count; release++)
        if (release->driver)
            assert_true(driver_release(driver_for_ptx(release->ptx))->ptx >= release->ptx);
}

TEST(a_renamed_target_is_spelt_for_its_version)
{
    (void)scope;
    assert_string_equal(target_spelling(target_find(STR("sm_110a")), 88)->name, "sm_101a");
    assert_string_equal(target_spelling(target_find(STR("sm_101f")), 90)->name, "sm_110f");
    assert_null(target_spelling(target_find(STR("sm_110f")), 87));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_index_finds_just_the_rules_that_match),
        cmocka_unit_test(a_kernel_is_tried_on_few_of_many_patterns),
        cmocka_unit_test(globs_and_paths_agree_with_fnmatch),
        cmocka_unit_test(a_symbol_rule_passes_over_readable_namesakes),
        cmocka_unit_test(later_rules_override_a_launch_figure_by_figure),
        cmocka_unit_test(each_rule_that_is_left_out_gives_its_reason),
        cmocka_unit_test(a_symbol_that_takes_exponential_time_is_given_up),
        cmocka_unit_test(a_long_clang_symbol_is_read_in_a_child),
        cmocka_unit_test(drivers_lead_to_releases_and_back),
        cmocka_unit_test(a_renamed_target_is_spelt_for_its_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

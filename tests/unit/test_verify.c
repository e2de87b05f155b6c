/* Who has the last word on an instruction: the tables, or ptxas. */
#include "support/support.h"

#include "verify/ptxas_verdict.h"

static const char module[] = ".version 8.0\n"
                             ".target sm_80\n"
                             ".visible .entry k()\n"
                             "{\n"
                             ".reg .b32 r;\n"
                             "add.s32 r,\n" /* line 6 */
                             "  r, r;\n"
                             "ret;\n"
                             "}\n";

/* The findings after the tables have refused line 6, and ptxas has printed `output`. */
static Findings *judged(Scope *scope, const char *output)
{
    Policy *policy = policy_load(scope, NULL);
    policy_finish(policy);
    Temp *file = temp_file(scope, ".ptx");
    file_write(file->fd, STR(module), file->path);
    Job job = {&(Setup){policy}, source_memory(scope, "k.ptx", STR(module)), "k.ptx"};
    const Target *target = target_find(STR("sm_80"));
    Findings *findings = findings_new(scope, &policy->lint);
    diagnose(findings, RULE_DEPRECATED_FEATURE, (Place){"k.ptx", 6, 1}, "ours")->provisional = true;
    if (output)
        verdict_add(scope, NULL, &(Rewritten){&job, file->path, NULL, target}, target,
                    (Assembly){!*output, .output = str_of(output)}, findings);
    else
        verdict_withhold(findings);
    return findings;
}

static void assert_counts(const Findings *findings, size_t errors, size_t warnings)
{
    assert_int_equal(findings->errors, errors);
    assert_int_equal(findings->warnings, warnings);
    assert_int_equal(findings->list.len, errors + warnings);
}

TEST(a_mistake_that_both_see_is_one_error)
{
    const Findings *findings = judged(scope, "ptxas t.ptx, line 7; error   : Theirs\n");
    assert_counts(findings, 1, 0);
    assert_true(findings->list.at[0].error);
    assert_string_equal(findings->list.at[0].message, "ours");
    assert_string_equal(findings->list.at[0].note, "ptxas: Theirs");
}

TEST(what_ptxas_lets_pass_is_a_warning)
{
    assert_counts(judged(scope, ""), 0, 1);
    assert_counts(judged(scope, "ptxas t.ptx, line 5; error   : Before\n"), 1, 1);
    assert_counts(judged(scope, "ptxas t.ptx, line 8; error   : After\n"), 1, 1);
}

TEST(without_ptxas_the_tables_decide)
{
    assert_counts(judged(scope, NULL), 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mistake_that_both_see_is_one_error),
        cmocka_unit_test(what_ptxas_lets_pass_is_a_warning),
        cmocka_unit_test(without_ptxas_the_tables_decide),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

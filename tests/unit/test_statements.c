/* Small modules about names, declarations, constants, calls and sections, with their verdicts. */
#include "support/rewrite.h"
#include "support/support.h"

#include "tool/process.h"

#include <stdlib.h>

typedef struct {
    Str row;
    Str verdict; /* "ok", or the rule of the first error */
    Str module;
} Case;

typedef VEC(Case) Cases;

static Str next_field(Str *row)
{
    return str_cut(row, '\t');
}

/* The data file describes a row. */
static Case make_case(Scope *scope, Str row)
{
    Case result = {row, next_field(&row)};
    Str version = next_field(&row), target = next_field(&row), before = next_field(&row),
        body = next_field(&row), after = next_field(&row);
    char *text =
        format(scope,
               ".version %.*s\n.target %.*s\n%s\n%.*s\n"
               ".visible .entry k(.param .u64 kp) {\n"
               ".reg .pred %%p<4>; .reg .b16 %%h<4>; .reg .b32 %%r<20>; .reg .b64 %%rd<4>;\n"
               ".reg .f32 %%f<4>; .reg .f64 %%fd<4>; .reg .u32 %%u<4>;\n"
               "%.*s\nret; }\n%.*s\n",
               STR_ARG(version), STR_ARG(target),
               strtod(version.ptr, NULL) >= 2.3 ? ".address_size 64" : "", STR_ARG(before),
               STR_ARG(body), STR_ARG(after));
    for (char *escape = text; (escape = strstr(escape, "\\n"));) {
        escape[0] = ' ';
        escape[1] = '\n';
    }
    result.module = str_of(text);
    return result;
}

static Cases load_cases(Scope *scope)
{
    Cases cases = {0};
    for (Str rest = file_read(scope, "tests/data/statements.tsv", 1 << 20); rest.len;) {
        Str row = str_cut(&rest, '\n');
        if (!str_starts(row, "#"))
            PUSH(scope, cases) = make_case(scope, row);
    }
    assert_true(cases.len > 400);
    return cases;
}

static const char *verdict_of(Scope *scope, Str module, Manner manner)
{
    Setup setup = {policy_of(scope, "{}"), .lint_input = true};
    const Findings *findings = rewrite_text(scope, setup, module, manner).outcome.findings;
    EACH (const Finding, finding, findings->list)
        if (finding->error)
            return rules[finding->rule].name;
    return "ok";
}

TEST(each_module_gets_its_verdict)
{
    size_t wrong = 0;
    Cases cases = load_cases(scope);
    EACH (const Case, each, cases)
        for (int uncached = 0; uncached < 2; uncached++) {
            const char *verdict = verdict_of(scope, each->module, (Manner){.uncached = uncached});
            if (!str_is(each->verdict, verdict)) {
                print_error("%s, not %.*s\n", verdict, STR_ARG(each->row));
                wrong++;
            }
        }
    assert_int_equal(wrong, 0);
}

/* Only a whole compile finds some faults; and only the check alone lets .extern names be. */
TEST(ptxas_gives_the_same_verdicts)
{
    if (!ended_well(process_run(scope, STRINGS("sh", "-c", "command -v ptxas"), (Strings){0},
                                CAPTURE_ALL, "")))
        skip_without("ptxas");
    size_t wrong = 0;
    Cases cases = load_cases(scope);
    const char *path = temp_file(scope, ".ptx")->path;
    EACH (const Case, each, cases) {
        bool valid = str_is(each->verdict, "ok");
        output_save(scope, path, each->module);
        Strings command =
            STRINGS("ptxas", valid ? "-arch=compute_90" : "-arch=sm_90", path, "-o", "/dev/null");
        if (ended_well(process_run(scope, command, (Strings){0}, CAPTURE_ALL, "")) != valid) {
            print_error("ptxas disagrees with %.*s\n", STR_ARG(each->row));
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_module_gets_its_verdict),
        cmocka_unit_test(ptxas_gives_the_same_verdicts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "cmd/wrap_budget.h"

#include "binary/cubin.h"
#include "measure/judge.h"

#include <sys/stat.h>

static bool has_budgets(const Policy *policy)
{
    EACH (const PolicyRule, rule, policy->rules)
        if (rule->budget)
            return true;
    return false;
}

static bool bears_on_budgets(const PolicyRule *rule)
{
    return rule->budget || rule->launch || ruleset_has(rule->allow, RULE_BUDGET_UNKNOWN);
}

/* Such a rule cannot be matched in a linked cubin, which does not say where a kernel is from. */
static const PolicyRule *budget_rule_with_files(const Policy *policy)
{
    EACH (const PolicyRule, rule, policy->rules)
        if (rule->files.len && bears_on_budgets(rule))
            return rule;
    return NULL;
}

static bool link_will_judge(const Orders *orders, const Policy *policy)
{
    EACH (const Order, order, orders->list)
        if (strcmp(order->hook, "nvlink") == 0)
            return !budget_rule_with_files(policy);
    return false;
}

static Cubin read_built(Scope *scope, const char *path)
{
    struct stat status;
    if (strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        fail("budgets cannot be checked on machine code that goes to '%s'; write it to a file",
             path);
    return cubin_read_file(scope, path);
}

static int conclude(Scope *scope, Findings *findings)
{
    Printer printer = printer_begin(scope, stderr, FORMAT_TEXT);
    printer_add(&printer, findings);
    printer_end(&printer);
    return findings_fail(findings) ? EXIT_FINDINGS : EXIT_CLEAN;
}

int wrap_judge_assembled(const Orders *orders, const char *path, const char *source)
{
    Scope *scope = orders->scope;
    const Policy *policy = options_policy(scope, &orders->options);
    if (!has_budgets(policy))
        return EXIT_CLEAN;
    Cubin cubin = read_built(scope, path);
    Lint lint = policy->lint;
    if (!cubin.linked && link_will_judge(orders, policy))
        lint.levels[RULE_BUDGET_UNKNOWN] = LEVEL_OFF;
    Findings *findings = findings_new(scope, &lint);
    budgets_check_cubin(scope, policy, source, &cubin, source, findings);
    return conclude(scope, findings);
}

int wrap_judge_linked(const Orders *orders, const char *path)
{
    Scope *scope = orders->scope;
    const Policy *policy = options_policy(scope, &orders->options);
    if (!has_budgets(policy))
        return EXIT_CLEAN;
    Cubin cubin = read_built(scope, path);
    Findings *findings = findings_new(scope, &policy->lint);
    const PolicyRule *by_file = budget_rule_with_files(policy);
    if (!by_file)
        budgets_check_cubin(scope, policy, "", &cubin, "device link", findings);
    else if (cubin.kernels.len)
        with_cause(diagnose(findings, RULE_NO_EFFECT, (Place){"device link"},
                            "budgets are not checked on %s, since linked code has no source for "
                            "\"files\" to match",
                            cubin.arch.text),
                   by_file->label);
    return conclude(scope, findings);
}

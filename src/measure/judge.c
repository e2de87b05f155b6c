#include "measure/judge.h"

Finding *with_why_unknown(Finding *finding, const Row *row)
{
    return row->why_unknown ? with_note(finding, "%s", row->why_unknown) : finding;
}

static void flag_unknown(const Row *row, BudgetKind measure, Findings *findings)
{
    Finding *finding = diagnose(findings, RULE_BUDGET_UNKNOWN, row->place,
                                "the budget for %s cannot be checked on %s: the figure is unknown",
                                budget_names[measure], row->module->arch.text);
    with_cause(with_why_unknown(finding, row), row->budget.cause[measure]);
}

/* `own` is the kernel's share of `used`, and may be known where the whole is not. */
static void check_ceiling(const Row *row, BudgetKind measure, unsigned used, unsigned own,
                          Findings *findings)
{
    static const char *const units[BUDGET_COUNT] = {[BUDGET_REGISTERS] = "registers",
                                                    [BUDGET_SPILL_BYTES] = "bytes of spill stores",
                                                    [BUDGET_STACK_BYTES] = "bytes of stack"};
    const Budget *budget = &row->budget;
    if (!budget->cause[measure])
        return;
    unsigned certain = used == UNKNOWN ? own : used;
    if (certain != UNKNOWN && certain > budget->limit[measure])
        with_cause(diagnose(findings, RULE_BUDGET_EXCEEDED, row->place,
                            "%s%u %s on %s, but the budget for %s is %.0f",
                            used == UNKNOWN ? "at least " : "", certain, units[measure],
                            row->module->arch.text, budget_names[measure], budget->limit[measure]),
                   budget->cause[measure]);
    else if (used == UNKNOWN)
        flag_unknown(row, measure, findings);
}

static void check_occupancy(const Row *row, Findings *findings)
{
    const Occupancy *occupancy = &row->now.occupancy;
    const char *cause = row->budget.cause[BUDGET_OCCUPANCY];
    double floor = row->budget.limit[BUDGET_OCCUPANCY];
    if (!cause)
        return;
    if (!has_occupancy(&row->now))
        flag_unknown(row, BUDGET_OCCUPANCY, findings);
    else if (occupancy_below(occupancy->fraction, floor))
        with_cause(diagnose(findings, RULE_BUDGET_EXCEEDED, row->place,
                            "occupancy on %s is %.3g with %u threads, limited by %s, but the "
                            "budget asks for %.3g",
                            row->module->arch.text, occupancy->fraction, row->now.threads,
                            limit_names[occupancy->limit], floor),
                   cause);
}

static void check_budget(const Row *row, Findings *findings)
{
    const Resources *used = &row->now.figures;
    check_ceiling(row, BUDGET_REGISTERS, used->registers, UNKNOWN, findings);
    check_ceiling(row, BUDGET_SPILL_BYTES, resources_spills(used), used->spill_stores, findings);
    check_ceiling(row, BUDGET_STACK_BYTES, used->total_stack, used->stack, findings);
    check_occupancy(row, findings);
}

static void check_cap(const Row *row, Findings *findings)
{
    unsigned asked = tuning_value(row->tuning, KW_MAXNREG), used = row->now.figures.registers;
    if (asked && used != UNKNOWN && used > asked)
        with_help(diagnose(findings, RULE_CAP_EXCEEDED, row->place,
                           "ptxas used %u registers, though .maxnreg is %u", used, asked),
                  "ask for %u or more", used);
}

static void check_launch_against_bound(const Row *row, Findings *findings)
{
    const Setting *bound = tuning_bound(row->tuning);
    if (!bound || !row->launch.from_rule)
        return;
    uint64_t threads = row->launch.threads, allowed = setting_product(bound);
    if (bound->keyword == KW_REQNTID ? threads != allowed : threads > allowed)
        with_help(diagnose(findings, RULE_UNLAUNCHABLE, row->place,
                           "\"launch\" has %u threads, but its %s is %zu", row->launch.threads,
                           keywords[bound->keyword].feature.name, (size_t)allowed),
                  "correct \"launch\" in the policy, or the kernel's bound");
}

/* Under .maxntid a smaller block may still launch. */
static void check_block_fits(const Row *row, Findings *findings)
{
    const Measurement *now = &row->now;
    const Target *arch = row->module->target;
    Limit limit = now->occupancy.limit;
    if (now->occupancy.blocks || limit == LIMIT_THREADS)
        return;
    if (limit != LIMIT_REGISTERS) {
        with_help(diagnose(findings, RULE_UNLAUNCHABLE, row->place,
                           "a block needs more %s than %s has", limit_names[limit], arch->name),
                  "use less, or compile for an architecture that has more");
        return;
    }
    bool optional = now->threads_from == THREADS_BOUND && !row->tuning->of[KW_REQNTID].keyword;
    with_help(diagnose(findings, optional ? RULE_UNREACHABLE_BOUND : RULE_UNLAUNCHABLE, row->place,
                       "a block of %u threads cannot launch on %s with %u registers each",
                       now->threads, arch->name, now->figures.registers),
              "a cap that would fit is \"maxnreg\": %u",
              cap_for_blocks(&arch->chip, now->threads, 1));
}

void judge_row(const Row *row, Findings *findings)
{
    if (row->untried)
        wanted_report_untried(&(Wanted){.untried = row->untried}, findings, row->place);
    check_cap(row, findings);
    check_budget(row, findings);
    check_launch_against_bound(row, findings);
    check_block_fits(row, findings);
}

void flag_idle_budgets(const Usage *usage, Findings *findings)
{
    for (size_t i = 0; i < usage->policy->rules.len; i++) {
        const PolicyRule *rule = &usage->policy->rules.at[i];
        if (!rule->budget || !rule->files.len || rule->optional || usage->rules[i])
            continue;
        Place place = {usage->policy->path, .subject.allowed = rule->allow};
        with_help(diagnose(findings, RULE_BUDGET_UNKNOWN, place,
                           "the budget of %s was not checked: its \"files\" fit no input, and a "
                           "binary does not keep the names of its sources",
                           rule->label),
                  "choose its kernels by \"match\" alone, or add \"optional\": true");
    }
}

void budgets_check_cubin(Scope *scope, const Policy *policy, const char *path, const Cubin *cubin,
                         const char *name, Findings *findings)
{
    scope = scope_child(scope);
    const Measured *module = measure_cubin(scope, cubin, &(CubinContext){policy, path, name});
    EACH (const Row, row, module->rows)
        check_budget(row, findings);
    release(scope);
}

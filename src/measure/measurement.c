#include "measure/measurement.h"

/* Occupancies are multiples of 1/64 or 1/48, and people and JSON round them. */
static const double ROUNDING = 0.005;

Measurement measurement_of(const Resources *figures, const Tuning *tuning, const Target *arch,
                           Launch launch)
{
    const Setting *bound = tuning_bound(tuning);
    Demand demand = {launch.threads, figures->registers, figures->shared + launch.shared,
                     figures->barriers};
    ThreadsFrom from = bound ? THREADS_BOUND : launch.threads ? THREADS_GIVEN : THREADS_LARGEST;
    if (from == THREADS_BOUND)
        demand.threads = (unsigned)min_size(
            setting_product(bound), bound->keyword == KW_REQNTID ? UINT16_MAX : BLOCK_THREADS_MAX);
    else if (from == THREADS_LARGEST)
        demand.threads = largest_block(arch, demand);
    Occupancy occupancy = occupancy_of(arch, demand);
    if (from == THREADS_LARGEST && !demand.threads)
        occupancy.limit = LIMIT_SHARED; /* one warp always has registers enough */
    return (Measurement){true,           *figures, cap_of(tuning, &arch->chip).registers,
                         demand.threads, from,     occupancy};
}

static void check_budget(const Row *row, Findings *findings)
{
    static const char *const units[BUDGET_COUNT] = {"registers", "bytes of spill stores",
                                                    "bytes of stack"};
    const Resources *figures = &row->now.figures;
    const Budget *budget = &row->budget;
    const unsigned used[] = {[BUDGET_REGISTERS] = figures->registers,
                             [BUDGET_SPILL_BYTES] = resources_spills(figures),
                             [BUDGET_STACK_BYTES] = figures->total_stack};
    for (size_t i = 0; i < COUNT(used); i++)
        if (budget->cause[i] && used[i] > budget->limit[i])
            with_cause(diagnose(findings, RULE_BUDGET_EXCEEDED, row->place,
                                "%u %s, but the budget for %s is %.0f", used[i], units[i],
                                budget_names[i], budget->limit[i]),
                       budget->cause[i]);
    const Occupancy *occupancy = &row->now.occupancy;
    if (budget->cause[BUDGET_OCCUPANCY] &&
        occupancy->fraction + ROUNDING < budget->limit[BUDGET_OCCUPANCY])
        with_cause(
            diagnose(
                findings, RULE_BUDGET_EXCEEDED, row->place,
                "occupancy is %.3g with %u threads, limited by %s, but the budget asks for %.3g",
                occupancy->fraction, row->now.threads, limit_names[occupancy->limit],
                budget->limit[BUDGET_OCCUPANCY]),
            budget->cause[BUDGET_OCCUPANCY]);
}

/* Under .maxntid a smaller block may still launch. */
static void check_launch(const Row *row, const Target *arch, Findings *findings)
{
    const Measurement *now = &row->now;
    Limit limit = now->occupancy.limit;
    if (now->occupancy.blocks || limit == LIMIT_THREADS)
        return;
    if (limit != LIMIT_REGISTERS) {
        with_help(diagnose(findings, RULE_UNLAUNCHABLE, row->place,
                           "a block needs more %s than %s has", limit_names[limit], arch->name),
                  "use less, or compile for an architecture that has more");
        return;
    }
    bool optional = now->threads_from == THREADS_BOUND && !row->tuning.of[KW_REQNTID].keyword;
    with_help(diagnose(findings, optional ? RULE_UNREACHABLE_BOUND : RULE_UNLAUNCHABLE, row->place,
                       "a block of %u threads cannot launch on %s with %u registers each",
                       now->threads, arch->name, now->figures.registers),
              "a cap that would fit is \"maxnreg\": %u",
              cap_for_blocks(&arch->chip, now->threads, 1));
}

static void check_baseline(const Row *row, Findings *findings)
{
    const Measurement *now = &row->now, *old = &row->baseline;
    unsigned stores = resources_spills(&now->figures), old_stores = resources_spills(&old->figures);
    if (stores > old_stores)
        diagnose(findings, RULE_REGRESSION, row->place, "spill stores rose from %u to %u bytes",
                 old_stores, stores);
    else if (now->figures.spill_loads > old->figures.spill_loads)
        diagnose(findings, RULE_REGRESSION, row->place, "spill loads rose from %u to %u bytes",
                 old->figures.spill_loads, now->figures.spill_loads);
    if (now->occupancy.fraction + ROUNDING < old->occupancy.fraction)
        diagnose(findings, RULE_REGRESSION, row->place, "occupancy fell from %.3g to %.3g",
                 old->occupancy.fraction, now->occupancy.fraction);
}

void row_judge(const Row *row, const Target *arch, Findings *findings)
{
    unsigned asked = tuning_value(&row->tuning, KW_MAXNREG);
    if (asked && row->now.figures.registers > asked)
        with_help(diagnose(findings, RULE_CAP_EXCEEDED, row->place,
                           "ptxas used %u registers, though .maxnreg is %u",
                           row->now.figures.registers, asked),
                  "ask for %u or more", row->now.figures.registers);
    check_budget(row, findings);
    check_launch(row, arch, findings);
    if (row->baseline.taken)
        check_baseline(row, findings);
}

#include "measure/comparison.h"

#include "measure/judge.h"

const char *const change_names[CHANGE_COUNT] = {
    "unchanged", "new architecture", "changed", "better", "new", "worse"};

static bool has_own_block_size(const Measurement *measurement)
{
    return measurement->threads_from <= THREADS_RULE;
}

/*
 * Occupancies at two assumed block sizes say nothing about the code. So the size that the baseline
 * assumed is kept, unless the kernel now has one of its own.
 */
static void align_launches(Comparison *comparison, const Target *arch)
{
    Measurement *now = &comparison->now, *old = &comparison->old;
    bool same_size = now->threads == old->threads;
    if (!now->dynamic_shared && old->dynamic_shared) {
        now->dynamic_shared = old->dynamic_shared;
        measurement_relaunch(now, arch, now->threads_from, now->threads);
    }
    if (has_own_block_size(now)) {
        if (!has_own_block_size(old) && !same_size)
            measurement_relaunch(old, arch, now->threads_from, now->threads);
    } else if (old->threads_from == THREADS_BEST) {
        if (now->threads_from != THREADS_BEST)
            measurement_relaunch(old, arch, now->threads_from, now->threads);
    } else if (!same_size && old->threads != UNKNOWN) {
        measurement_relaunch(now, arch, THREADS_BASELINE, old->threads);
    }
}

/* ptxpost 0.1 recorded no barriers, and only the kernel's own frame as its stack. */
static void fill_gaps_of_0_1(Resources *old, const Resources *now)
{
    old->barriers = now->barriers;
    if (now->total_stack != now->stack)
        old->total_stack = UNKNOWN;
}

/* The user can have these figures, by giving the linked file or by installing ptxas. */
static bool is_unmeasured(const Row *row)
{
    const Resources *figures = &row->now.figures;
    return figures->registers == UNKNOWN ||
           (row->module->unlinked && measurement_has_unknown(&row->now));
}

static void flag_unmeasured(const Row *row, Findings *findings)
{
    with_why_unknown(
        diagnose(findings, RULE_UNMEASURED, row->place,
                 "its figures on %s are not final, so the baseline cannot vouch for it",
                 row->module->arch.text),
        row);
}

typedef struct {
    const Row *row;
    const char *arch;
    Findings *findings;
    bool worse, better;
    const char *uncompared; /* the first figure that the baseline lacks, or NULL */
} Judge;

static void flag_now_unknown(Judge *judge, const char *what)
{
    if (is_unmeasured(judge->row))
        return;
    judge->worse = true;
    with_why_unknown(diagnose(judge->findings, RULE_REGRESSION, judge->row->place,
                              "its %s on %s can no longer be measured", what, judge->arch),
                     judge->row);
}

/* Returns whether it rose. */
static bool compare_bytes(Judge *judge, const char *what, unsigned old, unsigned now)
{
    if (old == UNKNOWN || now == UNKNOWN)
        return false;
    if (now > old)
        diagnose(judge->findings, RULE_REGRESSION, judge->row->place,
                 "%s on %s rose from %u to %u bytes", what, judge->arch, old, now);
    judge->worse |= now > old;
    judge->better |= now < old;
    return now > old;
}

/* A figure with the kernel's callees, and without. */
typedef struct {
    unsigned whole, own;
} Bytes;

static bool compare_totals(Judge *judge, const char *what, Bytes old, Bytes now)
{
    if (old.whole == UNKNOWN) {
        if (now.whole && !judge->uncompared)
            judge->uncompared = what;
        return compare_bytes(judge, what, old.own, now.own);
    }
    if (now.whole != UNKNOWN)
        return compare_bytes(judge, what, old.whole, now.whole);
    flag_now_unknown(judge, what);
    return compare_bytes(judge, what, old.own, now.own);
}

static void compare_memory(Judge *judge, const Resources *old, const Resources *now)
{
    bool more_stores =
        compare_totals(judge, "spill stores", (Bytes){resources_spills(old), old->spill_stores},
                       (Bytes){resources_spills(now), now->spill_stores});
    /* Only the kernel's own loads are known, and these rise when a callee is inlined. */
    if (!more_stores && now->callee_spill_stores >= old->callee_spill_stores)
        compare_bytes(judge, "spill loads", old->spill_loads, now->spill_loads);
    compare_totals(judge, "stack", (Bytes){old->total_stack, old->stack},
                   (Bytes){now->total_stack, now->stack});
}

static void compare_occupancy(Judge *judge, const Measurement *old, const Measurement *now)
{
    double from = old->occupancy.fraction, to = now->occupancy.fraction;
    if (!has_occupancy(old)) {
        if (to < 1 && !judge->uncompared)
            judge->uncompared = "occupancy";
    } else if (!has_occupancy(now)) {
        flag_now_unknown(judge, "occupancy");
    } else if (occupancy_below(to, from)) {
        judge->worse = true;
        diagnose(judge->findings, RULE_REGRESSION, judge->row->place,
                 "occupancy on %s fell from %.3g to %.3g with %u threads", judge->arch, from, to,
                 now->threads);
    } else {
        judge->better |= occupancy_below(from, to);
    }
}

static bool figures_differ(const Measurement *old, const Measurement *now)
{
    const Resources *a = &old->figures, *b = &now->figures;
    return a->registers != b->registers || a->shared != b->shared || a->stack != b->stack ||
           a->spill_stores != b->spill_stores || a->spill_loads != b->spill_loads ||
           old->threads != now->threads;
}

Comparison compare_with_old(const Row *row, const BaselineKernel *old, Findings *findings)
{
    Comparison comparison = {CHANGE_NONE, row->now, old->measurement};
    if (old->from_0_1)
        fill_gaps_of_0_1(&comparison.old.figures, &row->now.figures);
    align_launches(&comparison, row->module->target);
    Judge judge = {row, row->module->arch.text, findings};
    compare_memory(&judge, &comparison.old.figures, &comparison.now.figures);
    compare_occupancy(&judge, &comparison.old, &comparison.now);
    if (is_unmeasured(row))
        flag_unmeasured(row, findings);
    else if (judge.uncompared)
        with_why_unknown(diagnose(findings, RULE_NOT_COMPARED, row->place,
                                  "the baseline has no figure for its %s on %s", judge.uncompared,
                                  judge.arch),
                         row);
    if (judge.worse)
        comparison.change = CHANGE_WORSE;
    else if (judge.better)
        comparison.change = CHANGE_BETTER;
    else if (figures_differ(&comparison.old, &comparison.now))
        comparison.change = CHANGE_NEUTRAL;
    return comparison;
}

Comparison compare_as_new(const Row *row, Findings *findings)
{
    const char *arch = row->module->arch.text;
    unsigned spills = resources_spills(&row->now.figures);
    if (is_unmeasured(row))
        flag_unmeasured(row, findings);
    else if (spills == UNKNOWN)
        with_why_unknown(diagnose(findings, RULE_REGRESSION, row->place,
                                  "it is new, and its spills on %s cannot be measured", arch),
                         row);
    if (spills && spills != UNKNOWN)
        diagnose(findings, RULE_REGRESSION, row->place,
                 "it is new, and has %u bytes of spill stores on %s", spills, arch);
    return (Comparison){CHANGE_NEW, row->now};
}

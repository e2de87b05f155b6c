#include "measure/measurement.h"

#include <strings.h>

enum { BARRIERS_MAX = 16 };

const char *const threads_from_names[THREADS_FROM_COUNT] = {"bound", "launch", "given", "best",
                                                            "baseline"};

Launch launch_for(Launch flags, const KernelLaunch *rule)
{
    return (Launch){rule->threads_cause ? rule->threads : flags.threads,
                    rule->shared_cause ? rule->shared : flags.shared, rule->threads_cause != NULL};
}

/* An unknown number of barriers does no harm where even the most would not be the limit. */
static bool barriers_may_limit(const Target *arch, Demand demand, Occupancy without)
{
    demand.barriers = BARRIERS_MAX;
    return occupancy_of(arch, demand).blocks != without.blocks;
}

void measurement_relaunch(Measurement *measurement, const Target *arch, ThreadsFrom from,
                          unsigned threads)
{
    const Resources *figures = &measurement->figures;
    bool best = from == THREADS_BEST, barriers_known = figures->barriers != UNKNOWN;
    Demand demand = {threads, figures->registers,
                     figure_sum(figures->shared, measurement->dynamic_shared),
                     barriers_known ? figures->barriers : 0};
    measurement->threads_from = from;
    measurement->threads = best ? UNKNOWN : threads;
    measurement->occupancy = (Occupancy){.blocks = UNKNOWN};
    if (!arch || demand.registers == UNKNOWN || demand.shared == UNKNOWN)
        return;
    if (best)
        measurement->threads = demand.threads = best_block(arch, demand);
    Occupancy occupancy = occupancy_of(arch, demand);
    if (best && !demand.threads)
        occupancy.limit = LIMIT_SHARED; /* one warp always has registers enough */
    if (barriers_known || !barriers_may_limit(arch, demand, occupancy))
        measurement->occupancy = occupancy;
}

static ThreadsFrom threads_source(const Setting *bound, Launch launch)
{
    if (launch.from_rule)
        return THREADS_RULE;
    if (bound)
        return THREADS_BOUND;
    return launch.threads ? THREADS_GIVEN : THREADS_BEST;
}

Measurement measurement_of(const Resources *figures, const Tuning *tuning, const Target *arch,
                           Launch launch)
{
    Measurement measurement = {.taken = true,
                               .figures = *figures,
                               .cap = arch ? cap_of(tuning, &arch->chip).registers : UNKNOWN,
                               .dynamic_shared = launch.shared};
    const Setting *bound = tuning_bound(tuning);
    ThreadsFrom from = threads_source(bound, launch);
    if (from == THREADS_BOUND)
        launch.threads = (unsigned)min_size(
            setting_product(bound), bound->keyword == KW_REQNTID ? UINT16_MAX : BLOCK_THREADS_MAX);
    measurement_relaunch(&measurement, arch, from, launch.threads);
    return measurement;
}

/* Occupancies are multiples of 1/64, 1/48 or 1/32. */
bool occupancy_below(double fraction, double other)
{
    return fraction + 0.005 < other;
}

bool measurement_has_unknown(const Measurement *measurement)
{
    const Resources *figures = &measurement->figures;
    return resources_spills(figures) == UNKNOWN || figures->total_stack == UNKNOWN ||
           !has_occupancy(measurement);
}

static unsigned known(unsigned figure)
{
    return figure == UNKNOWN ? 0 : figure;
}

bool measurement_spills(const Measurement *measurement)
{
    return known(measurement->figures.spill_stores) ||
           known(measurement->figures.callee_spill_stores);
}

SortKey sort_key_parse(const char *word)
{
    static const char *const names[SORT_KEY_COUNT] = {"spills",    "stack",  "occupancy",
                                                      "registers", "shared", "name"};
    for (SortKey key = 0; key < SORT_KEY_COUNT; key++)
        if (strcasecmp(word, names[key]) == 0)
            return key;
    fail("--sort takes spills, registers, stack, shared, occupancy or name, not '%.60s'", word);
}

/* `part` is what is certain of a `whole` that may be unknown. */
static double rank(unsigned whole, unsigned part)
{
    return whole == UNKNOWN ? known(part) + 0.5 : whole;
}

double measurement_badness(const Measurement *measurement, SortKey key)
{
    const Resources *figures = &measurement->figures;
    switch (key) {
    case SORT_SPILLS:
        return rank(resources_spills(figures), figures->spill_stores);
    case SORT_STACK:
        return rank(figures->total_stack, figures->stack);
    case SORT_OCCUPANCY:
        return has_occupancy(measurement) ? 100 * (1 - measurement->occupancy.fraction) : 0.5;
    case SORT_REGISTERS:
        return rank(figures->registers, 0);
    default:
        return rank(figures->shared, 0);
    }
}

static int compare_by(const Measurement *a, const Measurement *b, SortKey key)
{
    return compare_reals(measurement_badness(b, key), measurement_badness(a, key));
}

int measurement_compare(const Measurement *a, const Measurement *b, SortKey key)
{
    int order = key == SORT_NAME ? 0 : compare_by(a, b, key);
    for (SortKey next = 0; next < SORT_NAME && !order; next++)
        order = compare_by(a, b, next);
    return order;
}

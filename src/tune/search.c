#include "tune/search.h"

#include <math.h>

/* A gain smaller than this is not worth a rule, however steady the timings. */
static const double LEAST_GAIN = 0.01;

Candidates search_candidates(Scope *scope, const Tuning *tuning, const Target *arch,
                             unsigned threads)
{
    Candidates candidates = {0};
    PUSH(scope, candidates) = (Candidate){CAP_AS_IS};
    if (tuning->of[KW_MAXNREG].keyword)
        PUSH(scope, candidates) = (Candidate){CAP_NONE};
    Cap cap = cap_of(tuning, &arch->chip);
    /* Above what the directives imply, a cap has no effect or breaks the promise of the bound. */
    unsigned top = cap.bound_honoured ? cap.implied : REGISTERS_MAX;
    for (unsigned most = 0; top >= arch->chip.min_registers; top--) {
        unsigned blocks = occupancy_of(arch, (Demand){threads, top}).blocks;
        if (blocks > most)
            PUSH(scope, candidates) = (Candidate){CAP_SET, top};
        most = blocks;
    }
    return candidates;
}

Tuning candidate_tuning(const Candidate *candidate, Tuning tuning)
{
    if (candidate->kind != CAP_AS_IS)
        tuning.of[KW_MAXNREG] =
            candidate->kind == CAP_SET ? (Setting){KW_MAXNREG, 1, {candidate->cap}} : (Setting){0};
    return tuning;
}

static bool fits(const Candidate *candidate, unsigned max_spill)
{
    const Measurement *measurement = &candidate->measurement;
    return measurement->taken && resources_spills(&measurement->figures) <= max_spill;
}

/* The blocks that the kernel would have if it used all of `cap`. */
static unsigned blocks_at(const Measurement *as_is, const Target *arch, unsigned cap)
{
    Measurement capped = *as_is;
    capped.figures.registers = cap;
    measurement_relaunch(&capped, arch, THREADS_GIVEN, as_is->threads);
    return capped.occupancy.blocks;
}

/* Whether `cap`, with which the kernel would have `blocks`, could improve on it as it is. */
static bool could_win(const Candidate *as_is, unsigned cap, unsigned blocks, unsigned max_spill)
{
    const Measurement *now = &as_is->measurement;
    if (!now->occupancy.blocks)
        return true;
    bool spills_less = measurement_spills(now) && cap >= now->figures.registers && cap != now->cap;
    if (!fits(as_is, max_spill))
        return spills_less;
    return blocks > now->occupancy.blocks || (blocks == now->occupancy.blocks && spills_less);
}

Candidate *search_next(Candidates candidates, const Target *arch, unsigned max_spill)
{
    const Candidate *as_is = candidates.at;
    Candidate
        *open[REGISTERS_MAX]; /* below the lowest cap that fits, above the highest that fails */
    size_t count = 0;
    unsigned most = 0;
    for (Candidate *next = candidates.at + 1; next < candidates.at + candidates.len; next++) {
        if (next->kind == CAP_NONE) {
            if (!candidate_tried(next) && measurement_spills(&as_is->measurement))
                return next;
            continue;
        }
        /* Shared memory or barriers may deny a step the blocks that its registers allow. */
        unsigned blocks = blocks_at(&as_is->measurement, arch, next->cap);
        bool gains = blocks > most;
        most = blocks;
        if (fits(next, max_spill))
            count = 0;
        else if (candidate_tried(next))
            break;
        else if (gains && could_win(as_is, next->cap, blocks, max_spill))
            open[count++] = next;
    }
    if (!count)
        return NULL;
    /* A kernel seldom gives up more than a step or two without any spill. */
    bool near = max_spill == 0 && fits(as_is, 0);
    return open[near ? 0 : (count - 1) / 2];
}

/* Of two that are as good, the earlier stays: the kernel as it is, and then the higher cap. */
static bool is_better(const Measurement *a, const Measurement *b, unsigned max_spill)
{
    unsigned spills = resources_spills(&a->figures), other = resources_spills(&b->figures);
    if (!a->occupancy.blocks != !b->occupancy.blocks)
        return a->occupancy.blocks > 0;
    if (spills != other && (spills > max_spill || other > max_spill))
        return spills < other;
    return a->occupancy.blocks != b->occupancy.blocks ? a->occupancy.blocks > b->occupancy.blocks
                                                      : spills < other;
}

const Candidate *search_by_occupancy(Candidates candidates, unsigned max_spill)
{
    const Candidate *best = candidates.at;
    EACH (const Candidate, candidate, candidates)
        if (candidate->measurement.taken &&
            is_better(&candidate->measurement, &best->measurement, max_spill))
            best = candidate;
    return best;
}

double candidate_median(const Candidate *candidate)
{
    return candidate->times[TIMINGS / 2];
}

/* The first and last timings are left out: one slow run, such as the first, is not noise. */
static double noise(const Candidate *candidate)
{
    return candidate->times[TIMINGS - 2] - candidate->times[1];
}

const Candidate *search_by_time(Candidates candidates)
{
    const Candidate *as_is = candidates.at, *best = as_is;
    EACH (const Candidate, candidate, candidates) {
        if (!candidate->timed)
            continue;
        double gain = candidate_median(as_is) - candidate_median(candidate);
        bool apart = candidate->times[TIMINGS - 2] < as_is->times[0];
        bool wins = apart && gain > noise(as_is) + noise(candidate) &&
                    gain > LEAST_GAIN * fabs(candidate_median(as_is));
        if ((wins || !as_is->timed) &&
            (!best->timed || candidate_median(candidate) < candidate_median(best)))
            best = candidate;
    }
    return best;
}

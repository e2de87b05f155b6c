#include "tune/search.h"

#include <ctype.h>
#include <stdlib.h>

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
    /* Above what .minnctapersm implies, a cap has no effect. */
    unsigned top = cap.blocks_honoured ? cap.implied : REGISTERS_MAX;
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
        if (candidate->reading.taken && is_better(&candidate->reading, &best->reading, max_spill))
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
                    gain > LEAST_GAIN * candidate_median(as_is);
        if ((wins || !as_is->timed) &&
            (!best->timed || candidate_median(candidate) < candidate_median(best)))
            best = candidate;
    }
    return best;
}

/* As strtod, but "1,002.5" is one number. Returns its end. */
static const char *read_number(const char *text, double *number)
{
    static const char digits[] = "0123456789";
    char *end;
    *number = strtod(text, &end);
    for (size_t len = strspn(text, digits);
         len <= 3 && text + len == end && *end == ',' && strspn(end + 1, digits) == 3; len = 3) {
        text = end + 1;
        *number = *number * 1000 + strtod(text, &end);
    }
    return end;
}

bool last_number(Str text, double *number)
{
    bool found = false;
    for (const char *c = text.ptr, *end = c + text.len; c < end;) {
        if (is_digit(c[0]) || (c[0] == '.' && is_digit(c[1]))) {
            c = read_number(c, number);
            found = true;
        } else if (isalpha((unsigned char)*c) || *c == '_') {
            while (isalnum((unsigned char)*c) || *c == '_' || (*c == '.' && is_digit(c[-1])))
                c++;
        } else {
            c++;
        }
    }
    return found;
}

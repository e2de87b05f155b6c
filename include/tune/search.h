/* Which register caps to try on one kernel, and which of them to choose. */
#ifndef TUNE_SEARCH_H
#define TUNE_SEARCH_H

#include "measure/measurement.h"

enum { TIMINGS = 5 };

typedef struct {
    enum { CAP_AS_IS, CAP_NONE, CAP_SET } kind;
    unsigned cap;
    Measurement measurement; /* not taken if it was refused, or has not been tried */
    const char *refusal;
    bool unknown; /* it was assembled, and `refusal` says why that gave no figures to go by */
    double times[TIMINGS]; /* in rising order, once all are there */
    bool timed;
} Candidate;

/* The first is the kernel as it is. The caps come last, from the highest to the lowest. */
typedef VEC(Candidate) Candidates;

static inline bool candidate_tried(const Candidate *candidate)
{
    return candidate->measurement.taken || candidate->refusal;
}

/* The cap at the top of each occupancy step, and no cap. */
Candidates search_candidates(Scope *scope, const Tuning *tuning, const Target *arch,
                             unsigned threads);
/* The directives of a kernel with this candidate's cap. */
Tuning candidate_tuning(const Candidate *candidate, Tuning tuning);
/*
 * The candidate to try next for search_by_occupancy, once the first has been measured; NULL when
 * none that is left can win. It takes a lower cap never to spill less than a higher one.
 */
Candidate *search_next(Candidates candidates, const Target *arch, unsigned max_spill);
/* The highest occupancy within `max_spill`; failing that, the fewest spills. */
const Candidate *search_by_occupancy(Candidates candidates, unsigned max_spill);
/* The fastest, if it beats the first by more than the noise of both. */
const Candidate *search_by_time(Candidates candidates);
double candidate_median(const Candidate *candidate);

#endif

/* Trying register caps on one kernel, and choosing among them. */
#ifndef TUNE_SEARCH_H
#define TUNE_SEARCH_H

#include "measure/measurement.h"

enum { TIMINGS = 5 };

typedef struct {
    enum { CAP_AS_IS, CAP_NONE, CAP_SET } kind;
    unsigned cap;
    Measurement reading; /* not taken if it was refused */
    const char *refusal;
    double times[TIMINGS]; /* in rising order, once all are there */
    bool timed;
} Candidate;

/* The first is the kernel as it is. */
typedef VEC(Candidate) Candidates;

/* The cap at the top of each occupancy step, and no cap. */
Candidates search_candidates(Scope *scope, const Tuning *tuning, const Target *arch,
                             unsigned threads);
/* The directives of a kernel with this candidate's cap. */
Tuning candidate_tuning(const Candidate *candidate, Tuning tuning);
/* The highest occupancy within `max_spill`; failing that, the fewest spills. */
const Candidate *search_by_occupancy(Candidates candidates, unsigned max_spill);
/* The fastest, if it beats the first by more than the noise of both. */
const Candidate *search_by_time(Candidates candidates);
double candidate_median(const Candidate *candidate);
/* The last number in `text`, apart from digits inside words such as sm_80. */
bool last_number(Str text, double *number);

#endif

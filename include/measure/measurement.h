/* A kernel's resources on one architecture, and the occupancy that they allow. */
#ifndef MEASURE_MEASUREMENT_H
#define MEASURE_MEASUREMENT_H

#include "isa/occupancy.h"
#include "isa/resources.h"
#include "policy/policy.h"

/* What the user says about a launch; 0 where nothing is said. */
typedef struct {
    unsigned threads, shared;
    bool from_rule; /* `threads` is meant for this kernel, and so outranks its .maxntid */
} Launch;

/* The command line's `flags`, overridden by a rule's "launch". */
Launch launch_for(Launch flags, const KernelLaunch *rule);

/* Where a block size comes from. The first two belong to the kernel; the others are assumed. */
typedef enum {
    THREADS_BOUND,
    THREADS_RULE,
    THREADS_GIVEN,
    THREADS_BEST,
    THREADS_BASELINE,
    THREADS_FROM_COUNT
} ThreadsFrom;

extern const char *const threads_from_names[THREADS_FROM_COUNT];

typedef struct {
    bool taken; /* false: there is no such measurement */
    Resources figures;
    unsigned cap;     /* REGISTERS_MAX if there is none; may be UNKNOWN */
    unsigned threads; /* in the block that `occupancy` is for; may be UNKNOWN */
    ThreadsFrom threads_from;
    Occupancy occupancy; /* if it depends on an unknown figure, `blocks` is UNKNOWN */
    unsigned dynamic_shared;
} Measurement;

/* `arch` is NULL for one that is not in the table. */
Measurement measurement_of(const Resources *figures, const Tuning *tuning, const Target *arch,
                           Launch launch);
/* Works out the occupancy for another block size. With THREADS_BEST, `threads` is ignored. */
void measurement_relaunch(Measurement *measurement, const Target *arch, ThreadsFrom from,
                          unsigned threads);

static inline bool has_occupancy(const Measurement *measurement)
{
    return measurement->occupancy.blocks != UNKNOWN;
}

/* Whether `fraction` is less than `other` by more than people and baselines round away. */
bool occupancy_below(double fraction, double other);
/* Whether a figure that a budget could limit is unknown. */
bool measurement_has_unknown(const Measurement *measurement);
/* Whether the kernel or a callee is known to spill. */
bool measurement_spills(const Measurement *measurement);

typedef enum {
    SORT_SPILLS,
    SORT_STACK,
    SORT_OCCUPANCY,
    SORT_REGISTERS,
    SORT_SHARED,
    SORT_NAME,
    SORT_KEY_COUNT
} SortKey;

/* The argument of --sort. Fails on any other word. */
SortKey sort_key_parse(const char *word);
/* Higher is worse. An unknown figure ranks between none and the least. Not for SORT_NAME. */
double measurement_badness(const Measurement *measurement, SortKey key);
/* For qsort, worst first: by `key`, and then by the other figures. */
int measurement_compare(const Measurement *a, const Measurement *b, SortKey key);

#endif

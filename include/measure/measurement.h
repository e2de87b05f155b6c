/* What ptxas made of a kernel, and whether that is good enough. */
#ifndef MEASURE_MEASUREMENT_H
#define MEASURE_MEASUREMENT_H

#include "isa/occupancy.h"
#include "policy/policy.h"
#include "tool/ptxas_log.h"

/* What the command line says about launches; 0 where it says nothing. */
typedef struct {
    unsigned threads, shared;
} Launch;

typedef enum { THREADS_BOUND, THREADS_GIVEN, THREADS_LARGEST } ThreadsFrom;

typedef struct {
    bool taken; /* false: there is no such reading */
    Resources figures;
    unsigned cap;
    unsigned threads; /* in the block that `occupancy` is for */
    ThreadsFrom threads_from;
    Occupancy occupancy;
} Measurement;

Measurement measurement_of(const Resources *figures, const Tuning *tuning, const Target *arch,
                           Launch launch);

/* One kernel of a report. */
typedef struct {
    const char *name;
    const char *json; /* its fields in `list`, as an open object */
    Place place;
    Tuning tuning, tuning_before;
    Budget budget;
    Measurement now, before, baseline;
} Row;

typedef VEC(Row) Rows;

/* Flags a missed budget, a cap that did not hold, a block that cannot launch, and a regression. */
void row_judge(const Row *row, const Target *arch, Findings *findings);

#endif

/* The kernels of one module on one architecture: what was measured, and what the policy asks. */
#ifndef MEASURE_ROW_H
#define MEASURE_ROW_H

#include "binary/cubin.h"
#include "measure/measurement.h"
#include "pipeline/job.h"

typedef struct {
    const struct Measured *module;
    Place place; /* its subject has the kernel's symbol */
    const Tuning *tuning;
    Budget budget;
    Launch launch;
    Numbers rules;             /* those that matched */
    const PolicyRule *untried; /* as in a Wanted */
    Measurement now;
    const char *why_unknown;   /* a clause, or NULL */
    const Measurement *before; /* without the policy; or NULL */

    /* Set once all modules are measured. */
    const struct Identity *identity;
    size_t kernel; /* a number that it shares with its rows for other architectures */
    struct Comparison *comparison; /* NULL without a baseline */
    bool failed;
} Row;

typedef struct Measured {
    const Image *image; /* NULL for a cubin that is not among the inputs */
    ArchName arch;
    const Target *target; /* of `arch`; NULL if that is not in the table */
    unsigned toolkit;     /* 130 for CUDA 13.0; 0 if it is not known */
    bool unlinked;
    const Target *before_arch; /* what it was assembled for without the policy; NULL: it was not */
    bool before_refused;
    bool measured;   /* false: it has errors, and so no rows */
    Outcome outcome; /* of a cubin, only `findings`, `usage` and `complete` are set */
    VEC(Row) rows;
    const char *file; /* as kernel_file gives it; set once all modules are measured */
} Measured;

typedef VEC(Measured *) Modules;
typedef VEC(Row *) Rows;

static inline const char *row_symbol(const Row *row)
{
    return row->place.subject.kernel;
}

/* Adds a row that is not measured yet. It keeps copies of its arguments. */
Row *row_add(Scope *scope, Measured *module, Place place, const Tuning *tuning);
/* Takes the kernel's budget and launch. `flags` is what the command line says. */
void row_match(Scope *scope, Row *row, const Wanted *wanted, Launch flags);
/* The measurement of `code` under the row's launch. */
Measurement row_measurement(const Row *row, const CubinKernel *code, const Tuning *tuning,
                            const Target *arch);
void row_measure(Row *row, const CubinKernel *code);

/* What a cubin is measured under. */
typedef struct {
    const Policy *policy;
    const char *path; /* for the "files" of a rule */
    const char *name; /* shown as the place */
    Launch flags;
} CubinContext;

/* The result does not refer to `cubin`. */
Measured *measure_cubin(Scope *scope, const Cubin *cubin, const CubinContext *context);

#endif

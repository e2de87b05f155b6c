/* The figures of an earlier build, to compare with. */
#ifndef MEASURE_BASELINE_H
#define MEASURE_BASELINE_H

#include "binary/image.h"
#include "measure/measurement.h"

enum { BASELINE_VERSION = 2 };

/* The key under which a compact baseline has a block size, by where that came from. */
extern const char *const block_keys[THREADS_BEST];

typedef struct {
    const char *name;  /* readable */
    const char *label; /* the same, or its signature if the baseline needed that */
    ArchName arch;
    uint64_t key, signature_key; /* as in an Identity; the second is 0 if it was not stored */
    const char *file;            /* as kernel_file gives it, or the end of that; or "" */
    Measurement measurement;
    bool from_0_1; /* which recorded fewer figures */
} BaselineKernel;

typedef struct {
    const char *path;
    VEC(BaselineKernel) kernels;
    Numbers toolkits; /* as in a Cubin; none if they were not recorded */
} Baseline;

/* Takes what --save-baseline or --format json wrote. Fails on anything else, or with no kernels. */
Baseline *baseline_load(Scope *scope, const char *path);
/* The same, from NUL-terminated text. */
Baseline *baseline_parse(Scope *scope, const char *path, Str text);
/* Fails if `path` holds something other than a baseline, which saving one would destroy. */
void baseline_check_replaceable(Scope *scope, const char *path);

/* What tells apart kernels of one name: their file, and after a slash any `member` of it. */
const char *kernel_file(Scope *scope, const char *file, const char *member);
/* Keeps `toolkits` sorted, without repeats and without 0. */
void toolkits_add(Scope *scope, Numbers *toolkits, size_t toolkit);

#endif

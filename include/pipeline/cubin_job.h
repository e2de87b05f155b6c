/* One cubin against the policy: the rules that match its kernels, and whether it obeys them. */
#ifndef PIPELINE_CUBIN_JOB_H
#define PIPELINE_CUBIN_JOB_H

#include "binary/cubin.h"
#include "pipeline/job.h"

typedef struct {
    const Setup *setup; /* with `lint_input`, differences from the policy are reported as drift */
    const Image *image;
    const Cubin *cubin;
    const char *path; /* for the "files" of a rule */
    /* May be NULL. */
    void (*kernel)(void *context, const CubinKernel *kernel, const Wanted *wanted);
    void *context;
} CubinJob;

/* The outcome belongs to `scope`. What it would say of a PTX header is zero. */
Outcome cubin_job_run(Scope *scope, const CubinJob *job);

#endif

/* One module for each target that a module's kernels are given. */
#ifndef PIPELINE_SPLIT_H
#define PIPELINE_SPLIT_H

#include "pipeline/job.h"

typedef struct {
    Temp *file;           /* closed, and not yet committed */
    const Target *target; /* NULL for the map of kernels to files */
    const Edits *edits;   /* that lead from the input to the piece, if the job has `edits` */
} SplitFile;

typedef VEC(SplitFile) SplitFiles;

/* The input's file name without ".ptx"; "stdin" for standard input. */
const char *split_stem(Scope *scope, const char *path);
/*
 * Writes STEM.TARGET.ptx and STEM.json into `folder`, unless there is an error. Up to `threads`
 * pieces are written at once; 0 means one for each core.
 */
Outcome split_run(Scope *scope, const Job *job, const char *folder, unsigned threads,
                  SplitFiles *files);

#endif

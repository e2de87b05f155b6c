/* Building and assembling the candidates of a kernel. */
#ifndef TUNE_TRIAL_H
#define TUNE_TRIAL_H

#include "binary/image.h"
#include "io/stamp.h"
#include "tool/ptxas.h"
#include "tune/search.h"

typedef VEC(const Image *) Images;

/* One PTX module, as it is built for one architecture. */
typedef struct {
    const Image *image;
    Images cubins;        /* that the build may have made of it; a linked one after its input */
    const char *path;     /* for the "files" of a rule */
    const char *copy;     /* a temporary file with its text, if it came from a pipe */
    Stamp stamp;          /* of its file, before that was first read */
    const Target *target; /* of the PTX */
    const Target *arch;   /* that ptxas is given */
    const Target *when;   /* that its rules name: `arch`, unless ptxas lacks the module's target */
    const char *file;     /* a temporary file with the module as the policy leaves it */
    bool unlinked;        /* it is assembled with -c, which changes the figures */
} Variant;

/* One kernel of a variant. */
typedef struct {
    Variant *variant;
    const char *symbol;
    size_t number; /* among the module's kernels */
    Place place;
    Tuning tuning;
    Launch launch;
    Measurement rank;          /* what --sort goes by */
    const PolicyRule *earlier; /* the rule that an earlier run wrote for it, or NULL */
    bool carries_tuned_cap;    /* the input seems to have been built with such a rule */
    const char *skipped;       /* why it is not tuned; or NULL */
    const char *file;          /* the smallest module that gives the kernel the same code */
    Candidates candidates;
    const Candidate *choice; /* NULL unless it has been tuned */
} Trial;

typedef VEC(Trial *) Trials;

/* From the variant's `file`, sets its `unlinked`, and each trial's `file` or `skipped`. */
void trials_extract(Scope *scope, Variant *variant, Trials trials);
/* Writes `module` with the candidate's cap. Returns its path, or NULL and sets the refusal. */
const char *trial_write(Scope *scope, const Trial *trial, const char *module, Candidate *candidate);
/* Sets the candidate's measurement, or else its refusal, which belongs to `scope`. */
void trial_assemble(Scope *scope, const Ptxas *ptxas, const Trial *trial, Candidate *candidate);

#endif

/* Building, assembling and timing the candidates of a kernel. */
#ifndef TUNE_TRIAL_H
#define TUNE_TRIAL_H

#include "pipeline/module_index.h"
#include "tool/ptxas.h"
#include "tune/search.h"

/* What the trials on one module share. */
typedef struct {
    Job job; /* on a source that threads may read at once */
    const ModuleIndex *survey;
    const Ptxas *ptxas;
    const Target *arch;
    bool unlinked; /* the whole module needs ptxas -c, which changes the figures */
} Bench;

typedef struct {
    const char *name;
    size_t kernel; /* its number in the index */
    Tuning tuning;
    Launch launch;
    const char *pattern; /* a glob that matches no other kernel of the module */
    const char *skipped; /* why it is not tuned; or NULL */
    const char *module;  /* a temporary file with just this kernel; NULL for the whole module */
    Candidates candidates;
    const Candidate *choice;
} Trial;

/* Sets `module`, where a module of its own gives the kernel the same code, or else `skipped`. */
void trial_extract(Scope *scope, const Bench *bench, Trial *trial);
/* Sets the candidate's reading, or its refusal, on `scope`. */
void trial_assemble(Scope *scope, const Bench *bench, const Trial *trial, Candidate *candidate);
/* Times a shell command on each candidate that can launch and spills at most `max_spill`. */
void trial_time(Scope *scope, const Bench *bench, Trial *trial, const char *command,
                unsigned max_spill);

#endif

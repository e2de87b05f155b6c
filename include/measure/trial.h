/* Building, assembling and timing the candidates of a kernel. */
#ifndef MEASURE_TRIAL_H
#define MEASURE_TRIAL_H

#include "measure/search.h"
#include "pipeline/survey.h"
#include "tool/ptxas.h"

/* What the trials on one module share. */
typedef struct {
    Job job; /* on a source that threads may read at once */
    const Survey *survey;
    const Ptxas *ptxas;
    const Target *arch;
    bool has_pointers; /* to functions */
    bool unlinked;     /* the whole module needs ptxas -c, which changes the figures */
} Bench;

typedef struct {
    const char *name;
    NodeId node;
    Tuning tuning;
    Launch launch;
    const char *pattern; /* a glob that matches no other kernel of the module */
    const char *skipped; /* why it is not tuned; or NULL */
    const char *module;  /* a temporary file with just this kernel; NULL for the whole module */
    Candidates candidates;
    const Candidate *choice;
} Trial;

/* Whether the module calls a function that only the linker can supply. */
bool survey_needs_linking(Scope *scope, const Survey *survey, Source *source);
/* Whether the module makes indirect calls, or has tables of functions. */
bool survey_has_pointers(const Survey *survey);
/* Sets `module`, where a module of its own gives the kernel the same code, or else `skipped`. */
void trial_extract(Scope *scope, const Bench *bench, Trial *trial);
/* Sets the candidate's reading, or its refusal, on `scope`. */
void trial_assemble(Scope *scope, const Bench *bench, const Trial *trial, Candidate *candidate);
/* Times a shell command on each candidate that can launch and spills at most `max_spill`. */
void trial_time(Scope *scope, const Bench *bench, Trial *trial, const char *command,
                unsigned max_spill);

#endif

/* One module through every stage: parser, policy, rewriter, validator, output. */
#ifndef PIPELINE_JOB_H
#define PIPELINE_JOB_H

#include "io/output.h"
#include "policy/match.h"
#include "rewrite/editor.h"
#include "rewrite/inject_load.h"
#include "validate/validator.h"

/* What all the jobs of a run share. */
typedef struct {
    const Policy *policy;
    const Injection *injection; /* NULL if the policy injects nothing */
    Archs archs;
    bool lint_input;     /* judge the input, and report what the policy would change as drift */
    bool verified;       /* ptxas will see the result */
    const Scanner *scan; /* NULL for the fastest */
    bool uncached; /* no statement cache and no precedents; the result is the same, only slower */
    bool finds_lowest; /* fill in Outcome.lowest_target and Outcome.lowest_line */
} Setup;

typedef struct {
    const char *name;
    Place place;
    const Tuning *before, *tuning;
    const Wanted *wanted;
    const Target *target; /* NULL if it is unknown */
    SymbolId symbol;
} Kernel;

/* Any of these may be NULL. A module may be read several times, and only the last time counts. */
typedef struct {
    void (*restart)(void *context);
    /* `edit` is what brought in the text being read, or NULL. */
    void (*event)(void *context, const Event *event, const ItemEdit *edit);
    /* After the event for its header. */
    void (*kernel)(void *context, const Kernel *kernel);
    void *context;
    /* For each instruction, which makes the reading many times as slow. */
    void (*instruction)(void *context, const Instruction *instruction);
} Observer;

/* Part of a module, as a module of its own. */
typedef struct {
    ItemEdits edits; /* these include the injections */
    const Target *target;
    const char *target_cause; /* NULL: the kernels keep the input's target */
    const char *debug_cause;  /* set if the debug sections are gone */
} Submodule;

/* Only the first three are required. */
typedef struct {
    const Setup *setup;
    Source *source;
    const char *path; /* for the "files" of a rule */
    Output *output;
    const Target *arch; /* what "when" goes by; NULL: the module's final target */
    bool only_if_changed;
    Edits *edits;
    Spool *log; /* gets a line for each change */
    Observer observer;
    Porter *porter; /* for a job that has a second core to itself; it must outlast the output */
    const Submodule *submodule; /* to read in place of the whole module; or NULL */
    bool indexing;              /* read once, only for the observer; kernels may differ in target */
} Job;

typedef struct {
    Findings *findings;
    Usage usage;
    bool *injected; /* a flag for each injected symbol; NULL without any */
    ModuleTarget input, result;
    const char *unknown_target; /* the input's, as written, if it is not in the table; or NULL */
    Version lowest;       /* that the result could have; 0 if an unknown form leaves that open */
    uint64_t lowest_line; /* of something that needs that version, or 0 */
    LowestTarget lowest_target; /* of the input */
    const NameTable *names;     /* of the result; NULL if it could not be read */
    ItemEdits item_edits;
    size_t kernels;
    bool changed;
    bool debug;    /* the input has the debug option */
    bool complete; /* the parser understood all of it */
} Outcome;

/* The outcome belongs to `scope`. */
Outcome job_run(Scope *scope, const Job *job);
/* The symbols that the module uses and leaves to a linker. The names are the outcome's. */
Strings outcome_externs(Scope *scope, const Outcome *outcome);

#endif

/* What the commands share: the policy, the inputs, the findings and the exit status. */
#ifndef CMD_RUN_H
#define CMD_RUN_H

#include "base/pool.h"
#include "cmd/options.h"
#include "measure/measurement.h"
#include "pipeline/job.h"

typedef struct {
    Scope *scope;
    const Options *options;
    Setup setup;
    Strings inputs;
    Printer printer;
    Usage usage;
    bool *injected;
    size_t files, kernels;
    bool listed;     /* a module has been printed */
    bool troubled;   /* something could not be read, written or run */
    bool incomplete; /* some kernels may have gone unseen */
} Run;

/* Loads the policy. Findings will go to `stream`. If the injected PTX is faulty, there are no
 * inputs. */
Run *run_begin(Scope *scope, const Options *options, FILE *stream, Format format);
/* Takes the operands, or else standard input, as the inputs; with `folders`, looks inside those. */
void run_find_inputs(Run *run, bool folders);
/* Calls the two functions as a Work does, for each input. */
void run_inputs(Run *run, const char *progress, void (*work)(Task *, void *),
                void (*finish)(Task *, void *), void *context);
/* A job for one of the inputs, which it opens. */
Job run_job(const Run *run, Scope *scope, size_t index);
/* Reports why a task failed, if it did; returns false then. */
bool run_succeeded(Run *run, const Task *task);
/* Prints the outcome's findings and counts it. Returns false if they fail the run. */
bool run_take(Run *run, const Outcome *outcome);
/* Reports what matched nothing in the whole run. Returns false if that fails the run. */
bool run_check_unmatched(Run *run);
/* Returns the exit status. */
int run_end(Run *run);
unsigned run_jobs(const Run *run);
/* Also refuses more than one --arch. */
Launch run_launch(const Run *run);

extern const Command apply_command, check_command, list_command, report_command, tune_command,
    wrap_command, explain_command;

#endif

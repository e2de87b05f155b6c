/* What the commands share: the policy, the inputs, the findings and the exit status. */
#ifndef CMD_RUN_H
#define CMD_RUN_H

#include "base/pool.h"
#include "binary/inventory.h"
#include "cmd/options.h"
#include "measure/measurement.h"
#include "pipeline/job.h"

typedef struct {
    Scope *scope;
    const Options *options;
    Setup setup;
    Porter *porter; /* NULL with -j 1 */
    Strings inputs;
    VEC(const Artifact *) artifacts; /* the inputs that run_find_images could open */
    VEC(const Image *) images;       /* their PTX and cubins, in order */
    Inventory *inventory; /* of the binary that run_gather saw last; NULL after a PTX file */
    bool artifact_failed; /* some image of that input could not be read */
    Printer printer;
    /* If set, it sees all findings once they are printed. */
    void (*printed)(void *context, const Findings *findings);
    void *printed_context;
    Usage usage;
    bool *injected;
    Strings
        externs; /* some that the modules left undefined, to suggest for what was not injected */
    size_t files, kernels; /* that run_take has counted; an embedded module counts as a file */
    bool troubled;         /* something could not be read, written or run */
    bool incomplete;       /* some kernels may have gone unseen */
} Run;

/* Loads the policy. Findings will go to `stream`. If the injected PTX is faulty, there are no
 * inputs. */
Run *run_begin(Scope *scope, const Options *options, FILE *stream, Format format);
/* Takes the operands, or else standard input, as the inputs; with `folders`, looks inside those. */
void run_find_inputs(Run *run, bool folders);
/* Calls the two functions as a Work does, for each input. */
void run_inputs(Run *run, const char *progress, void (*work)(Task *, void *),
                void (*finish)(Task *, void *), void *context);
/* What the "files" of a rule see: `path`, unless --stdin-name replaces it. */
const char *run_input_name(const Run *run, const char *path);
/* For a job that is the only one of `count`; or else NULL, since the others use the other cores. */
Porter *run_porter(const Run *run, size_t count);
/* A job for one of the inputs, which it opens. */
Job run_job(const Run *run, Scope *scope, size_t index);
/*
 * As run_find_inputs with folders, and then opens each input. The run is troubled by one that is
 * damaged or whose device code cannot be read, and if there is no image at all.
 */
void run_find_images(Run *run);
/* As run_inputs, for each of `images`; with fewer threads if the images are large. */
void run_images(Run *run, const char *progress, void (*work)(Task *, void *),
                void (*finish)(Task *, void *), void *context);
bool run_begins_artifact(const Run *run, size_t image);
/*
 * For `finish` to call on every task; `contents` is NULL if it failed. Returns true when that
 * completes an input of which every image was read.
 */
bool run_gather(Run *run, const Task *task, const ImageContents *contents);
/* A job for a PTX image, which it loads. */
Job run_image_job(const Run *run, Scope *scope, const Image *image);
/* What the "files" of a rule see for an image: the path of its artifact. */
const char *run_image_path(const Run *run, const Image *image);
/* The -arch for each of `gpus` whose driver would compile this embedded PTX. */
Archs archs_compiling(Scope *scope, const Image *image, Archs gpus);
/* Troubles the run, and names what the folders among its operands hold instead of PTX. */
void run_found_nothing(Run *run);
/* Reports why a task failed, if it did; returns false then. */
bool run_succeeded(Run *run, const Task *task);
/* Returns false if they fail the run. */
bool run_print(Run *run, Findings *findings);
/* Prints the outcome's findings and counts it. Returns false if they fail the run. */
bool run_take(Run *run, const Outcome *outcome);
/* Reports what matched nothing in the whole run. Returns false if that fails the run. */
bool run_check_unmatched(Run *run);
/* Returns the exit status. */
int run_end(Run *run);
unsigned run_jobs(const Run *run);
Launch run_launch(const Run *run);

extern const Command apply_command, check_command, list_command, report_command, tune_command,
    wrap_command, explain_command;

#endif

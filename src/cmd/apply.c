#include "cmd/apply_split.h"

#include "base/escape.h"
#include "io/stamp.h"
#include "rewrite/diff.h"

#include <unistd.h>

/* The files that one input gave. They wait until the whole run is known to be good. */
typedef struct {
    const char *path; /* of the input, as the user knows it */
    Stamp stamp;      /* of the input, when it was opened */
    SplitFiles files;
} Staged;

typedef struct {
    const Options *options;
    const char *const *flags;
    Run *run;           /* NULL until the policy is loaded */
    const Ptxas *ptxas; /* for --verify */
    Output *output;     /* the one output, unless each input has its own */
    bool in_place;      /* the outputs replace the inputs: -i, or -o with the input's name */
    Temps folders;      /* made for --split */
    VEC(Staged) staged;
} Apply;

typedef struct {
    Outcome outcome;
    Staged staged;
    Spool log, diff;
    Strings notices;
} Result;

static Job open_job(Scope *scope, const Apply *apply, size_t index)
{
    Job job = run_job(apply->run, scope, index);
    job.output = apply->output;
    job.porter = run_porter(apply->run, apply->run->inputs.len);
    if (!apply->flags[FLAG_IN_PLACE])
        return job;
    if (!job.source->seekable || job.source->fd == STDIN_FILENO)
        fail("-i needs a regular file, and '%s' is not one", job.source->name);
    job.only_if_changed = true;
    job.output = output_open(scope, job.path);
    return job;
}

static void log_left_out(Scope *scope, const Job *job, const Target *target)
{
    Strings sentences = policy_left_out(scope, job->setup->policy, job->path, target);
    EACH (const char *, sentence, sentences) {
        Buf line = {.scope = scope};
        escape_terminal(&line, str_of(format(scope, "%s: %s", job->source->name, *sentence)));
        buf_char(&line, '\n');
        spool_write(job->log, buf_str(&line));
    }
}

static void apply_file(Task *task, void *context)
{
    const Apply *apply = context;
    const char *const *flags = apply->flags;
    Scope *scope = &task->scope;
    Result *result = task->result = alloc(scope, sizeof *result);
    Staged *staged = &result->staged;
    result->log = result->diff = SPOOL(scope);
    Edits edits = {.text.scope = scope};
    Job job = open_job(scope, apply, task->index);
    job.log = flags[FLAG_VERBOSE] ? &result->log : NULL;
    job.edits = flags[FLAG_DIFF] ? &edits : NULL;
    *staged = (Staged){job.path, stamp_of_descriptor(job.source->fd)};

    if (flags[FLAG_SPLIT])
        result->outcome =
            split_module(scope, apply->run, apply->ptxas, &job, &staged->files, &result->notices);
    else
        result->outcome = verify_job(scope, apply->ptxas, &job, &result->notices);
    bool good = !findings_fail(result->outcome.findings);
    if (good && job.log && !flags[FLAG_SPLIT])
        log_left_out(scope, &job, result->outcome.result.target);
    EACH (const SplitFile, piece, staged->files)
        if (good && job.log && piece->target)
            log_left_out(scope, &job, piece->target);
    if (good && job.edits)
        diff_write(scope, job.source, &edits, &result->diff);
    /* Otherwise the output could be part old and part new, and validated as neither. */
    if (!digest_equal(staged->stamp.content, stamp_of_descriptor(job.source->fd).content))
        fail("'%s' changed while it was being read", job.source->name);
    if (good && job.only_if_changed && result->outcome.changed) {
        Temp *file = output_finish(job.output);
        PUSH(scope, staged->files) = (SplitFile){file};
    }
    source_close(job.source);
}

static void print_log(Run *run, Scope *scope, Spool *log)
{
    if (run->printer.format == FORMAT_TEXT) {
        spool_copy(log, stream_writer(stderr));
        return;
    }
    Buf text = {.scope = scope};
    spool_copy(log, buf_writer(&text));
    for (Str rest = buf_str(&text); rest.len;)
        printer_notice(&run->printer, copy_str(scope, str_cut(&rest, '\n')));
}

static void take_file(Task *task, void *context)
{
    Apply *apply = context;
    Run *run = apply->run;
    Result *result = task->result;
    if (!run_succeeded(run, task))
        return;
    EACH (const char *, notice, result->notices)
        printer_notice(&run->printer, *notice);
    if (!run_take(run, &result->outcome))
        return;
    print_log(run, &task->scope, &result->log);
    spool_copy(&result->diff, stream_writer(stdout));
    Staged staged = {result->staged.path, result->staged.stamp};
    EACH (const SplitFile, piece, result->staged.files)
        if (piece->file) {
            adopt(run->scope, piece->file);
            PUSH(run->scope, staged.files) = (SplitFile){piece->file, piece->target};
        }
    PUSH(run->scope, apply->staged) = staged;
}

static Protected protect_sources(const Apply *apply)
{
    const Run *run = apply->run;
    const Policy *policy = run->setup.policy;
    Protected sources = protected_new(run->scope);
    if (!policy->is_inline)
        protected_add(&sources, STRINGS(policy->path), "the policy");
    if (!apply->flags[FLAG_IN_PLACE])
        protected_add(&sources, policy->inject, "the injected file");
    if (apply->flags[FLAG_SPLIT])
        protected_add(&sources, run->inputs, "the input");
    return sources;
}

/* Says so if the file has been edited, replaced or removed since it was read. */
static bool would_lose_edit(const Apply *apply, const Staged *staged)
{
    Run *run = apply->run;
    const char *path = staged->files.at[0].file->destination;
    if (!apply->in_place || !stamp_is_stale(staged->stamp, path))
        return false;
    printer_notice(
        &run->printer,
        format(run->scope,
               "'%s' changed after it was read, so it is not replaced; run ptxpost again", path));
    run->troubled = true;
    return true;
}

/* All is checked before anything is replaced, since two inputs may be one file. */
static void commit(const Apply *apply)
{
    Scope *scope = apply->run->scope;
    bool split = apply->flags[FLAG_SPLIT] != NULL;
    Protected sources = protect_sources(apply);
    Temps temps = apply->folders;
    EACH (const Staged, staged, apply->staged) {
        if (!staged->files.len || would_lose_edit(apply, staged))
            continue;
        EACH (const SplitFile, piece, staged->files) {
            protected_check(&sources, piece->file->destination);
            PUSH(scope, temps) = piece->file;
        }
        if (split)
            split_check_replaced(scope, staged->files, split_stem(scope, staged->path));
    }
    temps_commit(scope, temps, split);
}

static void open_output(Apply *apply)
{
    const Run *run = apply->run;
    const char *path = apply->flags[FLAG_OUTPUT] ? apply->flags[FLAG_OUTPUT] : "-";
    bool standard = strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
    Stamp output = standard ? stamp_of_descriptor(STDOUT_FILENO) : stamp_of(path);
    apply->in_place = run->inputs.len && stamp_same_file(stamp_of(run->inputs.at[0]), output);
    /* Appending to the input would never reach its end. */
    if (apply->in_place && standard)
        fail("'%s' is also standard output; to change a file in place, use -i", run->inputs.at[0]);
    apply->output = output_open(run->scope, path);
}

static void check_usage(Scope *scope, const Options *options)
{
    const char *const *flags = options->value;
    int destinations =
        !!flags[FLAG_OUTPUT] + !!flags[FLAG_IN_PLACE] + !!flags[FLAG_SPLIT] + !!flags[FLAG_DIFF];
    if (destinations > 1)
        usage_error(scope, options->command, "-o, -i, --split and --diff cannot go together");
    if (options->operands.len > 1 && (!destinations || flags[FLAG_OUTPUT]))
        usage_error(scope, options->command,
                    "several modules cannot share one output, so use -i, --split or --diff%s",
                    str_ends(str_of(options->operands.at[0]), ".json")
                        ? ", and name the policy with -p"
                        : "");
    if (flags[FLAG_IN_PLACE] && !options->operands.len)
        usage_error(scope, options->command, "-i needs the files to change");
}

static void apply_all(Scope *scope, void *context)
{
    Apply *apply = context;
    const Options *options = apply->options;
    const char *const *flags = apply->flags;
    check_usage(scope, options);
    Run *run = apply->run = run_begin(scope, options, stderr, options->format);
    apply->ptxas = verify_begin(run);
    run_find_inputs(run, false);
    if (flags[FLAG_SPLIT])
        split_prepare(run, flags[FLAG_SPLIT], &apply->folders);
    else if (!flags[FLAG_IN_PLACE] && !flags[FLAG_DIFF])
        open_output(apply);
    run_inputs(run, options->format == FORMAT_TEXT ? "rewriting" : NULL, apply_file, take_file,
               apply);
    bool matched = run_check_unmatched(run), clean = !run->troubled && !run->printer.failed;
    Temp *file = apply->output && clean ? output_finish(apply->output) : NULL;
    if (file)
        PUSH(scope, apply->staged.at[0].files) = (SplitFile){file};
    /* With -i, one bad file does not hold back the others. */
    if (clean || (flags[FLAG_IN_PLACE] && matched))
        commit(apply);
}

/* A program that reads standard error as JSON gets one document, whatever goes wrong. */
static int run_apply(Scope *scope, const Options *options)
{
    Apply apply = {options, options->value, .in_place = options->value[FLAG_IN_PLACE] != NULL};
    Failure failure;
    if (scope_try(scope, apply_all, &apply, &failure))
        return run_end(apply.run);
    if (options->format == FORMAT_TEXT)
        fail("%s", failure.message);
    Printer printer =
        apply.run ? apply.run->printer : printer_begin(scope, stderr, options->format);
    if (failure.message[0])
        printer_notice(&printer, failure.message);
    printer_end(&printer);
    return EXIT_TROUBLE;
}

const Command apply_command = {
    "apply",
    run_apply,
    "[-p POLICY] [FILE...] [-o FILE | -i | --split DIR | --diff]",
    "Set directives, target and version from a policy, and validate the result.",
    COMMON_FLAGS | ONE_OFF_FLAGS | BIT(FLAG_OUTPUT) | BIT(FLAG_IN_PLACE) | BIT(FLAG_SPLIT) |
        BIT(FLAG_DIFF) | BIT(FLAG_VERIFY) | BIT(FLAG_VERBOSE) | BIT(FLAG_ARCH) | PTXAS_FLAGS |
        BIT(FLAG_FORMAT),
    TEXT_OR_JSON,
    "llc -mtriple=nvptx64 blur.ll -o - | ptxpost apply -p policy.json -o blur.ptx"};

#include "cmd/run.h"

#include "base/map.h"
#include "pipeline/split.h"
#include "rewrite/diff.h"
#include "tool/ptxas.h"

#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Run *run;
    const char *const *flags;
    const Ptxas *ptxas; /* for --verify */
    Output *output;     /* the one output, unless each input has its own */
    Temps staged;       /* committed together at the end, when the whole run is known to be good */
} Apply;

typedef struct {
    Outcome outcome;
    Spool log, diff;
    SplitFiles files;
    Strings notices;
} Result;

static void verify(Scope *scope, const Apply *apply, Result *result, const char *path,
                   const char *name, const Target *target)
{
    Archs archs = apply->run->setup.archs;
    for (size_t i = 0; i == 0 || i < archs.len; i++) {
        const Target *arch = ptxas_arch(apply->ptxas, target, archs.len ? archs.at[i] : NULL);
        if (!archs.len && arch != target) {
            const char *notice = format(scope, "%s: ptxas does not support %s; verifying for %s",
                                        name, target->name, arch->name);
            PUSH(scope, result->notices) = notice;
        }
        Assembly assembly = ptxas_assemble(scope, apply->ptxas, path, arch, false);
        if (!assembly.accepted)
            ptxas_diagnose(assembly, name, result->outcome.changed && !result->files.len,
                           result->outcome.findings);
    }
}

static void split_file(Scope *scope, const Apply *apply, const Job *job, Result *result)
{
    result->outcome = split_run(scope, job, apply->flags[FLAG_SPLIT], &result->files);
    if (result->outcome.complete && !result->outcome.kernels) {
        const char *notice =
            format(scope, "%s has no kernels, so it gives no pieces", job->source->name);
        PUSH(scope, result->notices) = notice;
    }
    EACH (const SplitFile, piece, result->files)
        if (apply->ptxas && piece->target && piece->file && !result->outcome.findings->errors)
            verify(scope, apply, result, piece->file->path, piece->file->destination,
                   piece->target);
}

/* The result goes to a temporary file, and on to its output only if ptxas accepts it. */
static void run_verified(Scope *scope, const Apply *apply, Job job, Result *result)
{
    Output *output = job.output;
    bool only_if_changed = job.only_if_changed;
    job.output = output_into(scope, temp_file(scope, ".ptx"));
    job.only_if_changed = false;
    result->outcome = job_run(scope, &job);
    if (result->outcome.findings->errors)
        return;
    const char *path = output_finish(job.output)->path;
    verify(scope, apply, result, path, job.source->name, result->outcome.result.target);
    if (output && !result->outcome.findings->errors &&
        (result->outcome.changed || !only_if_changed))
        source_copy(source_open(scope, path), 0, UINT64_MAX, output_writer(output));
}

static Digest identity(const struct stat *file)
{
    return digest_with(digest_with((Digest){1, 1}, (uint64_t)file->st_dev), (uint64_t)file->st_ino);
}

static bool find_regular(const char *path, struct stat *file)
{
    return (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, file) : stat(path, file)) == 0 &&
           S_ISREG(file->st_mode);
}

/* Appending to the input would never reach its end. */
static void refuse_appending(const char *path)
{
    struct stat in, out;
    if (find_regular(path, &in) && fstat(STDOUT_FILENO, &out) == 0 && in.st_dev == out.st_dev &&
        in.st_ino == out.st_ino)
        fail("'%s' is also standard output; to change a file in place, use -i", path);
}

typedef struct {
    const char *role, *path;
} Protected;

static void protect(Map *files, Strings paths, const char *role)
{
    struct stat file;
    EACH (const char *, path, paths)
        if (*path && find_regular(*path, &file) && !map_find(files, identity(&file)))
            *(Protected *)map_add(files, identity(&file), NULL) = (Protected){role, *path};
}

/* The map of k.ptx is k.json, which is also a natural name for its policy. */
static void protect_sources(const Apply *apply)
{
    const Run *run = apply->run;
    Map files = MAP(run->scope, Protected);
    protect(&files, STRINGS(run->setup.policy->path), "the policy");
    if (!apply->flags[FLAG_IN_PLACE])
        protect(&files, run->setup.policy->inject, "the injected file");
    if (apply->flags[FLAG_SPLIT])
        protect(&files, run->inputs, "the input");
    EACH (Temp *, temp, apply->staged) {
        struct stat file;
        const char *path = (*temp)->destination;
        const Protected *found =
            path && stat(path, &file) == 0 ? map_find(&files, identity(&file)) : NULL;
        if (found)
            fail("the output would replace %s '%s'; write it somewhere else", found->role,
                 found->path);
    }
}

static void apply_file(Task *task, void *context)
{
    const Apply *apply = context;
    Scope *scope = &task->scope;
    Result *result = task->result = alloc(scope, sizeof *result);
    result->log = result->diff = SPOOL(scope);
    Edits edits = {.text.scope = scope};
    Job job = run_job(apply->run, scope, task->index);
    job.log = apply->flags[FLAG_VERBOSE] ? &result->log : NULL;
    job.edits = apply->flags[FLAG_DIFF] ? &edits : NULL;
    job.only_if_changed = apply->flags[FLAG_IN_PLACE] != NULL;
    if (job.only_if_changed && (!job.source->seekable || job.source->fd == STDIN_FILENO))
        fail("-i needs a regular file, and '%s' is not one", job.source->name);
    job.output = job.only_if_changed ? output_open(scope, job.path) : apply->output;

    if (apply->flags[FLAG_SPLIT])
        split_file(scope, apply, &job, result);
    else if (apply->ptxas)
        run_verified(scope, apply, job, result);
    else
        result->outcome = job_run(scope, &job);
    bool good = !findings_fail(result->outcome.findings);
    if (good && job.edits)
        diff_write(scope, job.source, &edits, &result->diff);
    if (good && job.only_if_changed && result->outcome.changed) {
        Temp *file = output_finish(job.output);
        PUSH(scope, result->files) = (SplitFile){file, NULL};
    }
    source_close(job.source);
}

static void take_file(Task *task, void *context)
{
    Apply *apply = context;
    Run *run = apply->run;
    Result *result = task->result;
    if (!run_succeeded(run, task))
        return;
    EACH (const char *, notice, result->notices)
        print_notice(run->scope, *notice);
    if (!run_take(run, &result->outcome))
        return;
    spool_copy(&result->log, stream_writer(stderr));
    spool_copy(&result->diff, stream_writer(stdout));
    EACH (const SplitFile, piece, result->files)
        if (piece->file) {
            adopt(run->scope, piece->file);
            PUSH(run->scope, apply->staged) = piece->file;
        }
}

/* Creates `path` and its missing parents. They go again unless they are committed. */
static void make_folders(Apply *apply, const char *path)
{
    Scope *scope = apply->run->scope;
    Str whole = str_of(path);
    struct stat status;
    for (size_t len = 1; len <= whole.len; len++) {
        const char *part =
            len == whole.len || path[len] == '/' ? copy_str(scope, str_first(whole, len)) : NULL;
        Temp *folder = part && stat(part, &status) != 0 ? temp_new_folder(scope, part) : NULL;
        if (folder)
            PUSH(scope, apply->staged) = folder;
    }
}

static void check_stems(const Run *run)
{
    Map stems = MAP(run->scope, const char *);
    EACH (const char *, path, run->inputs) {
        const char **first =
            map_add(&stems, digest_of(str_of(split_stem(run->scope, *path))), NULL);
        if (*first)
            fail("the pieces of '%s' and '%s' would have the same names; split them into different "
                 "folders",
                 *first, *path);
        *first = *path;
    }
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
    if (flags[FLAG_PTXAS] && !flags[FLAG_VERIFY])
        usage_error(scope, options->command, "--ptxas is only for --verify");
}

static int run_apply(Scope *scope, const Options *options)
{
    const char *const *flags = options->value;
    check_usage(scope, options);
    Run *run = run_begin(scope, options, stderr, FORMAT_TEXT);
    Apply apply = {run, flags, flags[FLAG_VERIFY] ? ptxas_open(scope, flags[FLAG_PTXAS]) : NULL};
    run->setup.verified = apply.ptxas != NULL;
    run_find_inputs(run, false);
    if (flags[FLAG_SPLIT]) {
        check_stems(run);
        make_folders(&apply, flags[FLAG_SPLIT]);
    } else if (!flags[FLAG_IN_PLACE] && !flags[FLAG_DIFF]) {
        const char *path = flags[FLAG_OUTPUT] ? flags[FLAG_OUTPUT] : "-";
        if (strcmp(path, "-") == 0 && run->inputs.len)
            refuse_appending(run->inputs.at[0]);
        apply.output = output_open(scope, path);
    }
    run_inputs(run, "rewriting", apply_file, take_file, &apply);
    bool matched = run_check_unmatched(run);
    int status = run_end(run);
    Temp *file = apply.output && status == EXIT_CLEAN ? output_finish(apply.output) : NULL;
    if (file)
        PUSH(scope, apply.staged) = file;
    if (apply.staged.len)
        protect_sources(&apply);
    /* With -i, one bad file does not hold back the others. */
    if (status == EXIT_CLEAN || (flags[FLAG_IN_PLACE] && matched))
        temps_commit(scope, apply.staged, flags[FLAG_SPLIT] != NULL);
    return status;
}

const Command apply_command = {
    "apply",
    run_apply,
    "[-p POLICY] [FILE...] [-o FILE | -i | --split DIR | --diff]",
    "Set directives, target and version from a policy, and validate the result.",
    COMMON_FLAGS | ONE_OFF_FLAGS | BIT(FLAG_OUTPUT) | BIT(FLAG_IN_PLACE) | BIT(FLAG_SPLIT) |
        BIT(FLAG_DIFF) | BIT(FLAG_VERIFY) | BIT(FLAG_VERBOSE) | BIT(FLAG_ARCH) | BIT(FLAG_PTXAS),
    0,
    "llc -mtriple=nvptx64 blur.ll -o - | ptxpost apply -p policy.json -o blur.ptx"};

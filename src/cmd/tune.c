#include "cmd/run.h"

#include "tune/tune_output.h"

#include <limits.h>
#include <sys/stat.h>

enum { USUAL_THREADS = 256 };

typedef struct {
    Trial *trial;
    Candidate *candidate;
} Attempt;

typedef struct {
    Run *run;
    Bench bench;
    Launch launch;
    const char *command; /* of --run */
    unsigned max_spill;
    VEC(Glob) globs;
    KernelName *name;
    Strings kernels; /* all of the module's */
    Trials trials;
    VEC(Attempt) attempts;
    FILE *chart;
    bool assumed_threads;
} Tuner;

static void on_kernel(void *context, const Kernel *kernel)
{
    Tuner *t = context;
    Scope *scope = t->run->scope;
    const char *name = copy_str(scope, str_of(kernel->name));
    PUSH(scope, t->kernels) = name;
    name_set(t->name, name);
    bool selected = !t->globs.len;
    EACH (const Glob, glob, t->globs)
        selected = selected || glob_matches(glob, t->name);

    if (selected)
        PUSH(scope, t->trials) = (Trial){name, t->kernels.len - 1, *kernel->tuning, t->launch};
}

/* Threads need a file that each can open. */
static const char *as_file(Scope *scope, Source *source, const char *path)
{
    if (source->seekable && strcmp(path, "-") != 0)
        return path;
    Output *copy = output_into(scope, temp_file(scope, ".ptx"));
    source->reread = true;
    source_copy(source, 0, UINT64_MAX, output_writer(copy));
    return output_finish(copy)->path;
}

static noreturn void refuse_selection(const Tuner *t, const char *file)
{
    Scope *scope = t->run->scope;
    if (!t->kernels.len)
        fail("there are no kernels in '%s'", file);
    Nearest nearest = {.word = str_of(t->run->options->kernels.at[0])};
    EACH (const char *, kernel, t->kernels) {
        Buf name = {.scope = scope};
        nearest_offer(&nearest, demangle(&name, *kernel, NAME_BARE) ? buf_text(&name) : *kernel);
    }
    fail("--kernel '%.100s' matches no kernel in '%s'; %s%.200s%s", nearest.word.ptr, file,
         nearest.best ? "did you mean '" : "'ptxpost list' shows their names",
         nearest.best ? nearest.best : "", nearest.best ? "'?" : "");
}

/* Returns false if the module has errors. */
static bool survey_module(Tuner *t)
{
    Run *run = t->run;
    Scope *scope = run->scope;
    Bench *bench = &t->bench;
    Job job = bench->job = run_job(run, scope, 0);
    bench->job.path = as_file(scope, job.source, job.path);
    job.observer = (Observer){.kernel = on_kernel, .context = t};
    bench->survey = index_module(scope, &job);
    if (!run_take(run, &bench->survey->outcome))
        return false;
    if (!t->trials.len)
        refuse_selection(t, job.source->name);
    Archs archs = run->setup.archs;
    bench->arch = ptxas_arch(bench->ptxas, bench->survey->outcome.input.target,
                             archs.len ? archs.at[0] : NULL);
    bench->unlinked = index_needs_linking(scope, bench->survey, job.source);
    tune_name_kernels(scope, t->trials, t->kernels);

    return true;
}

static void extract(Task *task, void *context)
{
    const Tuner *t = context;
    task->result = scope_child(&task->scope);
    trial_extract(task->result, &t->bench, &t->trials.at[task->index]);
}

static void stop_on_failure(const Task *task)
{
    if (task->error)
        fail("%s", task->error);
}

static void plan_attempts(Task *task, void *context)
{
    Tuner *t = context;
    Scope *scope = t->run->scope;
    Trial *trial = &t->trials.at[task->index];
    stop_on_failure(task);
    scope_move(task->result, scope);
    const Setting *bound = tuning_bound(&trial->tuning);
    if (!bound && !trial->launch.threads) {
        trial->launch.threads = USUAL_THREADS;
        t->assumed_threads = true;
    }
    unsigned threads = bound ? (unsigned)min_size(setting_product(bound), BLOCK_THREADS_MAX)
                             : trial->launch.threads;
    if (trial->skipped)
        tune_print_chart(&task->scope, trial, t->bench.arch, t->chart);
    else
        trial->candidates = search_candidates(scope, &trial->tuning, t->bench.arch, threads);
    EACH (Candidate, candidate, trial->candidates)
        PUSH(scope, t->attempts) = (Attempt){trial, candidate};
}

static void assemble(Task *task, void *context)
{
    const Tuner *t = context;
    Attempt attempt = t->attempts.at[task->index];
    trial_assemble(&task->scope, &t->bench, attempt.trial, attempt.candidate);
}

static void choose(Tuner *t, Scope *scope, Trial *trial)
{
    const Candidate *as_is = trial->candidates.at;
    if (as_is->refusal) {
        Findings *findings = findings_new(scope, &t->run->setup.policy->lint);
        Place place = index_kernel_place(t->bench.survey, trial->kernel, t->bench.job.source);
        place.subject.kernel = trial->name;
        diagnose(findings, RULE_PTXAS_ERROR, place, "%s", as_is->refusal);
        printer_add(&t->run->printer, findings);
        return;
    }
    if (t->command)
        trial_time(scope, &t->bench, trial, t->command, t->max_spill);
    trial->choice = t->command ? search_by_time(trial->candidates)
                               : search_by_occupancy(trial->candidates, t->max_spill);
    if (t->command && !trial->choice->timed)
        fail("the --run command failed on every candidate for '%.100s'; try it by hand, with "
             "PTXPOST_PTX set",
             trial->name);
    tune_print_chart(scope, trial, t->bench.arch, t->chart);
}

static void take_attempt(Task *task, void *context)
{
    Tuner *t = context;
    Attempt attempt = t->attempts.at[task->index];
    Candidate *candidate = attempt.candidate;
    stop_on_failure(task);
    if (candidate->refusal)
        candidate->refusal = copy_str(t->run->scope, str_of(candidate->refusal));
    /* Timing waits until ptxas has left the cores alone. */
    if (!t->command &&
        candidate == &attempt.trial->candidates.at[attempt.trial->candidates.len - 1])
        choose(t, &task->scope, attempt.trial);
}

static void print_summary(const Tuner *t, const char *output)
{
    size_t rules_written = 0;
    EACH (const Trial, trial, t->trials)
        rules_written += trial->choice && trial->choice->kind != CAP_AS_IS;
    if (t->assumed_threads)
        fprintf(t->chart,
                "Kernels without a thread bound were taken to have %d threads; set that with "
                "--threads.\n",
                USUAL_THREADS);
    fputs(t->command ? "Times are medians of five runs; lower is taken to be better.\n"
                     : "This is a static estimate: more occupancy is not always faster. Measure "
                       "with --run.\n",
          t->chart);
    fprintf(t->chart, "%zu of %zu kernel%s would gain from a rule%s\n", rules_written,
            t->trials.len, plural(t->trials.len),
            rules_written && !output ? "; write the policy with -o FILE." : ".");
}

static void refuse_existing(const Options *options)
{
    const char *path = options->value[FLAG_OUTPUT];
    struct stat status;
    if (path && !options->value[FLAG_FORCE] && strcmp(path, "-") != 0 && stat(path, &status) == 0 &&
        S_ISREG(status.st_mode))
        fail("'%s' exists; add --force to replace it", path);
}

static int run_tune(Scope *scope, const Options *options)
{
    const char *output = options->value[FLAG_OUTPUT];
    if (options->operands.len > 1)
        usage_error(scope, options->command, "tune takes one module");
    refuse_existing(options);
    Run *run = run_begin(scope, options, stderr, FORMAT_TEXT);
    Tuner t = {run, .launch = run_launch(run), .command = options->value[FLAG_RUN],
               .name = name_new(scope)};
    /* A measurement knows better than a rule of thumb about spills. */
    t.max_spill = options_number(options, FLAG_MAX_SPILL, 0, INT_MAX, t.command ? INT_MAX : 0);
    t.chart = output && strcmp(output, "-") == 0 ? stderr : stdout;
    t.bench.ptxas = ptxas_open(scope, options->value[FLAG_PTXAS]);
    EACH (const char *, text, options->kernels) {
        Glob glob = glob_compile(scope, *text);
        PUSH(scope, t.globs) = glob;
    }
    run_find_inputs(run, false);
    if (!survey_module(&t))
        return run_end(run);
    pool_run(scope, &(Work){t.trials.len, run_jobs(run), "extracting", extract, plan_attempts, &t});
    pool_run(scope,
             &(Work){t.attempts.len, run_jobs(run), "assembling", assemble, take_attempt, &t});
    EACH (Trial, trial, t.trials)
        if (t.command && trial->candidates.len)
            choose(&t, scope, trial);
    if (run->printer.failed)
        return run_end(run);
    print_summary(&t, output);
    refuse_existing(options); /* again: tuning can take long */
    if (output)
        output_save(scope, output, tune_policy_text(scope, t.trials, t.bench.arch));
    return run_end(run);
}

const Command tune_command = {
    "tune",
    run_tune,
    "[FILE] [-o POLICY]",
    "Search for the best register caps, and write them as a policy.",
    MEASURING_FLAGS | BIT(FLAG_KERNEL) | BIT(FLAG_MAX_SPILL) | BIT(FLAG_RUN) | BIT(FLAG_OUTPUT) |
        BIT(FLAG_FORCE) | BIT(FLAG_JOBS),
    0,
    "ptxpost tune blur.ptx --kernel 'blur*' --threads 256 -o policy.json"};

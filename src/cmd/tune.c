#include "cmd/run.h"

#include "measure/verdict.h"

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
    /* For now the node is the kernel's number; the survey has the real one. */
    if (selected)
        PUSH(scope, t->trials) =
            (Trial){name, (NodeId)t->kernels.len - 1, *kernel->tuning, t->launch};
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
        fail(scope, "there are no kernels in '%s'", file);
    Nearest nearest = {.word = str_of(t->run->options->kernels.at[0])};
    EACH (const char *, kernel, t->kernels) {
        Buf name = {.scope = scope};
        nearest_offer(&nearest, demangle(&name, *kernel, NAME_BARE) ? buf_text(&name) : *kernel);
    }
    fail(scope, "--kernel '%.100s' matches no kernel in '%s'; %s%.200s%s", nearest.word.ptr, file,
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
    bench->survey = survey_run(scope, &job);
    if (!run_take(run, &bench->survey->outcome))
        return false;
    if (!t->trials.len)
        refuse_selection(t, job.source->name);
    Archs archs = run->setup.archs;
    bench->arch = ptxas_arch(scope, bench->ptxas, bench->survey->outcome.input.target,
                             archs.len ? archs.at[0] : NULL);
    bench->unlinked = survey_needs_linking(scope, bench->survey, job.source);
    bench->has_pointers = survey_has_pointers(bench->survey);
    verdict_name(scope, t->trials, t->kernels);
    EACH (Trial, trial, t->trials)
        trial->node = bench->survey->kernels.at[trial->node].node;
    return true;
}

static void extract(Task *task, void *context)
{
    const Tuner *t = context;
    task->result = scope_child(&task->scope);
    trial_extract(task->result, &t->bench, &t->trials.at[task->index]);
}

static void stop_on_failure(const Tuner *t, const Task *task)
{
    if (task->error)
        fail(t->run->scope, "%s", task->error);
}

static void plan_attempts(Task *task, void *context)
{
    Tuner *t = context;
    Scope *scope = t->run->scope;
    Trial *trial = &t->trials.at[task->index];
    stop_on_failure(t, task);
    scope_move(task->result, scope);
    const Setting *bound = tuning_bound(&trial->tuning);
    if (!bound && !trial->launch.threads) {
        trial->launch.threads = USUAL_THREADS;
        t->assumed_threads = true;
    }
    unsigned threads = bound ? (unsigned)min_size(setting_product(bound), BLOCK_THREADS_MAX)
                             : trial->launch.threads;
    if (trial->skipped)
        verdict_chart(&task->scope, trial, t->bench.arch, t->chart);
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
        findings->subject.kernel = trial->name;
        flag(findings, RULE_PTXAS_ERROR,
             graph_place(t->bench.survey->graph, trial->node, t->bench.job.source), "%s",
             as_is->refusal);
        printer_add(&t->run->printer, findings);
        return;
    }
    if (t->command)
        trial_time(scope, &t->bench, trial, t->command, t->max_spill);
    trial->choice = t->command ? search_by_time(trial->candidates)
                               : search_by_occupancy(trial->candidates, t->max_spill);
    if (t->command && !trial->choice->timed)
        fail(scope,
             "the --run command failed on every candidate for '%.100s'; try it by hand, with "
             "PTXPOST_PTX set",
             trial->name);
    verdict_chart(scope, trial, t->bench.arch, t->chart);
}

static void take_attempt(Task *task, void *context)
{
    Tuner *t = context;
    Attempt attempt = t->attempts.at[task->index];
    Candidate *candidate = attempt.candidate;
    stop_on_failure(t, task);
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

static void refuse_existing(Scope *scope, const Options *options)
{
    const char *path = options->value[FLAG_OUTPUT];
    struct stat status;
    if (path && !options->value[FLAG_FORCE] && strcmp(path, "-") != 0 && stat(path, &status) == 0 &&
        S_ISREG(status.st_mode))
        fail(scope, "'%s' exists; add --force to replace it", path);
}

int tune_command(Scope *scope, const Options *options)
{
    const char *output = options->value[FLAG_OUTPUT];
    if (options->operands.len > 1)
        usage_error(scope, options->command, "tune takes one module");
    refuse_existing(scope, options);
    Run *run = run_begin(scope, options, stderr, FORMAT_TEXT);
    Tuner t = {run, .launch = run_launch(run), .command = options->value[FLAG_RUN],
               .name = name_new(scope)};
    /* A measurement knows better than a rule of thumb about spills. */
    t.max_spill =
        options_number(scope, options, FLAG_MAX_SPILL, 0, INT_MAX, t.command ? INT_MAX : 0);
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
    refuse_existing(scope, options); /* again: tuning can take long */
    if (output)
        output_save(scope, output, verdict_policy(scope, t.trials, t.bench.arch));
    return run_end(run);
}

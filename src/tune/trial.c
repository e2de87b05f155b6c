#include "tune/trial.h"

#include "tool/process.h"

#include <stdlib.h>
#include <time.h>

/* Each thread reads through a Source of its own, since a failure goes to the Source's scope. */
static Job job_on(Scope *scope, const Bench *bench, const char *path)
{
    Job job = bench->job;
    job.source = source_open(scope, path ? path : job.path);
    job.output = output_into(scope, temp_file(scope, ".ptx"));
    return job;
}

void trial_extract(Scope *scope, const Bench *bench, Trial *trial)
{
    Scope *working = scope_child(scope);
    Isolation isolation = index_isolate(working, bench->survey, trial->kernel);
    if (isolation.sets_registers) {
        trial->skipped = "it shares out its registers with setmaxnreg, which a new cap would upset";
    } else if (isolation.alone) {
        Job job = job_on(working, bench, NULL);
        job.piece = isolation.alone;
        job_run(working, &job);
        Temp *file = output_finish(job.output);
        adopt(scope, file);
        trial->module = file->path;
    }
    release(working);
}

/* Returns the path of the module with this cap, or NULL and the reason. */
static const char *write_candidate(Scope *scope, const Bench *bench, const char *module,
                                   const Trial *trial, Candidate *candidate)
{
    Policy *policy = policy_load(scope, NULL);
    const char *cap = candidate->kind == CAP_SET ? format(scope, "%u", candidate->cap) : "null";
    if (candidate->kind != CAP_AS_IS)
        policy_add_flags(policy, &(OneOff){STRINGS(trial->name), .directives[KW_MAXNREG] = cap});
    policy_finish(policy);
    Job job = job_on(scope, bench, module);
    job.setup = &(Setup){policy, .verified = true};
    Outcome outcome = job_run(scope, &job);
    EACH (const Finding, finding, outcome.findings->list)
        if (finding->error) {
            candidate->refusal = finding->message;
            return NULL;
        }
    return output_finish(job.output)->path;
}

void trial_assemble(Scope *scope, const Bench *bench, const Trial *trial, Candidate *candidate)
{
    const char *path = write_candidate(scope, bench, trial->module, trial, candidate);
    if (!path)
        return;
    Assembly assembly = ptxas_assemble(scope, bench->ptxas, path, bench->arch, bench->unlinked);
    if (!assembly.accepted) {
        Findings *findings = findings_new(scope, &bench->job.setup->policy->lint);
        ptxas_diagnose(assembly, "", true, findings);
        candidate->refusal = findings->list.at[0].message;
        return;
    }
    Map all = ptxas_log_parse(scope, assembly.output);
    const Resources *figures = ptxas_log_require(&all, bench->job.path, trial->name);
    Tuning tuning = candidate_tuning(candidate, trial->tuning);
    candidate->reading = measurement_of(figures, &tuning, bench->arch, trial->launch);
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* The module's path reaches the command only through its environment. */
static bool time_once(Scope *scope, const char *command, const char *path, const char *kernel,
                      double *time)
{
    Scope *running = scope_child(scope);
    Strings settings = STRINGS(format(running, "PTXPOST_PTX=%s", path),
                               format(running, "PTXPOST_KERNEL=%s", kernel));
    double start = seconds();
    Ending ending = process_run(running, STRINGS("/bin/sh", "-c", command), settings,
                                CAPTURE_STDOUT, "--run needs a shell");
    double elapsed = seconds() - start;
    if (!last_number(ending.output, time))
        *time = elapsed;
    release(running);
    return ended_well(ending);
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* One run at a time, and in rounds, so that a GPU that warms up favours no candidate. */
void trial_time(Scope *scope, const Bench *bench, Trial *trial, const char *command,
                unsigned max_spill)
{
    Scope *files = scope_child(scope);
    size_t count = trial->candidates.len;
    const char **paths = alloc(files, count * sizeof *paths);
    for (size_t i = 0; i < count; i++) {
        Candidate *candidate = &trial->candidates.at[i];
        const Measurement *reading = &candidate->reading;
        if (reading->taken && (i == 0 || (reading->occupancy.blocks &&
                                          resources_spills(&reading->figures) <= max_spill)))
            paths[i] = write_candidate(files, bench, NULL, trial,
                                       &(Candidate){candidate->kind, candidate->cap});
        candidate->timed = paths[i] != NULL;
    }
    for (size_t round = 0; round < TIMINGS; round++)
        for (size_t i = 0; i < count; i++) {
            Candidate *candidate = &trial->candidates.at[i];
            if (candidate->timed &&
                !time_once(files, command, paths[i], trial->name, &candidate->times[round])) {
                candidate->timed = false;
                candidate->refusal = "the run failed";
            }
        }
    EACH (Candidate, candidate, trial->candidates)
        qsort(candidate->times, TIMINGS, sizeof candidate->times[0], by_value);
    release(files);
}

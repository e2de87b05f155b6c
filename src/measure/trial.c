#include "measure/trial.h"

#include "isa/runtime.h"
#include "tool/process.h"

#include <stdlib.h>
#include <time.h>

bool survey_needs_linking(Scope *scope, const Survey *survey, Source *source)
{
    const Graph *graph = survey->graph;
    Buf name = {.scope = scope};
    for (NodeId id = 1; id <= graph->nodes.len; id++) {
        const Node *node = graph_node(graph, id);
        if (!node->function || node->defined || !node->last_user)
            continue;
        name.len = 0;
        graph_name(graph, id, source, &name);
        if (!is_system_call(buf_str(&name)))
            return true;
    }
    return false;
}

bool survey_has_pointers(const Survey *survey)
{
    const Graph *graph = survey->graph;
    for (NodeId id = 1; id <= graph->nodes.len; id++) {
        const Node *node = graph_node(graph, id);
        if (node->calls_indirectly)
            return true;
        EACH_EDGE (edge, graph, id)
            if (!node->function && graph_node(graph, edge->to)->function)
                return true;
    }
    return false;
}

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
    const Graph *graph = bench->survey->graph;
    Scope *working = scope_child(scope);
    NodeId *reached = survey_marks(working, bench->survey);
    graph_reach(working, graph, trial->node, reached, trial->node);
    /* Debug information, and pointers to functions anywhere, change how ptxas compiles calls. */
    bool whole = bench->survey->outcome.debug;
    for (NodeId id = 1; id <= graph->nodes.len; id++) {
        const Node *node = graph_node(graph, id);
        if (!reached[id])
            continue;
        whole |= node->calls_indirectly ||
                 (bench->has_pointers && node->function && node->defined && !node->entry);
        if (node->sets_registers)
            trial->skipped =
                "it shares out its registers with setmaxnreg, which a new cap would upset";
    }
    if (!whole && !trial->skipped) {
        Piece piece = survey_piece(working, bench->survey, reached, NULL);
        Job job = job_on(working, bench, NULL);
        job.piece = &piece;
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
        ptxas_flag_errors(assembly, "", true, findings);
        candidate->refusal = findings->list.at[0].message;
        return;
    }
    Map all = figures_parse(scope, assembly.output);
    const Figures *figures = figures_require(&all, bench->job.path, trial->name);
    Tuning tuning = candidate_tuning(candidate, trial->tuning);
    candidate->reading = reading_of(figures, &tuning, bench->arch, trial->launch);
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
        const Reading *reading = &candidate->reading;
        if (reading->taken && (i == 0 || (reading->occupancy.blocks &&
                                          figures_spills(&reading->figures) <= max_spill)))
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

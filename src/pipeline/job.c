/*
 * The module header comes first, but may depend on all that follows. So a job plans, and then
 * writes. It plans by a guess at the header, which is nearly always right. Then an output that can
 * be taken back has been written already, and any other takes only a copy with the same edits.
 */
#include "pipeline/pass.h"

#include "rewrite/inject_plan.h"
#include "rewrite/repair.h"

/* The first may change the target, and so what "when" leaves in; each may find pragmas. */
enum { PLANNING_PASSES_MAX = 3 };
/* So that an endless pipe still comes to its first error. */
enum { DRAINED_MAX = 256 << 20 };

static Version peek_version(Scope *scope, const Job *job)
{
    Scope *peeking = scope_child(scope);
    Findings *ignored = findings_new(peeking, &job->setup->policy->lint);
    const Header *header =
        parse_header(parser_new(peeking, &(ParserSetup){job->source, ignored, names_new(peeking)}));
    Version version = header ? header->version : 0;
    release(peeking);
    return version;
}

/* Whether the header, or a kernel's, can depend on what comes after it. */
static bool needs_planning(Scope *scope, const Job *job)
{
    const Policy *policy = job->setup->policy;
    if (job->submodule || job->setup->injection || policy->target_cause || policy->kernel_targets ||
        policy->lowest || policy->body_pragmas)
        return true;
    return policy->since && !policy->version && peek_version(scope, job) < policy->since;
}

static bool guess_is_likely(const Job *job)
{
    const Policy *policy = job->setup->policy;
    bool target_is_known = job->submodule || !(policy->lowest_target || policy->kernel_targets);
    return target_is_known && !policy->lowest;
}

static Plan first_plan(Scope *scope, const Job *job)
{
    const Policy *policy = job->setup->policy;
    const Submodule *submodule = job->submodule;
    Plan plan = {.pragmas = MAP(scope, char)};
    if (submodule) {
        plan.header = (ModuleTarget){.target = submodule->target,
                                     .target_cause = submodule->target_cause,
                                     .debug_cause = submodule->debug_cause};
        plan.edits = submodule->edits;
    } else if (policy->target) {
        plan.header =
            (ModuleTarget){.target = policy->target, .target_cause = policy->target_cause};
    }
    if (policy->no_debug)
        plan.header.debug_cause = "\"debug\"";
    if (policy->repair && !job->setup->lint_input)
        plan.patches = repair_plan(scope, job->source);
    return plan;
}

static bool same_target(const ModuleTarget *a, const ModuleTarget *b)
{
    return a->target == b->target && !a->target_cause == !b->target_cause;
}

/* Whether the pass went by the plan that it would now make. */
static bool was_right(const PassResult *pass)
{
    const ModuleTarget *used = &pass->outcome.result;
    return same_target(used, &pass->header) && used->version == pass->header.version &&
           !pass->found_pragmas;
}

/* Whether it judged the kernels as they will be written, so that what it learnt is final. */
static bool saw_final_kernels(const Policy *policy, const PassResult *pass)
{
    return !pass->found_pragmas &&
           (!policy->conditional || same_target(&pass->outcome.result, &pass->header));
}

/* A job, with the one pass of it that counts so far. */
typedef struct {
    Scope *scope;
    Job job;
    Plan plan;
    Scope *pass_scope; /* NULL before the first */
    PassResult pass;
    bool wrote;
} Passes;

/* Takes back all that the last pass did, and keeps only what it learnt. */
static void discard_pass(Passes *passes)
{
    const Job *job = &passes->job;
    if (passes->wrote)
        output_rewind(job->output);
    if (job->edits)
        job->edits->list.len = job->edits->text.len = 0;
    if (job->log)
        spool_clear(job->log);
    if (job->observer.restart)
        job->observer.restart(job->observer.context);
    passes->plan.header = passes->pass.header;
    release(passes->pass_scope);
}

static void run_pass(Passes *passes, bool writes)
{
    if (passes->pass_scope)
        discard_pass(passes);
    passes->pass_scope = scope_child(passes->scope);
    passes->wrote = writes && passes->job.output;
    passes->pass = pass_run(passes->pass_scope, &passes->job, &passes->plan, passes->wrote);
}

static bool is_done(const Passes *passes)
{
    const PassResult *pass = &passes->pass;
    bool nothing_to_write = passes->wrote || !passes->job.output || pass->outcome.findings->errors;
    return pass->hopeless || passes->job.indexing || (was_right(pass) && nothing_to_write);
}

/* The first pass, for an output that cannot be taken back. */
static void guess_and_copy(Passes *passes)
{
    Job *job = &passes->job;
    Edits own = {.text.scope = scope_child(passes->scope)}, *asked = job->edits;
    job->edits = asked ? asked : &own;
    run_pass(passes, false);
    if (!is_done(passes) && was_right(&passes->pass)) {
        edits_write(job->edits, job->source, output_writer(job->output));
        passes->wrote = true;
    }
    job->edits = asked;
    release(own.text.scope);
}

static void make_plan(Passes *passes)
{
    const Job *job = &passes->job;
    const Policy *policy = job->setup->policy;
    if (!job->output || !guess_is_likely(job))
        run_pass(passes, false);
    else if (output_can_rewind(job->output))
        run_pass(passes, true);
    else
        guess_and_copy(passes);
    for (int i = 1;
         i < PLANNING_PASSES_MAX && !is_done(passes) && !saw_final_kernels(policy, &passes->pass);
         i++)
        run_pass(passes, false);
}

static Outcome plan_and_write(Passes *passes, bool planned)
{
    if (planned)
        make_plan(passes);
    if (!planned || !is_done(passes))
        run_pass(passes, true);
    /* A module that could not be read to its end has errors, whatever its header should be. */
    if (!is_done(passes) && passes->pass.outcome.complete)
        fail("'%s' changed while it was being read", passes->job.source->name);
    return passes->pass.outcome;
}

Outcome job_run(Scope *scope, const Job *job)
{
    const Injection *injection = job->setup->injection;
    Source *source = job->source;
    bool needed_again = source->reread || job->edits || job->setup->policy->repair;
    source->reread = true;
    bool planned = needs_planning(scope, job);
    source->reread = needed_again || planned;

    /* A pipe that has to be kept anyway is read fastest once it is a file. */
    if (planned && job->porter && source_is_pipe(source) && peek_version(scope, job))
        source_drain(source, DRAINED_MAX);
    if (job->output)
        output_use_porter(job->output, job->porter);
    Passes passes = {scope, *job, first_plan(scope, job)};
    Findings *misfits = findings_new(scope, &job->setup->policy->lint);
    bool *injected = injection ? alloc(scope, injection->symbols.len) : NULL;
    if (injection && !job->submodule)
        passes.plan.edits = inject_plan(scope, injection, source, passes.plan.patches, job->porter,
                                        injected, misfits);
    if (misfits->errors)
        return (Outcome){.findings = misfits, .injected = injected};
    Outcome outcome = plan_and_write(&passes, planned);
    findings_merge(outcome.findings, misfits);
    outcome.injected = injected;
    outcome.item_edits = passes.plan.edits;
    return outcome;
}

Strings outcome_externs(Scope *scope, const Outcome *outcome)
{
    Strings externs = {0};
    for (SymbolId id = 1; outcome->names && id <= symbol_count(outcome->names); id++)
        if (symbol_is_unresolved(symbol_at(outcome->names, id)))
            PUSH(scope, externs) = symbol_at(outcome->names, id)->name;
    return externs;
}

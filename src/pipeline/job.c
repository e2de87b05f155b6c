/*
 * The module header comes first but may depend on all that follows. So a reading goes by a guess,
 * and if that was wrong the output is taken back and the module is read again. An output that
 * cannot be taken back is written only once the header is certain.
 */
#include "pipeline/pass.h"

#include "rewrite/inject_plan.h"

/* A guess; with the target right, for "when"; with the version and the pragmas right; to write. */
enum { READINGS_MAX = 5 };

static void ignore(void *context, const Event *event)
{
    (void)context, (void)event;
}

static Version peek_version(Scope *scope, const Job *job)
{
    Scope *peeking = scope_child(scope);
    Parser *parser = parser_new(peeking, job->source, NULL,
                                findings_new(peeking, &job->setup->policy->lint), ignore, NULL);
    parse_header(parser, false);
    Version version = parser->header.version;
    release(peeking);
    return version;
}

static bool guess_may_be_wrong(Scope *scope, const Job *job)
{
    const Policy *policy = job->setup->policy;
    if (job->piece || job->setup->injection || policy->target || policy->kernel_targets ||
        policy->lowest || policy->body_pragmas)
        return true;
    return policy->since && !policy->version && peek_version(scope, job) < policy->since;
}

static Plan first_plan(Scope *scope, const Job *job)
{
    const Policy *policy = job->setup->policy;
    const Submodule *piece = job->piece;
    Plan plan = {.heading = {.target = policy->target, .target_cause = policy->target_cause},
                 .pragmas = MAP(scope, char)};
    if (piece) {
        plan.heading = (ModuleTarget){.target = piece->target,
                                      .target_cause = piece->target_cause,
                                      .debug_cause = piece->debug_cause};
        plan.cuts = piece->cuts;
    }
    if (policy->no_debug)
        plan.heading.debug_cause = "\"debug\"";
    return plan;
}

static void restart(const Job *job)
{
    if (job->edits)
        job->edits->list.len = job->edits->text.len = 0;
    if (job->log)
        spool_clear(job->log);
    if (job->observer.restart)
        job->observer.restart(job->observer.context);
}

static bool same_target(const ModuleTarget *a, const ModuleTarget *b)
{
    return a->target == b->target && !a->target_cause == !b->target_cause;
}

static bool went_right(const Pass *pass)
{
    const ModuleTarget *used = &pass->outcome.result;
    return same_target(used, &pass->wanted) && used->version == pass->wanted.version &&
           !pass->stale;
}

static Outcome read_until_right(Scope *scope, const Job *job, Plan *plan, bool certain)
{
    const Policy *policy = job->setup->policy;
    for (int reading = 0; reading < READINGS_MAX; reading++) {
        bool worth_a_try = reading > 0 || !(policy->lowest || policy->kernel_targets);
        plan->writes = job->output && (certain || (worth_a_try && output_can_rewind(job->output)));
        Scope *attempt = scope_child(scope);
        Pass pass;
        restart(job);
        pass_run(&pass, attempt, job, plan);
        const Outcome *outcome = &pass.outcome;
        bool hopeless =
            !pass.matcher || pass.mixed || job->survey || (!outcome->complete && reading > 0);
        if (hopeless ||
            (went_right(&pass) && (plan->writes || !job->output || outcome->findings->errors)))
            return *outcome;
        if (plan->writes && !output_can_rewind(job->output))
            break; /* it was certain, so the input is not what it was */
        if (plan->writes)
            output_rewind(job->output);
        certain =
            !pass.stale && (!policy->conditional || same_target(&outcome->result, &pass.wanted));
        plan->heading = pass.wanted;
        release(attempt);
    }
    fail("'%s' changed while it was being read", job->source->name);
}

Outcome job_run(Scope *scope, const Job *job)
{
    const Injection *injection = job->setup->injection;
    Source *source = job->source;
    bool needed_again = source->reread || job->edits;
    source->reread = true;
    bool unsure = guess_may_be_wrong(scope, job);
    source->reread = needed_again || unsure;

    Plan plan = first_plan(scope, job);
    Findings *misfits = findings_new(scope, &job->setup->policy->lint);
    bool *injected = injection ? alloc(scope, injection->offers.len) : NULL;
    if (injection && !job->piece)
        plan.cuts = inject_plan(scope, injection, source, injected, misfits);
    if (misfits->errors)
        return (Outcome){.findings = misfits, .injected = injected};
    Outcome outcome = read_until_right(scope, job, &plan, !unsure);
    findings_merge(outcome.findings, misfits);
    outcome.injected = injected;
    outcome.cuts = plan.cuts;
    return outcome;
}

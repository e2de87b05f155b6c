#include "cmd/verify.h"

const Ptxas *verify_begin(Run *run)
{
    const Options *options = run->options;
    if (!options->value[FLAG_VERIFY]) {
        if (options->value[FLAG_PTXAS] || options->ptxas_options.len)
            usage_error(run->scope, options->command, "%s is only for --verify",
                        options->value[FLAG_PTXAS] ? "--ptxas" : "--ptxas-option");
        return NULL;
    }
    run->setup.verified = true;
    const Ptxas *ptxas = ptxas_open(run->scope, options->value[FLAG_PTXAS]);
    return ptxas_with_options(run->scope, ptxas, options->ptxas_options);
}

static void verify_for(Scope *scope, const Ptxas *ptxas, const Rewritten *module,
                       const Target *arch, Findings *findings)
{
    Scope *assembling = scope_child(scope);
    Assembly assembly = ptxas_assemble(assembling, ptxas, module->path, arch, false);
    verdict_add(assembling, ptxas, module, arch, assembly, findings);
    release(assembling);
}

void verify_module(Scope *scope, const Ptxas *ptxas, const Rewritten *module, Findings *findings,
                   Strings *notices)
{
    Archs archs = module->job->setup->archs;
    EACH (const Target *, asked, archs)
        verify_for(scope, ptxas, module, ptxas_arch(ptxas, module->target, *asked), findings);
    if (archs.len)
        return;
    const Target *arch = ptxas_arch(ptxas, module->target, NULL);
    if (arch != module->target) {
        const char *notice = format(scope, "%s: ptxas does not support %s; verifying for %s",
                                    module->job->source->name, module->target->name, arch->name);
        PUSH(scope, *notices) = notice;
    }
    verify_for(scope, ptxas, module, arch, findings);
}

/* A module that differs from its policy is no less fit for ptxas. */
static bool is_invalid(const Findings *findings)
{
    EACH (const Finding, finding, findings->list)
        if (finding->error && finding->rule != RULE_POLICY_DRIFT)
            return true;
    return false;
}

static Outcome verify_input(Scope *scope, const Ptxas *ptxas, const Job *job, Strings *notices)
{
    Outcome outcome = job_run(scope, job);
    bool invalid = is_invalid(outcome.findings), fragment = !outcome.input.version;
    if (fragment && !invalid) {
        const char *notice = format(scope,
                                    "%s has no header, so ptxas can judge it only once it is "
                                    "injected: use 'ptxpost apply --verify'",
                                    job->source->name);
        PUSH(scope, *notices) = notice;
    }
    if (invalid || fragment) {
        verdict_withhold(outcome.findings);
        return outcome;
    }
    Output *copy = output_into(scope, temp_file(scope, ".ptx"));
    source_copy(job->source, 0, UINT64_MAX, output_writer(copy));
    Temp *file = output_finish(copy);
    verify_module(scope, ptxas, &(Rewritten){job, file->path, NULL, outcome.input.target},
                  outcome.findings, notices);
    release(file);
    return outcome;
}

static Outcome verify_result(Scope *scope, const Ptxas *ptxas, const Job *job, Strings *notices)
{
    Edits edits = {.text.scope = scope};
    Job trial = *job;
    trial.output = output_into(scope, temp_file(scope, ".ptx"));
    trial.only_if_changed = false;
    trial.edits = job->edits ? job->edits : &edits;
    Outcome outcome = job_run(scope, &trial);
    if (outcome.findings->errors) {
        verdict_withhold(outcome.findings);
        return outcome;
    }
    Temp *file = output_finish(trial.output);
    verify_module(scope, ptxas, &(Rewritten){job, file->path, trial.edits, outcome.result.target},
                  outcome.findings, notices);
    bool wanted = job->output && (outcome.changed || !job->only_if_changed);
    if (wanted && !findings_fail(outcome.findings))
        source_copy(source_open(scope, file->path), 0, UINT64_MAX, output_writer(job->output));
    release(file);
    return outcome;
}

Outcome verify_job(Scope *scope, const Ptxas *ptxas, const Job *job, Strings *notices)
{
    if (!ptxas)
        return job_run(scope, job);
    job->source->reread = true;
    return (job->setup->lint_input ? verify_input : verify_result)(scope, ptxas, job, notices);
}

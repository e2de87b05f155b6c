#include "cmd/run.h"

static void check_file(Task *task, void *run)
{
    Job job = run_job(run, &task->scope, task->index);
    Outcome *outcome = task->result = alloc(&task->scope, sizeof *outcome);
    *outcome = job_run(&task->scope, &job);
    source_close(job.source);
}

static void take_file(Task *task, void *run)
{
    if (run_succeeded(run, task))
        run_take(run, task->result);
}

static const char *counted(Scope *scope, size_t count, const char *noun)
{
    return format(scope, "%zu %s%s", count, noun, plural(count));
}

/* A gate made of budgets alone would pass here for ever. */
static bool has_only_budgets(const Policy *policy)
{
    EACH (const PolicyRule, rule, policy->rules)
        if (!rule->budget || rule->assignments.len || rule->pragmas.len || rule->target)
            return false;
    return policy->rules.len > 0;
}

static int run_check(Scope *scope, const Options *options)
{
    Run *run = run_begin(scope, options, stdout, options->format);
    run->setup.lint_input = true;
    if (has_only_budgets(run->setup.policy))
        print_notice(
            scope,
            "check does not run ptxas, so it ignores budgets; 'ptxpost report' enforces them");
    run_find_inputs(run, true);
    run_inputs(run, "checking", check_file, take_file, run);
    run_check_unmatched(run);
    int status = run_end(run);
    size_t unread = run->inputs.len - run->files;
    if (run->inputs.len)
        print_notice(
            scope,
            format(scope, "checked %s in %s: %s, %s%s", counted(scope, run->kernels, "kernel"),
                   counted(scope, run->files, "file"), counted(scope, run->printer.errors, "error"),
                   counted(scope, run->printer.warnings, "warning"),
                   unread ? format(scope, "; %s not checked", counted(scope, unread, "file"))
                          : ""));
    return status;
}

const Command check_command = {
    "check",
    run_check,
    "[-p POLICY] [PATH...]",
    "Lint files or folders; with a policy, also show where they differ from it.",
    COMMON_FLAGS | BIT(FLAG_ARCH) | BIT(FLAG_FORMAT),
    TEXT_OR_JSON | BIT(FORMAT_SARIF) | BIT(FORMAT_GITHUB),
    "ptxpost check --strict --arch sm_80,sm_90 build/"};

#include "cmd/run.h"

#include <unistd.h>

enum { JOBS_MAX = 4096, EXTERNS_KEPT_MAX = 4096 };

Run *run_begin(Scope *scope, const Options *options, FILE *stream, Format format)
{
    const Policy *policy = options_policy(scope, options);
    Run *run = alloc(scope, sizeof *run);
    *run =
        (Run){scope, options, {policy, .archs = options->archs}, .usage = usage_new(scope, policy)};
    run->porter = run_jobs(run) == 1 ? NULL : porter_new(scope);
    Findings *findings = findings_new(scope, &policy->lint);
    if (policy->inject.len) {
        run->setup.injection = injection_load(scope, policy->inject, findings);
        run->injected = alloc(scope, run->setup.injection->symbols.len);
    }
    run->printer = printer_begin(scope, stream, format);
    /* Its warnings come again from each module that takes the code in. */
    run->incomplete = findings->errors > 0;
    if (run->incomplete)
        printer_add(&run->printer, findings);
    return run;
}

void run_find_inputs(Run *run, bool folders)
{
    size_t standard = 0;
    if (run->incomplete)
        return;
    if (!run->options->operands.len && isatty(STDIN_FILENO))
        printer_notice(&run->printer,
                       "no file was named, so PTX is read from the terminal; Ctrl-D ends it");
    if (!run->options->operands.len)
        PUSH(run->scope, run->inputs) = "-";
    EACH (const char *, path, run->options->operands) {
        size_t before = run->inputs.len;
        if (folders)
            source_find(run->scope, *path, &run->inputs);
        else
            PUSH(run->scope, run->inputs) = *path;
        if (run->inputs.len == before)
            printer_notice(&run->printer,
                           format(run->scope, "there is no .ptx file in '%s'", *path));
        if (strcmp(*path, "-") == 0 && standard++)
            fail("standard input can be read only once");
    }
    if (!run->inputs.len)
        run_found_nothing(run);
}

unsigned run_jobs(const Run *run)
{
    return options_number(run->options, FLAG_JOBS, 1, JOBS_MAX, 0);
}

Launch run_launch(const Run *run)
{
    return (Launch){options_number(run->options, FLAG_THREADS, 1, BLOCK_THREADS_MAX, 0),
                    options_number(run->options, FLAG_SHARED, 0, DYNAMIC_SHARED_MAX, 0)};
}

void run_inputs(Run *run, const char *progress, void (*work)(Task *, void *),
                void (*finish)(Task *, void *), void *context)
{
    pool_run(run->scope, &(Work){run->inputs.len, run_jobs(run), progress, work, finish, context});
}

const char *run_input_name(const Run *run, const char *path)
{
    const char *name = run->options->value[FLAG_STDIN_NAME];
    return name && strcmp(path, "-") == 0 ? name : path;
}

Porter *run_porter(const Run *run, size_t count)
{
    return count == 1 ? run->porter : NULL;
}

Job run_job(const Run *run, Scope *scope, size_t index)
{
    const char *path = run->inputs.at[index];
    Job job = {&run->setup, source_open(scope, path), run_input_name(run, path)};
    job.source->name = source_name(job.path);
    return job;
}

bool run_succeeded(Run *run, const Task *task)
{
    if (task->error && *task->error)
        printer_notice(&run->printer, task->error);
    run->troubled |= task->error != NULL;
    return !task->error;
}

bool run_print(Run *run, Findings *findings)
{
    printer_add(&run->printer, findings);
    if (run->printed)
        run->printed(run->printed_context, findings);
    return !findings_fail(findings);
}

static void keep_externs(Run *run, const Outcome *outcome)
{
    Strings externs = outcome_externs(run->scope, outcome);
    for (size_t i = 0; i < externs.len && run->externs.len < EXTERNS_KEPT_MAX; i++) {
        const char *name = copy_str(run->scope, str_of(externs.at[i]));
        PUSH(run->scope, run->externs) = name;
    }
    release(externs.at);
}

bool run_take(Run *run, const Outcome *outcome)
{
    run->files++;
    run->kernels += outcome->kernels;
    run->incomplete |= !outcome->complete;
    usage_merge(&run->usage, &outcome->usage);
    for (size_t i = 0; outcome->injected && i < run->setup.injection->symbols.len; i++)
        run->injected[i] |= outcome->injected[i];
    if (run->setup.injection)
        keep_externs(run, outcome);
    return run_print(run, outcome->findings);
}

bool run_check_unmatched(Run *run)
{
    if (run->incomplete || run->troubled)
        return true;
    Findings *findings = findings_new(run->scope, &run->setup.policy->lint);
    usage_report(&run->usage, findings);
    if (run->setup.injection)
        injection_report(run->setup.injection, run->injected, run->externs, findings);
    return run_print(run, findings);
}

int run_end(Run *run)
{
    printer_end(&run->printer);
    if (run->troubled)
        return EXIT_TROUBLE;
    return run->printer.failed ? EXIT_FINDINGS : EXIT_CLEAN;
}

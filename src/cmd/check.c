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

int check_command(Scope *scope, const Options *options)
{
    Run *run = run_begin(scope, options, stdout, options->format);
    run->setup.lint_input = true;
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

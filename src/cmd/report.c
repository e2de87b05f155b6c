#include "cmd/run.h"

#include "measure/baseline.h"
#include "measure/module_report.h"
#include "pipeline/describe.h"

/* Modules prepared at once: each holds a descriptor and temporary files until it is printed. */
enum { BATCH_MAX = 128 };

typedef struct {
    Run *run;
    const Ptxas *ptxas;
    Launch launch;
    const Baseline *baseline;
    VEC(Report *) reports;
    size_t compared;
} Reporter;

static void prepare(Task *task, void *context)
{
    const Reporter *reporter = context;
    Scope *scope = scope_child(&task->scope);
    task->result =
        report_prepare(scope, run_job(reporter->run, scope, task->index), reporter->ptxas);
}

static void keep(Task *task, void *context)
{
    Reporter *reporter = context;
    Run *run = reporter->run;
    if (!run_succeeded(run, task))
        return;
    Report *report = task->result;
    scope_move(report->scope, run->scope);
    PUSH(run->scope, reporter->reports) = report;
}

/* Each report is two tasks, so that one module keeps two cores busy. */
static Side *side_of(const Reporter *reporter, const Task *task)
{
    Report *report = reporter->reports.at[task->index / 2];
    return task->index % 2 ? &report->now : &report->before;
}

static void assemble(Task *task, void *context)
{
    const Reporter *reporter = context;
    Side *side = side_of(reporter, task);
    if (side->path)
        side->assembly = report_assemble(&task->scope, reporter->reports.at[task->index / 2], side,
                                         reporter->ptxas);
}

static void judge(Reporter *reporter, Report *report)
{
    EACH (Row, row, report->rows) {
        if (reporter->baseline)
            row->baseline = baseline_find(reporter->baseline, report->scope, report->file,
                                          report->now.arch, row->name);
        reporter->compared += row->baseline.taken;
        row_judge(row, report->now.arch, report->outcome.findings);
    }
}

static void conclude(Task *task, void *context)
{
    Reporter *reporter = context;
    Run *run = reporter->run;
    Report *report = reporter->reports.at[task->index / 2];
    Side *side = side_of(reporter, task);
    side->assembly.output.ptr = copy_str(report->scope, side->assembly.output);
    if (side == &report->before)
        return; /* the policy may be what makes the module assemble */
    if (run_succeeded(run, task) && side->path && report_measure(report, reporter->launch)) {
        judge(reporter, report);
        report_print(report, run->options->format, !run->listed, reporter->baseline != NULL);
        run->listed = true;
        fflush(stdout);
    }
    run_take(run, &report->outcome);
    release(report->scope);
}

static int run_report(Scope *scope, const Options *options)
{
    bool json = options->format == FORMAT_JSON;
    const char *baseline_path = options->value[FLAG_BASELINE];
    Run *run = run_begin(scope, options, stderr, FORMAT_TEXT);
    Baseline baseline = baseline_path ? baseline_load(scope, baseline_path) : (Baseline){0};
    Reporter reporter = {run, .launch = run_launch(run),
                         .baseline = baseline_path ? &baseline : NULL};
    reporter.ptxas = ptxas_open(scope, options->value[FLAG_PTXAS]);
    run->setup.verified = true;
    run_find_inputs(run, true);
    Strings all = run->inputs;
    fputs(json ? MODULES_JSON_BEGIN : "", stdout);
    for (size_t done = 0; done < all.len; done += BATCH_MAX) {
        run->inputs = (Strings){all.at + done, min_size(all.len - done, BATCH_MAX)};
        reporter.reports.len = 0;
        run_inputs(run, NULL, prepare, keep, &reporter);
        pool_run(scope, &(Work){2 * reporter.reports.len, run_jobs(run), "assembling", assemble,
                                conclude, &reporter});
    }
    fputs(json ? MODULES_JSON_END : "", stdout);
    fflush(stdout);
    run_check_unmatched(run);
    int status = run_end(run);
    /* The wrong baseline must not pass a build. */
    if (status == EXIT_CLEAN && baseline.len && run->kernels && !reporter.compared)
        fail("none of these kernels is in the baseline '%s'; if that is right, write a new one "
             "with --format json",
             baseline_path);
    return status;
}

const Command report_command = {"report",
                                run_report,
                                "[-p POLICY] [PATH...]",
                                "Run ptxas: registers, spills and occupancy; enforce budgets.",
                                COMMON_FLAGS | MEASURING_FLAGS | BIT(FLAG_BASELINE) |
                                    BIT(FLAG_FORMAT),
                                TEXT_OR_JSON | BIT(FORMAT_MARKDOWN),
                                "ptxpost report -p policy.json --threads 256 blur.ptx"};

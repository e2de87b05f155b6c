#include "measure/module_report.h"

#include "base/escape.h"
#include "measure/table.h"
#include "pipeline/describe.h"

static void restart(void *report)
{
    ((Report *)report)->rows.len = 0;
}

static void add_row(void *context, const Kernel *kernel)
{
    Report *report = context;
    Scope *scope = report->scope;
    Buf json = {.scope = scope};
    kernel_json(&json, kernel, report->policy);
    Row row = {copy_str(scope, str_of(kernel->name)),
               buf_text(&json),
               place_keep(scope, kernel->place),
               *kernel->tuning,
               *kernel->before,
               kernel->wanted->budget};
    PUSH(scope, report->rows) = row;
}

/* Returns the path of the result, or NULL if there are errors. */
static const char *write_module(Scope *scope, Job job, Outcome *outcome)
{
    job.output = output_into(scope, temp_file(scope, ".ptx"));
    *outcome = job_run(scope, &job);
    const char *path = outcome->findings->errors ? NULL : output_finish(job.output)->path;
    release(job.output);
    return path;
}

/* For a fair comparison both sides are assembled for one architecture, if the input allows that. */
static void prepare_before(Report *report, const Job *job, const Ptxas *ptxas)
{
    Scope *scope = report->scope;
    Policy *none = policy_load(scope, NULL);
    policy_finish(none);
    Outcome input;
    const char *path = write_module(scope, (Job){&(Setup){none}, job->source, job->path}, &input);
    const Target *target = input.result.target, *arch = report->now.arch;
    if (target && !target_runs_on(target, arch))
        arch = ptxas_nearest_arch(ptxas, target);
    if (arch)
        report->before = (Side){path, arch};
}

Report *report_prepare(Scope *scope, Job job, const Ptxas *ptxas)
{
    Report *report = alloc(scope, sizeof *report);
    *report = (Report){scope, job.source->name, job.setup->policy};
    job.observer = (Observer){restart, NULL, add_row, report};
    job.source->reread = true;
    report->now.path = write_module(scope, job, &report->outcome);
    if (!report->now.path)
        return report;
    Archs archs = job.setup->archs;
    report->now.arch =
        ptxas_arch(ptxas, report->outcome.result.target, archs.len ? archs.at[0] : NULL);
    if (report->policy->path && report->outcome.changed)
        prepare_before(report, &job, ptxas);
    return report;
}

Assembly report_assemble(Scope *scope, const Report *report, const Side *side, const Ptxas *ptxas)
{
    Assembly assembly = ptxas_assemble(scope, ptxas, side->path, side->arch, false);
    Map figures = ptxas_log_parse(scope, assembly.output);
    EACH (const Row, row, report->rows)
        if (assembly.accepted && side == &report->now)
            ptxas_log_require(&figures, report->file, row->name);
    return assembly;
}

bool report_measure(Report *report, Launch launch)
{
    Scope *scope = report->scope;
    const Side *now = &report->now, *before = report->outcome.changed ? &report->before : now;
    if (!now->assembly.accepted) {
        ptxas_diagnose(now->assembly, report->file, report->outcome.changed,
                       report->outcome.findings);
        return false;
    }
    Map figures = ptxas_log_parse(scope, now->assembly.output),
        old_figures = ptxas_log_parse(scope, before->assembly.output);
    EACH (Row, row, report->rows) {
        const Resources *found = ptxas_log_find(&figures, row->name),
                        *old = ptxas_log_find(&old_figures, row->name);
        row->now = measurement_of(found, &row->tuning, now->arch, launch);
        if (report->policy->path && old && before->assembly.accepted)
            row->before = measurement_of(old, &row->tuning_before, before->arch, launch);
    }
    return report->measured = true;
}

static void put_reading(Buf *out, const Measurement *reading)
{
    const Resources *f = &reading->figures;
    buf_printf(out,
               "\"registers\": %u, \"spill_stores\": %u, \"spill_loads\": %u, \"stack\": %u, "
               "\"shared\": %u, \"callee_spill_stores\": %u, "
               "\"threads\": %u, \"blocks_per_sm\": %u, \"occupancy\": %.15g",
               f->registers, f->spill_stores, f->spill_loads, f->stack, f->shared,
               f->callee_spill_stores, reading->threads, reading->occupancy.blocks,
               reading->occupancy.fraction);
}

static void put_earlier(Buf *out, const char *key, const Measurement *reading)
{
    buf_printf(out, ", \"%s\": %s", key, reading->taken ? "{" : "null");
    if (reading->taken) {
        put_reading(out, reading);
        buf_printf(out, ", \"register_cap\": %u}", reading->cap);
    }
}

static void print_json(const Report *report, bool first, bool has_baseline)
{
    static const char *const origins[] = {"bound", "given", "largest"};
    Buf out = {.scope = report->scope};
    buf_puts(&out, first ? "\n  " : ",\n  ");
    module_json(&out, report->file, &report->outcome);
    buf_printf(&out, ", \"arch\": \"%s\", \"unlinked\": %s, \"kernels\": [", report->now.arch->name,
               report->now.assembly.unlinked ? "true" : "false");
    EACH (const Row, row, report->rows) {
        buf_printf(&out, "%s\n    %s, ", row == report->rows.at ? "" : ",", row->json);
        put_reading(&out, &row->now);
        buf_printf(&out, ", \"threads_from\": \"%s\", \"limited_by\": \"%s\"",
                   origins[row->now.threads_from], limit_names[row->now.occupancy.limit]);
        if (report->policy->path)
            put_earlier(&out, "before", &row->before);
        if (has_baseline)
            put_earlier(&out, "baseline", &row->baseline);
        buf_char(&out, '}');
    }
    printf("%s]}", buf_text(&out));
}

/* Overloads differ only in their parameters. */
static const char *label_of(const Report *report, const Row *row, Map *counts, bool counting)
{
    Buf name = {.scope = report->scope};
    readable_name(&name, row->name);
    size_t *count = map_add(counts, digest_of(buf_str(&name)), NULL);
    *count += counting;
    size_t len = name.len;
    return *count > 1 && demangle(&name, row->name, NAME_SIGNATURE) ? buf_text(&name) + len
                                                                    : buf_text(&name);
}

static Table make_table(const Report *report, bool has_baseline)
{
    Table table = {.heading = "kernel"};
    Map counts = MAP(report->scope, size_t);
    EACH (const Row, row, report->rows)
        label_of(report, row, &counts, true);
    EACH (const Row, row, report->rows) {
        const Measurement *old = has_baseline ? &row->baseline : &row->before;
        Line line = {label_of(report, row, &counts, false), &row->now, old->taken ? old : NULL,
                     has_baseline && !old->taken ? "new" : NULL};
        PUSH(report->scope, table.lines) = line;
    }
    return table;
}

static void put_title(Buf *out, const Report *report, bool has_baseline)
{
    const Target *target = report->outcome.result.target, *arch = report->now.arch;
    buf_printf(out, " on %s", arch->name);
    if (target && target != arch)
        buf_printf(out, " (its target is %s)", target->name);
    if (has_baseline)
        buf_puts(out, ", baseline->now");
    else if (report->before.path && !report->before.assembly.accepted)
        buf_puts(out, ", after the policy (ptxas fails without it)");
    else if (report->before.path)
        buf_printf(out, ", before->after the policy%s",
                   report->before.arch == arch
                       ? ""
                       : format(report->scope, " (before: %s)", report->before.arch->name));
}

void report_print(const Report *report, Format format, bool first, bool has_baseline)
{
    if (format == FORMAT_JSON) {
        print_json(report, first, has_baseline);
        return;
    }
    bool markdown = format == FORMAT_MARKDOWN;
    Buf title = {.scope = report->scope};
    if (markdown)
        markdown_code(&title, report->file);
    else
        escape_terminal(&title, str_of(report->file));
    put_title(&title, report, has_baseline);
    printf(markdown ? "%s### %s\n\n" : "%s%s\n", first ? "" : "\n", buf_text(&title));
    Table table = make_table(report, has_baseline);
    if (!table.lines.len)
        puts("no kernels");
    else
        (markdown ? table_print_markdown : table_print)(report->scope, &table, stdout);
    table_print_legend(&table, markdown, stdout);
    if (report->now.assembly.unlinked)
        printf("%sassembled with -c, since it has unresolved externs; linking may raise these "
               "figures\n",
               markdown ? "\n" : "");
}

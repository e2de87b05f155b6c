/* Measures every image, judges the kernels together, and only then prints. */
#include "cmd/run.h"

#include "io/stamp.h"
#include "measure/assemble_image.h"
#include "measure/baseline_save.h"
#include "measure/judge.h"
#include "measure/render.h"

typedef struct {
    Run *run;
    Assembler assembler;
    Results results;
    bool complete; /* every image has been measured */
} Reporter;

/* What one task gives; all of it belongs to `scope`. */
typedef struct {
    Scope *scope;
    Modules modules;
} Harvest;

static bool is_embedded_ptx(const Image *image)
{
    return image->kind == IMAGE_PTX && image->artifact->binary;
}

/* Embedded PTX is measured only where there is no machine code beside it. */
static bool is_selected(const Reporter *reporter, const Image *image)
{
    const Selection *selection = &reporter->results.selection;
    if (image->kind == IMAGE_CUBIN)
        return selection_has_arch(selection, &image->arch);
    if (!is_embedded_ptx(image))
        return true;
    return !image->beside_cubin && !image->superseded &&
           (!selection->archs.len ||
            archs_compiling(reporter->run->scope, image, selection->archs).len);
}

static void open_ptxas(Scope *scope, void *context)
{
    Reporter *reporter = context;
    reporter->assembler.ptxas = ptxas_open(scope, reporter->run->options->value[FLAG_PTXAS]);
}

/* A binary needs no toolkit: without ptxas, the figures of its PTX are unknown. */
static void find_ptxas(Reporter *reporter, bool required)
{
    Run *run = reporter->run;
    const Options *options = run->options;
    Failure failure;
    if (required || options->value[FLAG_PTXAS])
        open_ptxas(run->scope, reporter);
    else if (!scope_try(run->scope, open_ptxas, reporter, &failure))
        return;
    reporter->assembler.ptxas =
        ptxas_with_options(run->scope, reporter->assembler.ptxas, options->ptxas_options);
}

static void select_images(Reporter *reporter)
{
    Run *run = reporter->run;
    size_t len = 0, ptx = 0, ptx_files = 0;
    EACH (const Image *, image, run->images)
        if (is_selected(reporter, *image)) {
            ptx += (*image)->kind == IMAGE_PTX;
            ptx_files += !(*image)->artifact->binary;
            run->images.at[len++] = *image;
        }
    run->images.len = len;
    if (!ptx && len && run->options->ptxas_options.len)
        print_notice(run->scope, "--ptxas-option has no effect on machine code");
    if (!ptx)
        return;
    find_ptxas(reporter, ptx_files > 0);
    /* The cores that the images leave idle go to the assemblies of each. */
    unsigned jobs = run_jobs(run) ? run_jobs(run) : core_count();
    reporter->assembler.jobs = jobs > len ? jobs / (unsigned)len : 1;
    reporter->assembler.progress = len == 1 ? "assembling" : NULL;
}

static Modules measure_ptx(Scope *scope, const Reporter *reporter, const Image *image)
{
    Assembler assembler = reporter->assembler;
    if (is_embedded_ptx(image))
        assembler.archs = archs_compiling(scope, image, assembler.archs);
    Job job = run_image_job(reporter->run, scope, image);
    Modules modules = assemble_image(scope, image, job, &assembler);
    source_close(job.source);
    return modules;
}

static void measure_image(Task *task, void *context)
{
    const Reporter *reporter = context;
    const Run *run = reporter->run;
    const Image *image = run->images.at[task->index];
    Harvest *harvest = task->result = alloc(&task->scope, sizeof *harvest);
    harvest->scope = scope_child(&task->scope);
    if (image->kind == IMAGE_PTX) {
        harvest->modules = measure_ptx(harvest->scope, reporter, image);
        return;
    }
    Scope *reading = scope_child(&task->scope);
    Cubin cubin = cubin_read(reading, image);
    Measured *module = measure_cubin(harvest->scope, &cubin,
                                     &(CubinContext){run->setup.policy, run_image_path(run, image),
                                                     image->name, reporter->assembler.flags});
    module->image = image;
    PUSH(harvest->scope, harvest->modules) = module;
    release(reading);
}

static void keep_image(Task *task, void *context)
{
    Reporter *reporter = context;
    if (!run_succeeded(reporter->run, task))
        return;
    const Harvest *harvest = task->result;
    adopt(reporter->run->scope, harvest->scope);
    EACH (Measured *, module, harvest->modules) {
        reporter->complete &= (*module)->measured;
        results_add(&reporter->results, *module);
    }
}

static bool has_binary(Modules modules)
{
    EACH (Measured *, module, modules)
        if ((*module)->image->artifact->binary)
            return true;
    return false;
}

/* The findings of an image are printed together, so that its architectures do not repeat them. */
static void print_findings(Reporter *reporter, Findings *overall)
{
    Modules modules = reporter->results.modules;
    for (size_t i = 0; i < modules.len; i++) {
        Outcome outcome = modules.at[i]->outcome;
        if (i + 1 < modules.len && modules.at[i + 1]->image == modules.at[i]->image) {
            findings_merge(modules.at[i + 1]->outcome.findings, outcome.findings);
            outcome.findings = findings_new(reporter->run->scope, outcome.findings->lint);
        }
        run_take(reporter->run, &outcome);
    }
    if (reporter->complete && has_binary(modules))
        flag_idle_budgets(&reporter->run->usage, overall);
    run_print(reporter->run, overall);
    run_check_unmatched(reporter->run);
}

static void note_printed(void *context, const Findings *findings)
{
    Results *results = context;
    PUSH(results->scope, results->findings) = findings;
}

static void refuse(Run *run, const char *reason)
{
    print_notice(run->scope, reason);
    run->troubled = true;
}

static bool has_kernels(Modules modules, const Target *arch)
{
    EACH (Measured *, module, modules)
        if ((*module)->rows.len && (!arch || arch_selects(arch, &(*module)->arch)))
            return true;
    return false;
}

/* A gate that saw no kernel, or not those that it was meant for, has not passed. */
static void require_kernels(Reporter *reporter)
{
    Run *run = reporter->run;
    const Results *results = &reporter->results;
    EACH (const Target *, arch, results->selection.archs)
        if (!has_kernels(results->modules, *arch))
            refuse(run, format(run->scope,
                               "there is no kernel for %s; 'ptxpost list' shows the architectures",
                               (*arch)->name));
    if (run->troubled)
        return;
    if (!has_kernels(results->modules, NULL)) {
        refuse(run, "there is no kernel to measure");
        run_found_nothing(run);
    } else if (!results->rows.len) {
        refuse(run, "--kernel matched no kernel; see the names with 'ptxpost list'");
    } else if (results->baseline && !results->recognised && !results->selection.kernels.len) {
        refuse(run, format(run->scope,
                           "none of these kernels is in the baseline '%s'; if that is right, write "
                           "a new one with --save-baseline",
                           results->baseline->path));
    }
}

/* Why the baseline must stay as it is; NULL if it may be written. */
static const char *why_not_save(const Reporter *reporter, const char *path)
{
    const Baseline *baseline = reporter->results.baseline;
    if (!reporter->complete || reporter->run->troubled)
        return "not everything was measured";
    if (baseline && reporter->run->printer.failed &&
        stamp_same_file(stamp_of(baseline->path), stamp_of(path)))
        return "this build fails against it; to accept the build, leave out --baseline";
    return NULL;
}

static void save_baseline(const Reporter *reporter, const char *path)
{
    Scope *scope = reporter->run->scope;
    const Results *results = &reporter->results;
    const char *obstacle = why_not_save(reporter, path);
    if (obstacle)
        print_notice(scope, format(scope, "'%s' was not written, since %s", path, obstacle));
    else
        output_save(scope, path, baseline_text(scope, results->rows, results->toolkits));
}

static Ranking ranking_of(const Options *options)
{
    const char *sort = options->value[FLAG_SORT];
    bool baseline = options->value[FLAG_BASELINE], json = options->format == FORMAT_JSON;
    Ranking ranking = {.top = options_number(options, FLAG_TOP, 1, UINT_MAX, 0),
                       .only_changes = baseline && !json && !options->value[FLAG_ALL]};
    if (sort) {
        ranking.order = ORDER_KEY;
        ranking.key = sort_key_parse(sort);
    } else if (ranking.top || (baseline && !json) || options->format == FORMAT_MARKDOWN) {
        ranking.order = ORDER_WORST;
    }
    return ranking;
}

static Results results_for(Scope *scope, const Options *options, const Policy *policy)
{
    const char *baseline = options->value[FLAG_BASELINE];
    Results results = {scope,
                       policy,
                       baseline ? baseline_load(scope, baseline) : NULL,
                       {options->archs},
                       .identities = identities_new(scope)};
    EACH (const char *, glob, options->kernels)
        PUSH(scope, results.selection.kernels) = glob_compile(scope, *glob);
    return results;
}

static int conclude(Reporter *reporter, const Ranking *ranking)
{
    Run *run = reporter->run;
    Results *results = &reporter->results;
    Format format = run->options->format;
    Findings *overall = findings_new(run->scope, &results->policy->lint);
    reporter->complete &= !run->troubled && !run->incomplete;
    results_judge(results, reporter->complete, overall);
    Shown shown = rank_rows(run->scope, results, ranking);
    if (format == FORMAT_TEXT)
        render_text_table(run->scope, results, &shown);
    fflush(stdout);
    print_findings(reporter, overall);
    if (reporter->complete)
        require_kernels(reporter);
    else if (!run->troubled && !run->printer.failed)
        refuse(run, "not every module could be measured");
    if (run->options->value[FLAG_SAVE_BASELINE])
        save_baseline(reporter, run->options->value[FLAG_SAVE_BASELINE]);
    int status = run_end(run);
    if (status != EXIT_CLEAN)
        results->verdict = status == EXIT_FINDINGS ? VERDICT_FAILED : VERDICT_INCOMPLETE;
    if (format == FORMAT_TEXT)
        render_text_verdict(run->scope, results);
    else if (format == FORMAT_MARKDOWN)
        render_markdown(run->scope, results, &shown);
    else
        render_json(run->scope, results, &shown, ranking->order != ORDER_INPUT);
    return status;
}

static int run_report(Scope *scope, const Options *options)
{
    Ranking ranking = ranking_of(options);
    const char *save = options->value[FLAG_SAVE_BASELINE];
    if (save && strcmp(save, "-") == 0)
        usage_error(scope, options->command,
                    "--save-baseline needs a file, since the report goes to standard output");
    if (save)
        baseline_check_replaceable(scope, save);
    Run *run = run_begin(scope, options, stderr, FORMAT_TEXT);
    Reporter reporter = {run,
                         {.archs = options->archs, .flags = run_launch(run)},
                         results_for(scope, options, run->setup.policy),
                         true};
    run->printed = note_printed;
    run->printed_context = &reporter.results;
    run_find_images(run);
    select_images(&reporter);
    run_images(run, "measuring", measure_image, keep_image, &reporter);
    return conclude(&reporter, &ranking);
}

const Command report_command = {
    "report",
    run_report,
    "[-p POLICY] [PATH...]",
    "Show registers, spills and occupancy; enforce budgets and baselines.",
    COMMON_FLAGS | MEASURING_FLAGS | BIT(FLAG_KERNEL) | BIT(FLAG_BASELINE) |
        BIT(FLAG_SAVE_BASELINE) | BIT(FLAG_SORT) | BIT(FLAG_TOP) | BIT(FLAG_ALL) | BIT(FLAG_FORMAT),
    TEXT_OR_JSON | BIT(FORMAT_MARKDOWN),
    "ptxpost report --baseline kernels.json --format markdown libblur.so"};

#include "cmd/verify.h"

#include "pipeline/cubin_job.h"
#include "pipeline/load_check.h"

typedef struct {
    Run *run;
    const Ptxas *ptxas; /* NULL without --verify */
    Driver driver;
    bool judges_loading;     /* --arch or --driver was given */
    size_t files;            /* of which every image was read */
    size_t embedded, cubins; /* images of binaries, and the cubins among them */
    size_t without_kernels;  /* binaries whose loading could not be judged */
} Checker;

typedef struct {
    Scope *scope;
    Outcome outcome;
    ImageContents contents;
    Strings notices;
} CheckedImage;

static LoadCheck load_check_of(const Checker *checker, const Image *image)
{
    const Run *run = checker->run;
    return (LoadCheck){run->setup.policy, run_image_path(run, image), run->setup.archs,
                       checker->driver};
}

static void forget_kernels(void *checked)
{
    ((CheckedImage *)checked)->contents.symbols.len = 0;
}

static void note_kernel(void *context, const Kernel *kernel)
{
    CheckedImage *checked = context;
    const char *symbol = copy_str(checked->scope, str_of(kernel->name));
    PUSH(checked->scope, checked->contents.symbols) = symbol;
}

static const Policy *allowing_externs(Scope *scope, const Policy *policy)
{
    Policy *copy = alloc(scope, sizeof *copy);
    *copy = *policy;
    copy->lint.levels[RULE_UNRESOLVED_EXTERN] = LEVEL_OFF;
    return copy;
}

/* Embedded PTX has to suit only the GPUs that would compile it. */
static Setup embedded_setup(Scope *scope, Setup setup, const Image *image)
{
    setup.archs = archs_compiling(scope, image, setup.archs);
    setup.injection = NULL; /* the text has lost its layout, so it would always differ */
    if (image->relocatable)
        setup.policy = allowing_externs(scope, setup.policy);
    return setup;
}

static void check_ptx(const Checker *checker, const Image *image, CheckedImage *checked)
{
    Scope *scope = checked->scope;
    bool embedded = image->artifact->binary;
    Job job = run_image_job(checker->run, scope, image);
    Setup setup = embedded ? embedded_setup(scope, *job.setup, image) : *job.setup;
    job.setup = &setup;
    job.porter = run_porter(checker->run, checker->run->images.len);
    if (embedded && checker->judges_loading)
        job.observer =
            (Observer){.restart = forget_kernels, .kernel = note_kernel, .context = checked};
    checked->outcome = verify_job(scope, checker->ptxas, &job, &checked->notices);
    checked->contents.version = checked->outcome.input.version;
    source_close(job.source);
    if (!embedded) {
        LoadCheck check = load_check_of(checker, image);
        load_check_ptx(&check, image, checked->contents.version, checked->outcome.findings);
    }
}

static void check_cubin(const Run *run, const Image *image, CheckedImage *checked)
{
    Cubin cubin = cubin_read(checked->scope, image);
    checked->outcome = cubin_job_run(
        checked->scope, &(CubinJob){&run->setup, image, &cubin, run_image_path(run, image)});
    checked->contents.version = cubin.toolkit;
    EACH (const CubinKernel, kernel, cubin.kernels)
        PUSH(checked->scope, checked->contents.symbols) = kernel->symbol;
}

/* The usual advice, to run apply, is of no use for a binary. */
static void advise_rebuilding(Findings *findings)
{
    EACH (Finding, finding, findings->list)
        if (finding->rule == RULE_POLICY_DRIFT)
            finding->help = "rebuild it through 'ptxpost wrap'; if that was done, the object is "
                            "stale or came from a compiler cache";
}

static void check_image(Task *task, void *context)
{
    const Checker *checker = context;
    const Image *image = checker->run->images.at[task->index];
    CheckedImage *checked = task->result = alloc(&task->scope, sizeof *checked);
    *checked = (CheckedImage){&task->scope, .contents.image = image};
    if (image->kind == IMAGE_PTX)
        check_ptx(checker, image, checked);
    else
        check_cubin(checker->run, image, checked);
    if (image->artifact->binary)
        advise_rebuilding(checked->outcome.findings);
}

static void check_loading(Checker *checker, Scope *scope, const Image *image)
{
    Run *run = checker->run;
    if (!run->inventory->built_kernels) {
        checker->without_kernels++;
        printer_notice(&run->printer,
                       format(scope, "no kernel was found in '%s'", image->artifact->name));
        return;
    }
    Findings *findings = findings_new(scope, &run->setup.policy->lint);
    LoadCheck check = load_check_of(checker, image);
    load_check_binary(&check, run->inventory, findings);
    run_print(run, findings);
}

static void take_image(Task *task, void *context)
{
    Checker *checker = context;
    Run *run = checker->run;
    const CheckedImage *checked = task->result;
    if (run_succeeded(run, task)) {
        EACH (const char *, notice, checked->notices)
            printer_notice(&run->printer, *notice);
        run_take(run, &checked->outcome);
        checker->embedded += checked->contents.image->artifact->binary;
        checker->cubins += checked->contents.image->kind == IMAGE_CUBIN;
    }
    if (!run_gather(run, task, task->error ? NULL : &checked->contents))
        return;
    checker->files++;
    if (run->inventory && checker->judges_loading)
        check_loading(checker, &task->scope, checked->contents.image);
}

/* Without a GPU, a driver or a rule to hold it against, machine code is not even decompressed. */
static void keep_only_ptx(Checker *checker)
{
    Run *run = checker->run;
    size_t kept = 0;
    EACH (const Image *, image, run->images)
        if ((*image)->kind == IMAGE_PTX)
            run->images.at[kept++] = *image;
    run->troubled |= kept == 0;
    run->images.len = kept;
    EACH (const Artifact *, artifact, run->artifacts)
        if (count_images(*artifact, IMAGE_CUBIN) && !count_images(*artifact, IMAGE_PTX))
            printer_notice(&run->printer,
                           format(run->scope,
                                  "'%s' has no PTX to lint; to check its machine code, "
                                  "give --arch, --driver or -p",
                                  (*artifact)->name));
}

static const char *counted(Scope *scope, size_t count, const char *noun)
{
    return format(scope, "%zu %s%s", count, noun, plural(count));
}

static void print_summary(const Checker *checker)
{
    const Run *run = checker->run;
    Scope *scope = run->scope;
    Buf line = {.scope = scope};
    buf_printf(&line, "checked %s in ", counted(scope, run->kernels, "kernel"));
    if (checker->embedded)
        buf_printf(&line, "%s and %s of ",
                   counted(scope, run->files - checker->cubins, "PTX module"),
                   counted(scope, checker->cubins, "cubin"));
    buf_printf(&line, "%s: %s, %s", counted(scope, checker->files, "file"),
               counted(scope, run->printer.errors, "error"),
               counted(scope, run->printer.warnings, "warning"));
    if (run->inputs.len > checker->files)
        buf_printf(&line, "; %s not checked",
                   counted(scope, run->inputs.len - checker->files, "file"));
    print_notice(scope, buf_text(&line));
}

/* A gate made of budgets alone would pass here for ever. */
static bool has_only_budgets(const Policy *policy)
{
    EACH (const PolicyRule, rule, policy->rules)
        if (!rule->budget || rule->assignments.len || rule->pragmas.len || rule->target)
            return false;
    return policy->rules.len > 0;
}

/* The parts of a policy that a binary cannot show. */
static void mention_unchecked(Run *run)
{
    const Policy *policy = run->setup.policy;
    if (policy->inject.len)
        printer_notice(&run->printer, "\"inject\" was not checked: a binary does not show it");
    for (size_t i = 0; i < policy->rules.len; i++)
        if (policy->rules.at[i].files.len && !run->usage.rules[i])
            printer_notice(&run->printer,
                           format(run->scope,
                                  "%s was not checked: in a binary, \"files\" sees the "
                                  "binary's own path, not that of a source",
                                  policy->rules.at[i].label));
}

static Driver driver_option(Scope *scope, const Options *options)
{
    const char *text = options->value[FLAG_DRIVER];
    Driver driver = text ? driver_parse(str_of(text)) : (Driver){0};
    if (text && !driver.branch)
        usage_error(scope, options->command,
                    "--driver takes a version such as 535, r535, 535.104.05 or cuda-12.2, not '%s'",
                    text);
    return driver;
}

static int run_check(Scope *scope, const Options *options)
{
    Checker checker = {.driver = driver_option(scope, options)};
    checker.judges_loading = options->archs.len || checker.driver.branch;
    Run *run = checker.run = run_begin(scope, options, stdout, options->format);
    checker.ptxas = verify_begin(run);
    run->setup.lint_input = true;
    if (has_only_budgets(run->setup.policy))
        print_notice(scope, "check does not run ptxas, so it ignores budgets; "
                            "'ptxpost report' enforces them");
    run_find_images(run);
    if (run->images.len && !checker.judges_loading && !run->setup.policy->rules.len)
        keep_only_ptx(&checker);
    run_images(run, "checking", check_image, take_image, &checker);
    run->troubled |= checker.without_kernels && checker.without_kernels == checker.files;
    run_check_unmatched(run);
    if (checker.embedded)
        mention_unchecked(run);
    int status = run_end(run);
    if (run->inputs.len)
        print_summary(&checker);
    return status;
}

const Command check_command = {
    "check",
    run_check,
    "[-p POLICY] [PATH...]",
    "Lint PTX or binaries; with a policy, also show where they differ from it.",
    COMMON_FLAGS | BIT(FLAG_ARCH) | BIT(FLAG_DRIVER) | BIT(FLAG_VERIFY) | PTXAS_FLAGS |
        BIT(FLAG_FORMAT),
    TEXT_OR_JSON | BIT(FORMAT_SARIF) | BIT(FORMAT_GITHUB),
    "ptxpost check --strict --arch sm_80,sm_90 build/"};

#include "cmd/tune_kernels.h"

#include "cmd/tune_variants.h"
#include "measure/assembled.h"
#include "verify/ptxas_verdict.h"

typedef struct {
    Run *run;
    const Ptxas *ptxas;
    const TunedPolicy *policy;
    Launch launch;
    VEC(Glob) globs;
    bool ranked; /* by --sort or --top */
    Variants variants;
    KernelList list;
    Map reported;      /* the images whose findings have been printed */
    bool any_selected; /* even if in a module that no --arch can build */
} Selector;

/* What one reading of a variant finds. */
typedef struct {
    Scope *scope; /* outlasts the task */
    const Selector *selector;
    Variant *variant;
    KernelName *name;
    Strings symbols;
    Trials trials;
    bool any_selected;
    Outcome outcome;
} Listing;

static bool is_selected(const Listing *listing, const char *symbol)
{
    name_set(listing->name, symbol);
    EACH (const Glob, glob, listing->selector->globs)
        if (glob_matches(glob, listing->name))
            return true;
    return !listing->selector->globs.len;
}

static void restart_listing(void *context)
{
    Listing *listing = context;
    listing->symbols.len = listing->trials.len = 0;
}

static void list_kernel(void *context, const Kernel *kernel)
{
    Listing *listing = context;
    Scope *scope = listing->scope;
    Variant *variant = listing->variant;
    const char *symbol = copy_str(scope, str_of(kernel->name));
    PUSH(scope, listing->symbols) = symbol;
    if (!listing->selector->run->options->archs.len && !variant->image->artifact->binary)
        variant->when = kernel->target;
    if (!is_selected(listing, symbol))
        return;
    listing->any_selected = true;
    Trial *trial = alloc(scope, sizeof *trial);
    *trial = (Trial){variant,
                     symbol,
                     listing->symbols.len - 1,
                     place_keep(scope, kernel->place),
                     *kernel->tuning,
                     launch_for(listing->selector->launch, &kernel->wanted->launch)};
    tuned_policy_review(scope, listing->selector->policy, kernel->wanted, trial);
    PUSH(scope, listing->trials) = trial;
}

static void set_rank(Trial *trial, const CubinKernel *kernel)
{
    trial->rank =
        measurement_of(&kernel->resources, &trial->tuning, trial->variant->arch, trial->launch);
}

/* Reading the machine code of a library takes seconds, where ptxas would take hours. */
static void rank_by_cubin(Scope *scope, const Listing *listing, const Image *image)
{
    Cubin cubin = cubin_read(scope, image);
    Map by_symbol = MAP(scope, const CubinKernel *);
    EACH (const CubinKernel, kernel, cubin.kernels)
        *(const CubinKernel **)map_add(&by_symbol, digest_of(str_of(kernel->symbol)), NULL) =
            kernel;
    EACH (Trial *, trial, listing->trials) {
        const CubinKernel **kernel = map_find(&by_symbol, digest_of(str_of((*trial)->symbol)));
        if (kernel)
            set_rank(*trial, *kernel);
    }
}

static void rank_by_ptxas(Scope *scope, const Listing *listing, const Job *job)
{
    const Variant *variant = listing->variant;
    const Ptxas *ptxas = listing->selector->ptxas;
    Rewritten module = {job, output_finish(job->output)->path, job->edits, variant->target};
    Assembly assembly = ptxas_assemble(scope, ptxas, module.path, variant->arch, variant->unlinked);
    if (!assembly.accepted) {
        verdict_add(scope, ptxas, &module, variant->arch, assembly, listing->outcome.findings);
        return;
    }
    Assembled assembled = assembled_read(scope, &assembly);
    EACH (Trial *, trial, listing->trials) {
        CubinKernel kernel = assembled_kernel(&assembled, variant->image->name, (*trial)->symbol);
        set_rank(*trial, &kernel);
    }
}

static void read_variant(Scope *scope, Listing *listing, Job job)
{
    const Selector *selector = listing->selector;
    Variant *variant = listing->variant;
    Edits edits = {.text.scope = scope};
    job.observer =
        (Observer){.restart = restart_listing, .kernel = list_kernel, .context = listing};
    if (selector->ranked && !variant->cubins.len) {
        job.output = output_into(scope, temp_file(scope, ".ptx"));
        job.edits = &edits;
    }
    listing->outcome = job_run(scope, &job);
    variant->target = listing->outcome.result.target;
    if (listing->outcome.findings->errors || !listing->trials.len)
        return;
    variant->arch = ptxas_arch(selector->ptxas, variant->target, variant->arch);
    if (variant->target && !target_runs_on(variant->target, variant->arch))
        listing->trials.len = 0;
    else if (job.output)
        rank_by_ptxas(scope, listing, &job);
    else if (selector->ranked)
        EACH (const Image *, cubin, variant->cubins)
            rank_by_cubin(scope, listing, *cubin);
}

static void list_variant(Task *task, void *context)
{
    const Selector *selector = context;
    Scope *scope = &task->scope;
    Variant *variant = &selector->variants.at[task->index];
    Listing *listing = task->result = alloc(scope, sizeof *listing);
    *listing = (Listing){scope_child(scope), selector, variant, name_new(scope)};
    Job job = variant_job(selector->run, scope, variant);
    read_variant(scope, listing, job);
    source_close(job.source);
}

static void take_listing(Task *task, void *context)
{
    Selector *selector = context;
    Run *run = selector->run;
    const Listing *listing = task->result;
    if (!run_succeeded(run, task))
        return;
    /* Warnings are for `check`. The variants of one module would only repeat its errors. */
    Digest image = digest_with((Digest){0}, (uintptr_t)listing->variant->image);
    if (findings_fail(listing->outcome.findings) && !map_find(&selector->reported, image)) {
        map_add(&selector->reported, image, NULL);
        run_print(run, listing->outcome.findings);
    }
    selector->any_selected |= listing->any_selected;
    adopt(run->scope, listing->scope);
    EACH (const char *, symbol, listing->symbols)
        PUSH(run->scope, selector->list.symbols) = *symbol;
    EACH (Trial *, trial, listing->trials)
        PUSH(run->scope, selector->list.trials) = *trial;
}

static noreturn void refuse_selection(const Selector *selector)
{
    const Run *run = selector->run;
    Scope *scope = run->scope;
    const Options *options = run->options;
    const char *inputs =
        run->artifacts.len == 1 ? format(scope, "'%s'", run->artifacts.at[0]->name) : "the inputs";
    if (!selector->variants.len)
        fail("there is no PTX to tune in %s", inputs);
    if (!selector->list.symbols.len)
        fail("there are no kernels in %s", inputs);
    Nearest nearest = {.word = str_of(options->kernels.at[0])};
    EACH (const char *, symbol, selector->list.symbols) {
        Buf name = {.scope = scope};
        nearest_offer(&nearest, demangle(&name, *symbol, NAME_BARE) ? buf_text(&name) : *symbol);
    }
    const char *advice = nearest.best ? format(scope, "did you mean '%.200s'?", nearest.best)
                                      : "'ptxpost list' shows their names";
    fail("--kernel '%.100s' matches no kernel in %s; %s", nearest.word.ptr, inputs, advice);
}

static void require_trial(const Selector *selector, const Target *arch)
{
    EACH (Trial *, trial, selector->list.trials)
        if ((*trial)->variant->arch == arch)
            return;
    fail("no PTX of these kernels can be built for %s; 'ptxpost list' shows its targets",
         arch->name);
}

KernelList tune_find_kernels(Run *run, const Ptxas *ptxas, const TunedPolicy *policy)
{
    Scope *scope = run->scope;
    const Options *options = run->options;
    Selector selector = {run, ptxas, policy, run_launch(run),
                         .ranked = options->value[FLAG_SORT] || options->value[FLAG_TOP]};
    EACH (const char *, text, options->kernels) {
        Glob glob = glob_compile(scope, *text);
        PUSH(scope, selector.globs) = glob;
    }
    selector.reported = MAP(scope, char);
    selector.variants = variants_find(run, ptxas);
    pool_run(scope, &(Work){selector.variants.len, run_jobs(run), "reading", list_variant,
                            take_listing, &selector});
    if (run->troubled || run->printer.failed)
        return (KernelList){0};
    if (!selector.any_selected)
        refuse_selection(&selector);
    EACH (const Target *, arch, options->archs)
        require_trial(&selector, *arch);
    return selector.list;
}

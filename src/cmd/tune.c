#include "cmd/tune_kernels.h"
#include "cmd/tune_policy.h"
#include "cmd/tune_variants.h"
#include "tune/chart.h"
#include "tune/selection.h"
#include "tune/timing.h"

#include <limits.h>

enum { ASSUMED_THREADS = 256 };

typedef struct {
    Trial *trial;
    Candidate *candidate;
} Attempt;

typedef struct {
    Run *run;
    const Ptxas *ptxas;
    const char *command; /* of --run */
    unsigned max_spill;
    bool exhaustive; /* every candidate is assembled, even one that cannot win */
    FILE *chart;
    Trials trials;
    Namesakes namesakes;
    VEC(Trials) by_variant;
    VEC(Attempt) attempts; /* those that depend on no other, and so run side by side */
    bool assumed_threads;
} Tuner;

/* What a task leaves in the scope that it returns lasts as long as the run. */
static void keep_result(Task *task, void *tuner)
{
    if (task->error)
        fail("%s", task->error);
    adopt(((Tuner *)tuner)->run->scope, task->result);
}

static void group_by_variant(Tuner *t)
{
    Scope *scope = t->run->scope;
    Map seen = MAP(scope, char);
    EACH (Trial *, trial, t->trials) {
        if ((*trial)->skipped)
            continue;
        bool added;
        size_t number =
            map_enter(&seen, digest_with((Digest){0}, (uintptr_t)(*trial)->variant), &added);
        if (added)
            PUSH(scope, t->by_variant) = (Trials){0};
        PUSH(scope, t->by_variant.at[number]) = *trial;
    }
}

static void extract(Task *task, void *context)
{
    const Tuner *t = context;
    Trials trials = t->by_variant.at[task->index];
    Scope *kept = task->result = scope_child(&task->scope);
    variant_write(t->run, kept, trials.at[0]->variant);
    trials_extract(kept, trials.at[0]->variant, trials);
}

static void plan_attempts(Tuner *t, Trial *trial)
{
    Scope *scope = t->run->scope;
    const Target *arch = trial->variant->arch;
    if (!tuning_bound(&trial->tuning) && !trial->launch.threads) {
        trial->launch.threads = ASSUMED_THREADS;
        t->assumed_threads = true;
    }
    unsigned threads = measurement_of(&(Resources){0}, &trial->tuning, arch, trial->launch).threads;
    trial->candidates = search_candidates(scope, &trial->tuning, arch, threads);
    for (size_t i = 0; i < (t->exhaustive ? trial->candidates.len : 1); i++)
        PUSH(scope, t->attempts) = (Attempt){trial, &trial->candidates.at[i]};
}

static void assemble(Task *task, void *context)
{
    const Tuner *t = context;
    Attempt attempt = t->attempts.at[task->index];
    task->result = scope_child(&task->scope);
    trial_assemble(task->result, t->ptxas, attempt.trial, attempt.candidate);
}

static void search(Task *task, void *context)
{
    const Tuner *t = context;
    Trial *trial = t->trials.at[task->index];
    task->result = scope_child(&task->scope);
    if (t->exhaustive || trial->skipped || !trial->candidates.at->measurement.taken)
        return;
    for (Candidate *next;
         (next = search_next(trial->candidates, trial->variant->arch, t->max_spill));)
        trial_assemble(task->result, t->ptxas, trial, next);
}

static void report_refusal(Run *run, Scope *scope, const Trial *trial)
{
    Findings *findings = findings_new(scope, &run->setup.policy->lint);
    diagnose(findings, RULE_PTXAS_ERROR, trial->place, "%s", trial->candidates.at->refusal);
    run_print(run, findings);
}

static void choose_by_time(const Tuner *t, Scope *scope, Trial *trial)
{
    trial_time(scope, trial, t->command, t->max_spill);
    trial->choice = search_by_time(trial->candidates);
    if (!trial->choice->timed)
        fail("the --run command failed on every candidate for '%.100s' (%s); try it by hand, with "
             "PTXPOST_PTX set",
             trial->symbol, trial->choice->refusal);
}

/* With --run the search has nothing to do, so no ptxas disturbs the timing. */
static void choose(Task *task, void *context)
{
    Tuner *t = context;
    Trial *trial = t->trials.at[task->index];
    const Candidate *as_is = trial->candidates.at;
    keep_result(task, t);
    if (!trial->skipped && as_is->unknown)
        trial->skipped = as_is->refusal;
    if (!trial->skipped && as_is->refusal) {
        report_refusal(t->run, &task->scope, trial);
        return;
    }
    if (!trial->skipped && t->command)
        choose_by_time(t, &task->scope, trial);
    else if (!trial->skipped)
        trial->choice = search_by_occupancy(trial->candidates, t->max_spill);
    bool one_module = t->run->images.len == 1;
    chart_print(&task->scope, trial, !one_module, t->chart);
}

static void select_trials(Tuner *t, KernelList kernels, SortKey key, size_t top)
{
    Scope *scope = t->run->scope;
    const char *const *flags = t->run->options->value;
    t->trials = kernels.trials;
    trials_drop_outdated(scope, &t->trials);
    if (flags[FLAG_SORT] || flags[FLAG_TOP])
        trials_rank(scope, &t->trials, key, top);
    t->namesakes = namesakes_new(scope);
    EACH (const char *, symbol, kernels.symbols)
        namesakes_add(&t->namesakes, *symbol);
    EACH (Trial *, trial, t->trials) {
        if (!namesakes_glob(scope, &t->namesakes, (*trial)->symbol))
            (*trial)->skipped = "a rule for it would also match a C++ kernel of the same name";
        if (t->command && (*trial)->variant->arch->sm != t->trials.at[0]->variant->arch->sm)
            fail("--run measures one GPU, but there is code for several; name it with --arch");
    }
}

static void run_trials(Tuner *t)
{
    Scope *scope = t->run->scope;
    unsigned jobs = run_jobs(t->run);
    group_by_variant(t);
    pool_run(scope, &(Work){t->by_variant.len, jobs, "extracting", extract, keep_result, t});
    EACH (Trial *, trial, t->trials)
        if (!(*trial)->skipped)
            plan_attempts(t, *trial);
    pool_run(scope, &(Work){t->attempts.len, jobs, "assembling", assemble, keep_result, t});
    pool_run(scope, &(Work){t->trials.len, jobs, "searching", search, choose, t});
}

/* `apply` goes by a module's target, where `wrap` knows what the module is built for. */
static void print_retarget_advice(const Tuner *t, CapRules cap_rules)
{
    EACH (const CapRule, rule, cap_rules) {
        const Variant *variant = rule->trial->variant;
        if (!rule->match || variant->image->artifact->binary || !variant->target ||
            variant->target == variant->when)
            continue;
        fprintf(t->chart,
                "A rule for %s reaches PTX for %s only under 'ptxpost wrap', or with 'apply "
                "--target %s'.\n",
                variant->when->name, variant->target->name, variant->when->name);
        return;
    }
}

static void print_summary(const Tuner *t, CapRules cap_rules)
{
    Scope *scope = t->run->scope;
    Map kernels = MAP(scope, char), gaining = MAP(scope, char);
    EACH (Trial *, trial, t->trials)
        map_add(&kernels, kernel_copy_key(scope, (*trial)->symbol), NULL);
    EACH (const CapRule, rule, cap_rules)
        if (rule->match)
            map_add(&gaining, kernel_copy_key(scope, rule->trial->symbol), NULL);
    if (t->assumed_threads)
        fprintf(t->chart,
                "Kernels without a thread bound were taken to have %d threads; set that with "
                "--threads, or with \"launch\" in a policy.\n",
                ASSUMED_THREADS);
    fputs(t->command ? "Times are medians of five runs; lower is taken to be better.\n"
                     : "This is a static estimate: more occupancy is not always faster. Measure "
                       "with --run.\n",
          t->chart);
    print_retarget_advice(t, cap_rules);
    bool unwritten = gaining.len && !tune_destination(t->run->options);
    fprintf(t->chart, "%zu of %zu kernel%s would gain from a rule%s\n", gaining.len, kernels.len,
            plural(kernels.len), unwritten ? "; write the policy with -o FILE." : ".");
}

static void conclude(const Tuner *t, TunedPolicy *policy)
{
    Scope *scope = t->run->scope;
    Strings notices = {0};
    CapRules chosen = cap_rules(scope, t->trials, &t->namesakes, &notices);
    EACH (const char *, notice, notices)
        print_notice(scope, *notice);
    print_summary(t, chosen);
    if (tune_destination(t->run->options))
        tune_save(t->run, policy, chosen);
}

static int run_tune(Scope *scope, const Options *options)
{
    const char *const *flags = options->value;
    TunedPolicy *policy;
    Tuner t = {tune_begin(scope, options, &policy), .command = flags[FLAG_RUN],
               .exhaustive = flags[FLAG_RUN] || flags[FLAG_ALL]};
    /* A measurement knows better than a rule of thumb about spills. */
    t.max_spill = options_number(options, FLAG_MAX_SPILL, 0, INT_MAX, t.command ? INT_MAX : 0);
    t.chart = flags[FLAG_OUTPUT] && strcmp(flags[FLAG_OUTPUT], "-") == 0 ? stderr : stdout;
    SortKey key = flags[FLAG_SORT] ? sort_key_parse(flags[FLAG_SORT]) : SORT_SPILLS;
    size_t top = options_number(options, FLAG_TOP, 1, INT_MAX, INT_MAX);
    run_find_images(t.run);
    tune_check_destination(t.run);
    if (t.run->troubled || t.run->printer.failed)
        return run_end(t.run);
    t.ptxas =
        ptxas_with_options(scope, ptxas_open(scope, flags[FLAG_PTXAS]), options->ptxas_options);
    KernelList kernels = tune_find_kernels(t.run, t.ptxas, policy);
    if (!kernels.trials.len)
        return run_end(t.run);
    select_trials(&t, kernels, key, top);
    run_trials(&t);
    if (!t.run->printer.failed)
        conclude(&t, policy);
    return run_end(t.run);
}

const Command tune_command = {
    "tune",
    run_tune,
    "[PATH...] [-o POLICY | --update POLICY]",
    "Search for the best register caps, and write them as a policy.",
    MEASURING_FLAGS | BIT(FLAG_POLICY) | BIT(FLAG_STDIN_NAME) | BIT(FLAG_KERNEL) | BIT(FLAG_SORT) |
        BIT(FLAG_TOP) | BIT(FLAG_ALL) | BIT(FLAG_MAX_SPILL) | BIT(FLAG_RUN) | BIT(FLAG_OUTPUT) |
        BIT(FLAG_UPDATE) | BIT(FLAG_FORCE) | BIT(FLAG_JOBS),
    0,
    "ptxpost tune --top 10 --threads 256 libblur.a --update policy.json"};

/*
 * generate GRAMMAR=FOLDER SAVE=FOLDER [CASES=1000] [SEED=1] [FIRST=0] [JOBS=N] [PTXAS=PROGRAM]
 *          [PTXPOST=PROGRAM]
 *
 * Derives modules and policies from the grammar files, and compares ptxpost with ptxas on each. A
 * failing case N is saved in SAVE/SEED-N, and FIRST=N CASES=1 runs it again.
 */
#include "differential/derivation.h"
#include "differential/harness.h"
#include "differential/spacing.h"

#include "base/pool.h"
#include "support/support.h"

#include <stdio.h>

static const char *const grammar_files[] = {"module", "function", "variable", "policy"};

/* The errors that a policy may bring to a module that ptxas accepts. */
#define POLICY_RULES                                                                         \
    OWN_RULES                                                                                \
    "[semantics-change][loosened-bound][mixed-targets][unknown-form][inject-mismatch]"       \
    "[needs-version][needs-target][removed-feature][conflicting-directives][invalid-pragma]" \
    "[invalid-value]"

typedef enum { VALID, INVALID, CRASHED, APPLIED, CHANGED, FAILED, FIGURE_COUNT } Figure;

typedef struct {
    const Harness *harness;
    Grammar grammar;
    uint64_t seed, first;
    const char *save;
    size_t figures[FIGURE_COUNT];
} Run;

typedef struct {
    Bench bench;
    Str module, policy, injected, result, oddity;
    const Target *arch;
    Depth depth;
    const char *fault;
    bool figures[FIGURE_COUNT];
} Case;

/* The grammar writes "sm_" and "compute_" only in .target, and the last of them counts. */
static const Target *arch_of(const Ptxas *ptxas, Str module)
{
    const Target *target = NULL;
    for (Str rest = module; rest.len; rest = str_after(rest, 1)) {
        if (!str_starts(rest, "sm_") && !str_starts(rest, "compute_"))
            continue;
        size_t len = strcspn(rest.ptr, "_") + 1;
        target = target_find((Str){rest.ptr, len + strspn(rest.ptr + len, "0123456789af")});
    }
    const Target *arch = target ? ptxas_nearest_arch(ptxas, target) : NULL;
    return arch ? arch : target_find(STR("sm_90"));
}

static const Target *random_arch(const Ptxas *ptxas, uint64_t *seed)
{
    for (;;) {
        uint32_t index = random_below(seed, (uint32_t)target_count);
        if (ptxas->supports[index] && targets[index].sm >= 75)
            return &targets[index];
    }
}

static Derivation begin(Scope *scope, const Run *run, uint64_t seed, uint32_t odd_choice)
{
    Derivation derivation = {scope, &run->grammar, seed, odd_choice};
    derivation_set(&derivation, STR("ptxas"), str_of(format(scope, "%u", run->harness->newest)));
    return derivation;
}

/* Half of the modules take one odd alternative. A first derivation counts those on offer. */
static void make_case(Case *test, const Run *run, uint64_t number)
{
    Scope *scope = test->bench.scope;
    const Ptxas *ptxas = run->harness->ptxas;
    uint64_t seed = run->seed << 32 ^ number, dice = ~seed;
    Derivation derivation = begin(scope, run, seed, 0);
    derive(&derivation, STR("module"));
    uint32_t odd_choice = 1 + random_below(&dice, derivation.odd_offered);
    derivation = begin(scope, run, seed, random_below(&dice, 2) ? odd_choice : 0);
    test->module = spacing_ptx(scope, derive(&derivation, STR("module")), &dice);
    test->oddity = spacing_plain(scope, derivation.oddity);
    test->policy = spacing_plain(scope, derive(&derivation, STR("policy")));
    test->injected = spacing_ptx(scope, derive(&derivation, STR("injected")), &dice);
    test->depth = derivation_number(&derivation, STR("separate")) ? RELOCATABLE : WHOLE_PROGRAM;
    test->arch = random_below(&dice, 16) ? arch_of(ptxas, test->module) : random_arch(ptxas, &dice);
}

static const char *disagree(const Case *test, const char *what, Ending ending)
{
    return format(test->bench.scope, "%s: %s", what, first_error(test->bench.scope, ending));
}

static const char *compare_check(Case *test)
{
    Ending ptxas = bench_assemble(&test->bench, test->module, test->arch, test->depth);
    Ending ptxpost = bench_check(&test->bench, test->module, test->arch);
    test->figures[ptxas.signal ? CRASHED : ptxas.status ? INVALID : VALID] = true;
    if (ptxpost.signal || ptxpost.status > 1)
        return disagree(test, "check broke down", ptxpost);
    ptxpost.output = other_error(test->bench.scope, ptxpost.output, OWN_RULES);
    if (test->figures[VALID] && ptxpost.output.len)
        return disagree(test, "check rejects what ptxas accepts", ptxpost);
    if (test->figures[INVALID] && ended_well(ptxpost))
        return disagree(test, "check passes what ptxas rejects", ptxas);
    return NULL;
}

static const char *compare_result(Case *test)
{
    const Target *arch = arch_of(test->bench.harness->ptxas, test->result);
    test->figures[APPLIED] = true;
    test->figures[CHANGED] = !str_equal(test->module, test->result);
    if (!test->figures[CHANGED] && test->figures[VALID] && arch == test->arch)
        return NULL;
    Ending ptxas = bench_assemble(&test->bench, test->result, arch, test->depth);
    if (!ended_well(ptxas))
        return disagree(test, "ptxas rejects the result of apply", ptxas);
    Str again;
    Ending ptxpost = bench_apply(&test->bench, test->result, test->policy, &again);
    if (!ended_well(ptxpost))
        return disagree(test, "a second apply fails", ptxpost);
    return str_equal(test->result, again) ? NULL : "a second apply changes the result";
}

/* A policy may repair a module, so this is tried on the invalid ones too. */
static const char *compare_apply(Case *test)
{
    bench_put(&test->bench, "injected.ptx", test->injected);
    Ending ptxpost = bench_apply(&test->bench, test->module, test->policy, &test->result);
    if (ptxpost.signal || ptxpost.status > 1)
        return disagree(test, "apply broke down", ptxpost);
    if (ended_well(ptxpost))
        return compare_result(test);
    ptxpost.output = other_error(test->bench.scope, ptxpost.output, POLICY_RULES);
    return test->figures[VALID] && ptxpost.output.len
               ? disagree(test, "apply rejects what ptxas accepts", ptxpost)
               : NULL;
}

static void try_case(Task *task, void *context)
{
    const Run *run = context;
    Case *test = task->result = alloc(&task->scope, sizeof *test);
    test->bench = bench_open(&task->scope, run->harness);
    make_case(test, run, run->first + task->index);
    test->fault = compare_check(test);
    if (!test->fault && !test->figures[CRASHED])
        test->fault = compare_apply(test);
    test->figures[FAILED] = test->fault != NULL;
}

static void save_case(Scope *scope, const Run *run, const Case *test, uint64_t number)
{
    Bench saved = {scope, run->harness,
                   format(scope, "%s/%ju-%ju", run->save, (uintmax_t)run->seed, (uintmax_t)number)};
    make_folder(run->save);
    make_folder(saved.folder);
    bench_put(&saved, "module.ptx", test->module);
    bench_put(&saved, "policy.json", test->policy);
    bench_put(&saved, "injected.ptx", test->injected);
    bench_put(&saved, "result.ptx", test->result);
    printf("%s (%s%s): %s\n", saved.folder, test->arch->name,
           test->depth == RELOCATABLE ? ", -c" : "", test->fault);
    if (str_trim(test->oddity).len)
        printf("    from %.*s\n", STR_ARG(str_first(str_trim(test->oddity), 200)));
}

static void add_case(Task *task, void *context)
{
    Run *run = context;
    const Case *test = task->result;
    uint64_t number = run->first + task->index;
    if (task->error)
        fail("case %ju: %s", (uintmax_t)number, task->error);
    if (test->fault)
        save_case(&task->scope, run, test, number);
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        run->figures[i] += test->figures[i];
}

static bool run_cases(Scope *scope, const Harness *harness)
{
    Run run = {harness, .seed = option_number(harness, "SEED", "1"),
               .first = option_number(harness, "FIRST", "0"),
               .save = option_text(harness, "SAVE", NULL)};
    size_t count = (size_t)option_number(harness, "CASES", "1000");
    const char *folder = option_text(harness, "GRAMMAR", NULL);
    for (size_t i = 0; i < COUNT(grammar_files); i++)
        grammar_load(scope, &run.grammar, format(scope, "%s/%s.grammar", folder, grammar_files[i]));
    pool_run(scope, &(Work){count, harness->jobs, "comparing", try_case, add_case, &run});
    const size_t *figures = run.figures;
    printf("%zu cases: ptxas accepts %zu, rejects %zu and crashes on %zu\n", count, figures[VALID],
           figures[INVALID], figures[CRASHED]);
    printf("apply succeeds on %zu, and changes %zu\n", figures[APPLIED], figures[CHANGED]);
    printf("%zu failed%s\n", figures[FAILED],
           figures[FAILED] ? "; to run case SEED-N again: SEED=SEED FIRST=N CASES=1" : "");
    return !figures[FAILED];
}

int main(int argc, char **argv)
{
    (void)argc;
    harness_main(argv, run_cases);
}

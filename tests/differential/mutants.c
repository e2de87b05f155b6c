/*
 * mutants PTX=FOLDER SAVE=FOLDER CACHE=FILE [CASES=1000] [SEED=1] [ONLY=OPCODE,...] [JOBS=N]
 *         [PTXAS=PROGRAM] [PTXPOST=PROGRAM]
 *
 * Cuts small modules out of those in PTX, changes one line of each, and compares `ptxpost check`
 * with ptxas, whose verdicts are kept in CACHE. It passes if 99% of what ptxas rejects is caught
 * and nothing else is. A disagreement over case N is saved as SAVE/SEED-N.ptx, and SAVE/SEED.txt
 * lists them all with their changed lines.
 */
#include "differential/mutate.h"
#include "differential/specimens.h"
#include "differential/tally.h"
#include "differential/verdicts.h"

#include "base/pool.h"
#include "io/file.h"
#include "support/support.h"

enum {
    PERCENT_TO_CATCH = 99,
    DRAWS = 200,        /* before giving up the search for a specimen that ptxas accepts */
    HEADER_ONE_IN = 16, /* mutants have another .version or .target in place of another statement */
};

typedef struct {
    const Harness *harness;
    Collection collection;
    Verdicts *verdicts;
    uint64_t seed;
    Bench saved;
    Buf list;
    Map by_opcode, by_message;
    size_t counts[FATE_COUNT];
} Run;

typedef struct {
    const Run *run;
    Bench bench;
    uint64_t seed;
    const Specimens *relatives;
    const Specimen *specimen;
    Str before, after; /* the line that changes */
    Str module;
    Fate fate;
    const char *message; /* of the program that rejects it; of ptxas if both do */
} Mutant;

/* The word after the first `directive`. */
static Str operand_of(Str module, const char *directive)
{
    for (Word word; (word = word_next(&module)).kind;)
        if (str_is(word.text, directive))
            break;
    return word_next(&module).text;
}

static const Target *arch_for(const Mutant *mutant, Str module)
{
    const Target *target = target_find(operand_of(module, ".target"));
    return target ? ptxas_nearest_arch(mutant->run->harness->ptxas, target) : NULL;
}

static Verdict ask(const Mutant *mutant, Str module, Depth depth)
{
    return verdict_of(mutant->run->verdicts, &mutant->bench, module, arch_for(mutant, module),
                      depth);
}

static void draw_accepted_specimen(Mutant *mutant)
{
    for (int i = 0; i < DRAWS; i++) {
        mutant->relatives = draw_opcode(&mutant->run->collection, &mutant->seed);
        mutant->specimen = draw_specimen(mutant->relatives, &mutant->seed);
        Str text = mutant->module = mutant->specimen->excerpt.text;
        mutant->before = mutant->after = mutant->specimen->excerpt.line;
        if (arch_for(mutant, text) && ask(mutant, text, GATES_ONLY).answer == ACCEPTS)
            return;
    }
    fail("found no module that ptxas accepts");
}

static void splice(Mutant *mutant, Str old, Str new)
{
    Str text = mutant->module;
    mutant->module = str_of(format(mutant->bench.scope, "%.*s%.*s%s", (int)(old.ptr - text.ptr),
                                   text.ptr, STR_ARG(new), old.ptr + old.len));
}

/* Gives the module another target that its version knows, or another version that knows its target.
 */
static void change_header(Mutant *mutant)
{
    const Harness *harness = mutant->run->harness;
    Str version = operand_of(mutant->module, ".version"),
        name = operand_of(mutant->module, ".target");
    const Target *target = &targets[random_below(&mutant->seed, (uint32_t)target_count)];
    const char *directive = ".target";
    Str old = name, new = str_of(target->name);
    if (target->since > version_parse(version) || !ptxas_nearest_arch(harness->ptxas, target) ||
        random_below(&mutant->seed, 2)) {
        Version floor = target_find(name)->since;
        floor += random_below(&mutant->seed, harness->newest - floor + 1);
        directive = ".version";
        old = version;
        new = str_of(format(mutant->bench.scope, "%u.%u", VERSION_ARG(version_round_up(floor))));
    }
    splice(mutant, old, new);
    mutant->after = str_of(format(mutant->bench.scope, "%s %.*s", directive, STR_ARG(new)));
}

static void change_statement(Mutant *mutant)
{
    uint64_t *seed = &mutant->seed;
    Donors donors = {mutant->bench.scope, seed, mutant->module,
                     .is_instruction = mutant->specimen->is_instruction};
    donors.relative = draw_specimen(mutant->relatives, seed)->excerpt.line;
    donors.stranger =
        draw_specimen(draw_opcode(&mutant->run->collection, seed), seed)->excerpt.line;
    mutant->after = mutate(&donors, mutant->before);
    splice(mutant, mutant->before, mutant->after);
}

/* ptxas finds some faults only while it generates code, so it does that before ptxpost is blamed.
 */
static Fate judge_refusal(Mutant *mutant, Ending ptxpost)
{
    Verdict compiled = ask(mutant, mutant->module, WHOLE_PROGRAM);
    if (compiled.answer == ACCEPTS) {
        mutant->message = first_error(mutant->bench.scope, ptxpost);
        return FALSE_ERROR;
    }
    mutant->message = compiled.message;
    Verdict unchanged = ask(mutant, mutant->specimen->excerpt.text, WHOLE_PROGRAM);
    return compiled.answer == REJECTS && unchanged.answer == ACCEPTS ? CAUGHT : UNJUDGED;
}

static Fate judge(Mutant *mutant)
{
    Ending ptxpost = bench_check(&mutant->bench, mutant->module, arch_for(mutant, mutant->module));
    if (ptxpost.signal || ptxpost.status > 1) {
        mutant->message = first_error(mutant->bench.scope, ptxpost);
        return PTXPOST_CRASH;
    }
    Verdict ptxas = ask(mutant, mutant->module, GATES_ONLY);
    mutant->message = ptxas.message;
    if (ptxas.answer == CRASHES)
        return UNJUDGED;
    if (ptxas.answer == REJECTS)
        return ended_well(ptxpost) ? MISSED : CAUGHT;
    ptxpost.output = other_error(mutant->bench.scope, ptxpost.output, OWN_RULES);
    return ptxpost.output.len ? judge_refusal(mutant, ptxpost) : BOTH_ACCEPT;
}

static void try_mutant(Task *task, void *context)
{
    const Run *run = context;
    Mutant *mutant = task->result = alloc(&task->scope, sizeof *mutant);
    *mutant = (Mutant){run, bench_open(&task->scope, run->harness),
                       digest_with((Digest){run->seed}, task->index).low};
    draw_accepted_specimen(mutant);
    /* An error that is there before the change would count as a catch. */
    mutant->fate = judge(mutant);
    if (mutant->fate != BOTH_ACCEPT)
        return;
    if (mutant->specimen->is_instruction && random_below(&mutant->seed, HEADER_ONE_IN) == 0)
        change_header(mutant);
    else
        change_statement(mutant);
    mutant->fate = judge(mutant);
}

/* `message` without its numbers and what it quotes. */
static const char *gist(Scope *scope, const char *message)
{
    Buf out = {.scope = scope};
    bool quoted = false;
    for (const char *c = message; *c; c++) {
        if (*c == '\'')
            quoted = !quoted;
        if (*c == '\'' || (!quoted && !is_digit(*c)))
            buf_char(&out, *c);
    }
    return buf_text(&out);
}

static void save(Scope *scope, Run *run, const Mutant *mutant, size_t number)
{
    static const char *const titles[FATE_COUNT] = {
        [MISSED] = "missed", [FALSE_ERROR] = "false", [PTXPOST_CRASH] = "crash"};
    if (!titles[mutant->fate])
        return;
    const char *name = format(scope, "%ju-%zu.ptx", (uintmax_t)run->seed, number);
    bench_put(&run->saved, name, mutant->module);
    buf_printf(&run->list, "%s %s %s (%s, from %s): %s\n  - %.*s\n  + %.*s\n", titles[mutant->fate],
               mutant->specimen->opcode, name, arch_for(mutant, mutant->module)->name,
               path_name(mutant->specimen->path).ptr, mutant->message, STR_ARG(mutant->before),
               STR_ARG(mutant->after));
}

static void add_mutant(Task *task, void *context)
{
    Run *run = context;
    const Mutant *mutant = task->result;
    if (task->error)
        fail("case %zu: %s", task->index, task->error);
    run->counts[mutant->fate]++;
    tally_add(&run->by_opcode, mutant->specimen->opcode, mutant->fate);
    if (mutant->fate == CAUGHT || mutant->fate == MISSED)
        tally_add(&run->by_message, gist(&task->scope, mutant->message), mutant->fate);
    save(&task->scope, run, mutant, task->index);
}

static bool summarize(const Run *run, size_t cases)
{
    const size_t *counts = run->counts;
    size_t rejected = counts[CAUGHT] + counts[MISSED];
    tally_print(&run->by_opcode, "opcode");
    tally_print(&run->by_message, "what ptxas says");
    const char *name = format(run->saved.scope, "%ju.txt", (uintmax_t)run->seed);
    const char *list = bench_put(&run->saved, name, buf_str(&run->list));
    if (run->list.len)
        printf("the disagreements are listed in %s\n", list);
    printf("%zu mutants: ptxas rejects %zu, and cannot judge %zu\n", cases, rejected,
           counts[UNJUDGED]);
    printf("%zu caught (%.2f%%), %zu missed, %zu false errors, %zu crashes\n", counts[CAUGHT],
           rejected ? 100.0 * (double)counts[CAUGHT] / (double)rejected : 100.0, counts[MISSED],
           counts[FALSE_ERROR], counts[PTXPOST_CRASH]);
    return counts[CAUGHT] * 100 >= rejected * PERCENT_TO_CATCH && !counts[FALSE_ERROR] &&
           !counts[PTXPOST_CRASH];
}

static bool run_mutants(Scope *scope, const Harness *harness)
{
    Run run = {harness,
               .seed = option_number(harness, "SEED", "1"),
               .saved = {scope, harness, option_text(harness, "SAVE", NULL)},
               .list = {.scope = scope},
               .by_opcode = MAP(scope, TallyRow),
               .by_message = MAP(scope, TallyRow)};
    size_t cases = (size_t)option_number(harness, "CASES", "1000");
    make_folder(run.saved.folder);
    run.verdicts = verdicts_open(scope, harness, option_text(harness, "CACHE", NULL));
    run.collection = collect(scope, harness, option_text(harness, "PTX", NULL),
                             option_text(harness, "ONLY", ""), run.seed);
    pool_run(scope, &(Work){cases, harness->jobs, "mutating", try_mutant, add_mutant, &run});
    return summarize(&run, cases);
}

int main(int argc, char **argv)
{
    (void)argc;
    harness_main(argv, run_mutants);
}

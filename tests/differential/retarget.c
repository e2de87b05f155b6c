/*
 * retarget PTX=FOLDER [SAMPLE=25] [JOBS=N] [PTXAS=PROGRAM] [PTXPOST=PROGRAM]
 *
 * Moves each module to each of nine targets, with and without "version": "lowest", and compares
 * ptxpost with what ptxas says of a plain edit of the header. One in SAMPLE of the lowerings is
 * also compiled, to see that its machine code is unchanged.
 */
#include "differential/harness.h"

#include "base/pool.h"
#include "binary/elf.h"
#include "io/source.h"

enum { COMPILE_ATTEMPTS = 16 };

static const char *const destinations[] = {"sm_75",  "sm_80",   "sm_86",   "sm_89", "sm_90",
                                           "sm_90a", "sm_100a", "sm_100f", "sm_120"};

typedef enum {
    MODULES,
    SKIPPED,
    ACCEPTED,
    BROKEN,
    POSSIBLE,
    REFUSED,
    LOWERED,
    NOT_LOWEST,
    COMPILED,
    CHANGED,
    FIGURE_COUNT
} Figure;

/* Each line of the summary: `part` may be at most `percent` of `whole`. */
static const struct {
    Figure whole, part;
    unsigned percent;
    const char *whole_text, *part_text;
} limits[] = {
    {MODULES, SKIPPED, 100, "modules", "skipped, as ptxas rejects them unchanged"},
    {ACCEPTED, BROKEN, 0, "changes that ptxpost accepts", "rejected by ptxas"},
    {POSSIBLE, REFUSED, 1, "changes that ptxas accepts", "refused by ptxpost"},
    {LOWERED, NOT_LOWEST, 1, "lowest versions", "not the one found with ptxas"},
    {COMPILED, CHANGED, 0, "lowerings compiled", "with other machine code"},
};

typedef struct {
    const Harness *harness;
    Strings paths;
    uint64_t sample;
    size_t figures[FIGURE_COUNT];
} Sweep;

typedef struct {
    Bench bench;
    const char *path;
    Str text;
    Buf report;
    size_t figures[FIGURE_COUNT];
} Module;

/* One module on its way to one target. */
typedef struct {
    Module *module;
    Bench bench;
    const Target *target;
    Ending **answers; /* what ptxas said of the edit, by version; NULL until it is asked */
} Move;

typedef struct {
    Str version, target; /* inside the module's text; empty if they are not there */
} Header;

static Str skip_past(Str text, const char *end)
{
    const char *found = str_find(text, end);
    return str_after(text, found ? (size_t)(found - text.ptr) + strlen(end) : text.len);
}

static Str next_word(Str *text)
{
    for (;;) {
        *text = str_after(*text, strspn(text->ptr, " \t\r\n\f"));
        if (str_starts(*text, "//") || str_starts(*text, "#"))
            *text = skip_past(*text, "\n");
        else if (str_starts(*text, "/*"))
            *text = skip_past(str_after(*text, 2), "*/");
        else
            break;
    }
    Str word = {text->ptr, strcspn(text->ptr, " \t\r\n\f,/")};
    *text = str_after(*text, word.len);
    return word;
}

/* `text` is NUL-terminated. */
static Header find_header(Str text)
{
    Header header = {STR(""), STR("")};
    if (str_is(next_word(&text), ".version"))
        header.version = next_word(&text);
    if (str_is(next_word(&text), ".target"))
        header.target = next_word(&text);
    return header;
}

static Version version_of(Str text)
{
    return version_parse(find_header(text).version);
}

static Str between(const char *from, const char *to)
{
    return (Str){from, (size_t)(to - from)};
}

static Str edit(const Move *move, Version version)
{
    /* No destination allows this option, so whoever edits a header has to drop it. */
    static const char option[] = ", map_f64_to_f32";
    Str text = move->module->text;
    Header header = find_header(text);
    Str rest = between(header.target.ptr + header.target.len, text.ptr + text.len);
    Buf out = {.scope = move->bench.scope};
    buf_add(&out, between(text.ptr, header.version.ptr));
    buf_printf(&out, "%u.%u", VERSION_ARG(version));
    buf_add(&out, between(header.version.ptr + header.version.len, header.target.ptr));
    buf_puts(&out, move->target->name);
    buf_add(&out, str_after(rest, str_starts(rest, option) ? strlen(option) : 0));
    return buf_str(&out);
}

static Ending ask(const Move *move, Version version)
{
    if (!move->answers[version]) {
        move->answers[version] = alloc(move->bench.scope, sizeof(Ending));
        *move->answers[version] =
            bench_assemble(&move->bench, edit(move, version), move->target, GATES_ONLY);
    }
    return *move->answers[version];
}

static Version version_before(Version version)
{
    while (!version_exists(--version))
        continue;
    return version;
}

/* The lowest version from `floor` on at which ptxas takes the edit, or 0. A right guess is quick.
 */
static Version search(const Move *move, Version floor, Version guess)
{
    Version newest = move->bench.harness->newest;
    if (guess >= floor && guess <= newest && ended_well(ask(move, guess)) &&
        (guess == floor || !ended_well(ask(move, version_before(guess)))))
        return guess;
    /* An older version never brings what the target lacks. */
    Str said = ask(move, newest).output;
    if (str_find(said, "requires .target") || str_find(said, "not supported on .target '"))
        return 0;
    for (Version version = floor; version <= newest; version = version_round_up(version + 1))
        if (ended_well(ask(move, version)))
            return version;
    return 0;
}

static void note(const Move *move, Figure figure, const char *policy, const char *what,
                 const char *detail)
{
    move->module->figures[figure]++;
    buf_printf(&move->module->report, "%s %s: %s: %s\n", move->module->path, policy, what, detail);
}

static Ending assemble_result(const Move *move, Str result)
{
    Version version = version_of(result);
    if (version <= version_latest() && str_equal(result, edit(move, version)))
        return ask(move, version);
    return bench_assemble(&move->bench, result, move->target, GATES_ONLY);
}

/* A change of meaning is refused on purpose, though ptxas takes it. */
static const char *policy_of(const Move *move, bool lowest)
{
    return format(move->bench.scope,
                  "{\"target\": \"%s\"%s, \"lint\": {\"semantics-change\": \"off\"}}",
                  move->target->name, lowest ? ", \"version\": \"lowest\"" : "");
}

/* Returns ptxpost's result if both programs accept it, and otherwise nothing. */
static Str compare(const Move *move, bool lowest)
{
    Scope *scope = move->bench.scope;
    size_t *figures = move->module->figures;
    const char *policy = policy_of(move, lowest);
    Str text = move->module->text, result = STR("");
    Ending ptxpost = bench_apply(&move->bench, text, str_of(policy), &result);
    if (ptxpost.signal || ptxpost.status > 1)
        fail("%s: %s", policy, first_error(scope, ptxpost));
    Version floor = version_max(move->target->since, lowest ? 0 : version_of(text));
    Version chosen = version_of(result), found = search(move, floor, chosen);
    /* Some faults, such as a function that is never defined, show only when code is generated. */
    if (found && !ended_well(ptxpost) &&
        !ended_well(bench_assemble(&move->bench, edit(move, found), move->target, RELOCATABLE)))
        found = 0;
    figures[POSSIBLE] += found != 0;
    if (!ended_well(ptxpost)) {
        if (found)
            note(move, REFUSED, policy, "refused", first_error(scope, ptxpost));
        return result;
    }
    figures[ACCEPTED]++;
    figures[LOWERED] += lowest;
    if (lowest && chosen != found)
        note(move, NOT_LOWEST, policy, "not the lowest",
             format(scope, "%u.%u, and ptxas %u.%u", VERSION_ARG(chosen), VERSION_ARG(found)));
    Ending ptxas = assemble_result(move, result);
    if (ended_well(ptxas))
        return result;
    note(move, BROKEN, policy, "rejected by ptxas", first_error(scope, ptxas));
    return STR("");
}

static bool compiles_unchanged(const Module *module, Depth depth)
{
    const Target *target = target_find(find_header(module->text).target);
    const Target *arch = target ? ptxas_nearest_arch(module->bench.harness->ptxas, target) : NULL;
    return arch && ended_well(bench_assemble(&module->bench, module->text, arch, depth));
}

/* The name and the bytes of each .text section, one after another. */
static Str machine_code(Scope *scope, Str cubin)
{
    Buf code = {.scope = scope};
    Elf elf = elf_open(scope, extent_memory("cubin", cubin));
    for (size_t i = 0; i < elf.section_count; i++) {
        ElfSection section = elf_section(&elf, i);
        if (str_starts(str_of(section.name), ".text.")) {
            buf_puts(&code, section.name);
            buf_add(&code, elf_bytes(&elf, &section));
        }
    }
    return buf_str(&code);
}

/* Empty if the module has no code, or ptxas generates none. */
static Str compile(const Move *move, Str text, bool lowest)
{
    Scope *scope = move->bench.scope;
    Ending ptxas = bench_assemble(&move->bench, text, move->target, RELOCATABLE);
    if (ended_well(ptxas))
        return machine_code(scope, bench_get(&move->bench, "cubin"));
    if (lowest || compiles_unchanged(move->module, RELOCATABLE))
        note(move, BROKEN, policy_of(move, lowest), "no code generated", first_error(scope, ptxas));
    return STR("");
}

/* ptxas now and then gives other code for the same input, so a difference has to repeat. */
static void compare_code(const Move *move, Str kept, Str lowered)
{
    for (int attempt = 0; attempt < COMPILE_ATTEMPTS; attempt++) {
        Str before = compile(move, kept, false);
        if (!before.len)
            return;
        Str after = compile(move, lowered, true);
        move->module->figures[COMPILED] += attempt == 0;
        if (!after.len || str_equal(before, after))
            return;
    }
    note(move, CHANGED, policy_of(move, true), "other machine code",
         format(move->bench.scope, "at %u.%u than at %u.%u", VERSION_ARG(version_of(lowered)),
                VERSION_ARG(version_of(kept))));
}

static void try_target(Module *module, const Target *target, bool sampled)
{
    Move move = {module, module->bench, target};
    Scope *scope = move.bench.scope = scope_child(module->bench.scope);
    move.answers = alloc(scope, (version_latest() + 1) * sizeof(Ending *));
    Str kept = compare(&move, false), lowered = compare(&move, true);
    if (sampled && lowered.len && version_of(lowered) < version_of(kept))
        compare_code(&move, kept, lowered);
    release(scope);
}

static void try_module(Task *task, void *context)
{
    const Sweep *sweep = context;
    Scope *scope = &task->scope;
    const char *path = sweep->paths.at[task->index];
    Module *module = task->result = alloc(scope, sizeof *module);
    *module = (Module){bench_open(scope, sweep->harness), path, file_read(scope, path, FILE_MAX),
                       (Buf){.scope = scope}, .figures[MODULES] = 1};
    if (!compiles_unchanged(module, GATES_ONLY)) {
        module->figures[SKIPPED] = 1;
        return;
    }
    for (size_t i = 0; i < COUNT(destinations); i++)
        try_target(module, target_find(str_of(destinations[i])),
                   (task->index * COUNT(destinations) + i) % sweep->sample == 0);
}

static void add_module(Task *task, void *context)
{
    Sweep *sweep = context;
    Module *module = task->result;
    if (task->error)
        fail("%s: %s", sweep->paths.at[task->index], task->error);
    fputs(buf_text(&module->report), stdout);
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        sweep->figures[i] += module->figures[i];
}

static bool summarize(const size_t *figures)
{
    bool passed = true;
    for (size_t i = 0; i < COUNT(limits); i++) {
        size_t whole = figures[limits[i].whole], part = figures[limits[i].part];
        bool within = part * 100 <= whole * limits[i].percent;
        printf("%zu %s: %zu %s", whole, limits[i].whole_text, part, limits[i].part_text);
        printf(within ? "\n" : "; the limit is %u%%\n", limits[i].percent);
        passed &= within;
    }
    return passed;
}

static bool sweep_folder(Scope *scope, const Harness *harness)
{
    Sweep sweep = {harness, .sample = option_number(harness, "SAMPLE", "25")};
    if (!sweep.sample)
        fail("SAMPLE is at least 1");
    for (size_t i = 0; i < COUNT(destinations); i++)
        if (target_find(str_of(destinations[i]))->since > harness->newest)
            fail("'%s' is too old for %s", harness->ptxas->program, destinations[i]);
    source_find(scope, option_text(harness, "PTX", NULL), &sweep.paths);
    pool_run(scope, &(Work){sweep.paths.len, harness->jobs, "retargeting", try_module, add_module,
                            &sweep});
    if (sweep.figures[MODULES] == sweep.figures[SKIPPED])
        fail("found no module that ptxas accepts");
    return summarize(sweep.figures);
}

int main(int argc, char **argv)
{
    (void)argc;
    harness_main(argv, sweep_folder);
}

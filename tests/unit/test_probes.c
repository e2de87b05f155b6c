/* Holds the instruction table against ptxas, with the sample instructions of tests/probes.txt. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "isa/gate.h"

enum { MAX_PROBES = 2000, MAX_LINE = 256, FIRST_PROBE_LINE = 5 };

typedef enum { ACCEPTED, WARNED, REFUSED } Verdict;
static const char *const verdict_names[] = {"accepts", "warns about", "refuses"};

typedef struct {
    char text[MAX_LINE];
    char form[MAX_LINE];
    Version judge; /* only a ptxas that reads this version has the gate right; 0: any */
} Probe;

/* Probes put to ptxas under one target and version. */
typedef struct {
    const Target *target, *arch;
    Version version;
    const Probe *probes[MAX_PROBES];
    Verdict verdicts[MAX_PROBES];
    size_t count;
    size_t judged; /* so many probes have a verdict; a further run leaves their lines blank */
} Trial;

static Probe probes[MAX_PROBES];
static size_t probe_count;
static char directory[] = "/tmp/ptxpost-probes-XXXXXX";
static char module_path[64], log_path[64], output_path[64];

/* The probes' registers have one-letter names, and "p" is the predicate. */
static char operand_kind(Str operand)
{
    if (memchr(operand.ptr, '|', operand.len))
        return '|';
    if (is_digit(operand.ptr[0]))
        return 'i';
    return strchr("_[{p", operand.ptr[0]) ? operand.ptr[0] : 'r';
}

static void append_shape(char *out, const char *operands)
{
    const char *start = operands;
    int depth = 0;
    for (const char *p = operands; *start; p++) {
        depth += (*p == '[' || *p == '{') - (*p == ']' || *p == '}');
        if (*p && (*p != ',' || depth > 0))
            continue;
        *out++ = operand_kind(str_trim((Str){start, (size_t)(p - start)}));
        start = p + (*p == ',');
    }
}

/* A probe that names a special register is about that register. */
static void find_form(Probe *probe)
{
    const char *special = strchr(probe->text, '%');
    const char *start = special ? special : probe->text;
    size_t len = strcspn(start, special ? "." : " ");
    memcpy(probe->form, start, len);
    if (instruction_wants_shape(str_of(probe->form))) {
        probe->form[len] = ' ';
        append_shape(probe->form + len + 1, start + len);
    }
}

static bool load_probes(void)
{
    FILE *file = fopen("tests/probes.txt", "r");
    if (!file)
        return false;
    char line[MAX_LINE];
    while (probe_count < MAX_PROBES && fgets(line, sizeof line, file)) {
        Str rest = str_trim(str_of(line)), text = str_trim(str_cut(&rest, '#'));
        if (text.len == 0)
            continue;
        Probe *probe = &probes[probe_count++];
        memcpy(probe->text, text.ptr, text.len);
        probe->judge = version_parse(str_trim(rest));
        find_form(probe);
    }
    bool complete = feof(file);
    fclose(file);
    return complete;
}

static int set_up(void **state)
{
    (void)state;
    if (!load_probes() || !mkdtemp(directory))
        return -1;
    snprintf(module_path, sizeof module_path, "%s/probe.ptx", directory);
    snprintf(log_path, sizeof log_path, "%s/log", directory);
    snprintf(output_path, sizeof output_path, "%s/output", directory);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    remove(module_path);
    remove(log_path);
    remove(output_path);
    return rmdir(directory);
}

static Verdict predict(Need need, Version version)
{
    if (!need.on_target || version < need.since || (need.removed && version >= need.removed))
        return REFUSED;
    return need.deprecated && version >= need.deprecated ? WARNED : ACCEPTED;
}

static Need need_of(const Probe *probe, const Target *target)
{
    return instruction_need(str_of(probe->form), target);
}

static Version next_version(Version version)
{
    return version_round_up(version + 1);
}

/* Old versions refuse some declarations of line 4. That does not stop ptxas judging the rest. */
static void write_module(const Trial *trial)
{
    FILE *file = fopen(module_path, "w");
    assert_non_null(file);
    fprintf(file, ".version %u.%u\n.target %s\n", VERSION_ARG(trial->version), trial->target->name);
    if (trial->count > 0) {
        fputs(trial->version < 15 ? ".tex .u32 texture;\n"
                                  : ".global .texref texture; .global .surfref surface;\n",
              file);
        fputs(".entry k { .reg .pred p; .reg .b8 c; .reg .b16 h; .reg .b32 r; .reg .b64 d; "
              ".reg .b128 q; .param .b32 argument; start: places: .branchtargets start;\n",
              file);
        for (size_t i = 0; i < trial->count; i++)
            if (i < trial->judged)
                fputc('\n', file);
            else
                fprintf(file, "%s;\n", trial->probes[i]->text);
        fputs("}\n", file);
    }
    assert_int_equal(fclose(file), 0);
}

/* Returns ptxas's exit status, or -1 if it did not start or did not exit. */
static int run_ptxas(char *option)
{
    char *program = getenv("PTXAS");
    char *argv[] = {
        program && *program ? program : "ptxas", option, module_path, "-o", output_path, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, log_path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, 1, 2);
    pid_t pid;
    int status, failed = posix_spawnp(&pid, argv[0], &actions, NULL, argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failed || waitpid(pid, &status, 0) != pid || !WIFEXITED(status))
        return -1;
    return WEXITSTATUS(status);
}

/* A compute_ architecture checks every gate and generates no code. */
static int assemble(const Trial *trial)
{
    char option[32];
    snprintf(option, sizeof option, "-arch=compute_%s", trial->arch->name + strlen("sm_"));
    write_module(trial);
    return run_ptxas(option);
}

/* Takes in "ptxas FILE, line N; error   : ...". A fatal one ends ptxas's run at that probe. */
static void note_message(Trial *trial, const char *message)
{
    const char *place = strstr(message, ", line ");
    size_t line;
    char severity[16];
    if (!place || sscanf(place, ", line %zu; %15[a-z]", &line, severity) != 2)
        return;
    bool fatal = strcmp(severity, "fatal") == 0;
    if (line < FIRST_PROBE_LINE || line - FIRST_PROBE_LINE >= trial->count) {
        if (fatal)
            fail_msg("%s, PTX %u.%u: %s", trial->target->name, VERSION_ARG(trial->version),
                     message);
        return;
    }
    size_t index = line - FIRST_PROBE_LINE;
    if (fatal || strcmp(severity, "error") == 0)
        trial->verdicts[index] = REFUSED;
    else if (strcmp(severity, "warning") == 0 && trial->verdicts[index] == ACCEPTED)
        trial->verdicts[index] = WARNED;
    if (fatal)
        trial->judged = index + 1;
}

static void ask_ptxas(Trial *trial)
{
    memset(trial->verdicts, 0, sizeof trial->verdicts);
    for (trial->judged = 0; trial->judged < trial->count;) {
        assert_true(assemble(trial) >= 0);
        trial->judged = trial->count;
        FILE *log = fopen(log_path, "r");
        assert_non_null(log);
        for (char message[1024]; fgets(message, sizeof message, log);)
            note_message(trial, message);
        fclose(log);
    }
}

static size_t count_disagreements(const Trial *trial)
{
    size_t count = 0;
    for (size_t i = 0; i < trial->count; i++) {
        Verdict table = predict(need_of(trial->probes[i], trial->target), trial->version);
        Verdict ptxas = trial->verdicts[i];
        /* ptxas also gives advice that depends on -arch, which is not the table's business. */
        if (table == ptxas || (table == ACCEPTED && ptxas == WARNED))
            continue;
        print_error("%s, PTX %u.%u: the table %s and ptxas %s: %s\n", trial->target->name,
                    VERSION_ARG(trial->version), verdict_names[table], verdict_names[ptxas],
                    trial->probes[i]->text);
        count++;
    }
    return count;
}

/* Whether a ptxas that reads up to `newest` has the probe on any target. */
static bool is_within(const Probe *probe, Version newest)
{
    for (size_t i = 0; i < target_count; i++) {
        Need need = need_of(probe, &targets[i]);
        if (need.on_target && version_max(need.since, targets[i].since) <= newest)
            return true;
    }
    return false;
}

/* The versions worth a run: both ends of a target's range, and both sides of each change. */
static bool is_edge(Need need, Version version, Version oldest, Version newest)
{
    Verdict verdict = predict(need, version);
    return version == oldest || version == newest || predict(need, version - 1) != verdict ||
           predict(need, next_version(version)) != verdict;
}

static void choose_probes(Trial *trial, const bool *within, Version newest)
{
    trial->count = 0;
    for (size_t i = 0; i < probe_count; i++) {
        Need need = need_of(&probes[i], trial->target);
        if (within[i] && is_edge(need, trial->version, trial->target->since, newest))
            trial->probes[trial->count++] = &probes[i];
    }
}

/* Finds an -arch with which ptxas takes an empty module for the trial's target and version. */
static bool find_arch(Trial *trial)
{
    trial->count = 0;
    for (size_t i = target_count; i-- > 0;) {
        trial->arch = &targets[i];
        if (trial->arch->since <= trial->version && target_runs_on(trial->target, trial->arch) &&
            assemble(trial) == 0)
            return true;
    }
    return false;
}

static Version newest_version(Trial *trial)
{
    trial->target = trial->arch = target_find(STR("sm_90"));
    trial->count = 0;
    for (trial->version = version_latest(); trial->version >= trial->target->since;
         trial->version--)
        if (version_exists(trial->version) && assemble(trial) == 0)
            return trial->version;
    return 0;
}

static size_t check_target(Trial *trial, const bool *within, Version newest)
{
    size_t disagreements = 0;
    trial->version = newest;
    if (!find_arch(trial))
        fail_msg("ptxas reads PTX %u.%u but not %s", VERSION_ARG(newest), trial->target->name);
    for (Version v = trial->target->since; v <= newest; v = next_version(v)) {
        trial->version = v;
        choose_probes(trial, within, newest);
        if (trial->count > 0) {
            ask_ptxas(trial);
            disagreements += count_disagreements(trial);
        }
    }
    return disagreements;
}

static void require_ptxas(void)
{
    if (run_ptxas("--version") == 0)
        return;
    if (getenv("CI"))
        fail_msg("%s", "CI is set, but there is no ptxas on PATH or in PTXAS");
    skip();
}

static void ptxas_agrees_on_both_sides_of_each_gate(void **state)
{
    (void)state;
    static Trial trial;
    static bool within[MAX_PROBES];
    require_ptxas();
    Version newest = newest_version(&trial);
    assert_true(newest > 0);
    size_t not_run = 0, disagreements = 0;
    for (size_t i = 0; i < probe_count; i++) {
        within[i] = probes[i].judge <= newest && is_within(&probes[i], newest);
        not_run += !within[i];
    }
    print_message("%zu probes; %zu not run, as this ptxas stops at PTX %u.%u\n", probe_count,
                  not_run, VERSION_ARG(newest));
    for (size_t i = 0; i < target_count; i++) {
        trial.target = &targets[i];
        if (targets[i].since <= newest)
            disagreements += check_target(&trial, within, newest);
    }
    assert_int_equal(disagreements, 0);
}

static Need need_without(const Opcode *opcode, const Gate *omitted, const Form *form,
                         const Target *target)
{
    Need need = {.on_target = true};
    for (const Gate *gate = opcode->gates; gate->pattern; gate++)
        if (gate != omitted && gate_matches(gate, form))
            gate_apply(gate, target, &need);
    return need;
}

/* Whether deleting the row would change the verdict on the probe anywhere. */
static bool proves(const Probe *probe, const Opcode *opcode, const Gate *gate)
{
    Form form = form_split(str_of(probe->form));
    if (opcode_find(str_of(probe->form)) != opcode || !gate_matches(gate, &form))
        return false;
    for (const Target *target = targets; target < targets + target_count; target++) {
        Need with = need_of(probe, target), without = need_without(opcode, gate, &form, target);
        for (Version v = target->since; v <= version_latest(); v = next_version(v))
            if (predict(with, v) != predict(without, v))
                return true;
    }
    return false;
}

static bool has_probe(const Opcode *opcode, const Gate *gate)
{
    for (size_t i = 0; i < probe_count; i++)
        if (proves(&probes[i], opcode, gate))
            return true;
    print_error("no probe depends on the row \"%s\" of %s\n", gate->pattern, opcode->name);
    return false;
}

static void every_row_has_a_probe(void **state)
{
    (void)state;
    size_t rows = 0, manual_only = 0, unproven = 0;
    for (const Opcode *opcode = opcodes; opcode < opcodes + opcode_count; opcode++) {
        for (const Gate *gate = opcode->gates; gate->pattern; gate++) {
            rows++;
            manual_only += gate->manual_only;
            unproven += !gate->manual_only && !has_probe(opcode, gate);
        }
    }
    print_message("%zu opcodes, %zu rows, %zu from the manual only\n", opcode_count, rows,
                  manual_only);
    assert_int_equal(unproven, 0);
}

/* A mistyped probe, refused everywhere, would agree with any row that refuses it too. */
static void every_probe_is_known_and_exists_somewhere(void **state)
{
    (void)state;
    assert_true(probe_count > 0);
    for (size_t i = 0; i < probe_count; i++)
        if (!need_of(&probes[i], &targets[0]).known || !is_within(&probes[i], version_latest()))
            fail_msg("the table lacks: %s", probes[i].text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_probe_is_known_and_exists_somewhere),
        cmocka_unit_test(every_row_has_a_probe),
        cmocka_unit_test(ptxas_agrees_on_both_sides_of_each_gate),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}

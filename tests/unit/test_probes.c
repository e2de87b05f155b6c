/* Holds the instruction table against ptxas, with the sample instructions of tests/probes.txt. */
#include "support/support.h"

#include "io/output.h"
#include "io/temp.h"
#include "isa/gate.h"
#include "tool/process.h"

#include <stdlib.h>

enum { FIRST_PROBE_LINE = 5 };

typedef enum { ACCEPTED, WARNED, REFUSED } Verdict;
static const char *const verdict_names[] = {"accepts", "warns about", "refuses"};

typedef struct {
    const char *text;
    Str form;
    Version judge; /* only a ptxas that reads this version has the gate right; 0: any */
} Probe;

typedef VEC(Probe) Probes;

typedef struct {
    const Probe *probe;
    Verdict verdict;
} Question;

/* Probes put to ptxas under one target and version. */
typedef struct {
    Scope *scope;
    const char *ptxas, *module, *output;
    const Target *target, *arch;
    Version version;
    VEC(Question) questions;
    size_t judged; /* so many have a verdict; a further run leaves their lines blank */
} Trial;

/* The probes' registers have one-letter names, and "p" is the predicate. */
static char operand_kind(Str operand)
{
    if (memchr(operand.ptr, '|', operand.len))
        return '|';
    if (is_digit(operand.ptr[0]))
        return 'i';
    return (char)(strchr("_[{p", operand.ptr[0]) ? operand.ptr[0] : 'r');
}

static void append_shape(Buf *out, const char *operands)
{
    const char *start = operands;
    int depth = 0;
    for (const char *p = operands; *start; p++) {
        depth += (*p == '[' || *p == '{') - (*p == ']' || *p == '}');
        if (*p && (*p != ',' || depth > 0))
            continue;
        buf_char(out, operand_kind(str_trim((Str){start, (size_t)(p - start)})));
        start = p + (*p == ',');
    }
}

/* A probe that names a special register is about that register. */
static Str find_form(Scope *scope, const char *text)
{
    const char *special = strchr(text, '%');
    const char *start = special ? special : text;
    Buf form = {.scope = scope};
    buf_add(&form, (Str){start, strcspn(start, special ? "." : " ")});
    if (instruction_wants_shape(buf_str(&form))) {
        const char *operands = start + form.len;
        buf_char(&form, ' ');
        append_shape(&form, operands);
    }
    return str_of(buf_text(&form));
}

static Probes load_probes(Scope *scope)
{
    Probes probes = {0};
    for (Str lines = file_read(scope, "tests/probes.txt", 1 << 20); lines.len;) {
        Str rest = str_cut(&lines, '\n');
        const char *text = copy_str(scope, str_trim(str_cut(&rest, '#')));
        if (*text)
            PUSH(scope, probes) =
                (Probe){text, find_form(scope, text), version_parse(str_trim(rest))};
    }
    assert_true(probes.len > 0);
    return probes;
}

static Verdict predict(Need need, Version version)
{
    if (!need.on_target || version < need.since || (need.removed && version >= need.removed))
        return REFUSED;
    return need.deprecated && version >= need.deprecated ? WARNED : ACCEPTED;
}

static Need need_of(const Probe *probe, const Target *target)
{
    return instruction_need(probe->form, target);
}

static Version next_version(Version version)
{
    return version_round_up(version + 1);
}

/* Old versions refuse some declarations of line 4. That does not stop ptxas judging the rest. */
static Str module_text(const Trial *trial)
{
    Buf out = {.scope = trial->scope};
    buf_printf(&out, ".version %u.%u\n.target %s\n", VERSION_ARG(trial->version),
               trial->target->name);
    if (!trial->questions.len)
        return buf_str(&out);
    buf_puts(&out, trial->version < 15 ? ".tex .u32 texture;\n"
                                       : ".global .texref texture; .global .surfref surface;\n");
    buf_puts(&out, ".entry k { .reg .pred p; .reg .b8 c; .reg .b16 h; .reg .b32 r; .reg .b64 d; "
                   ".reg .b128 q; .param .b32 argument; start: places: .branchtargets start;\n");
    buf_repeat(&out, '\n', trial->judged);
    for (size_t i = trial->judged; i < trial->questions.len; i++)
        buf_printf(&out, "%s;\n", trial->questions.at[i].probe->text);
    buf_puts(&out, "}\n");
    return buf_str(&out);
}

/* A compute_ architecture checks every gate and generates no code. */
static Ending assemble(const Trial *trial)
{
    Scope *scope = trial->scope;
    const char *arch = format(scope, "-arch=compute_%s", trial->arch->name + strlen("sm_"));
    output_save(scope, trial->module, module_text(trial));
    return process_run(scope, STRINGS(trial->ptxas, arch, trial->module, "-o", trial->output),
                       (Strings){0}, CAPTURE_ALL, "name it in PTXAS");
}

/* Takes in "ptxas FILE, line N; error   : ...". A fatal one ends ptxas's run at that probe. */
static void note_message(Trial *trial, const char *message)
{
    const char *place = strstr(message, ", line ");
    if (!place)
        return;
    char *severity;
    size_t line = strtoul(place + strlen(", line "), &severity, 10);
    bool fatal = str_starts(str_of(severity), "; fatal");
    if (line < FIRST_PROBE_LINE || line - FIRST_PROBE_LINE >= trial->questions.len) {
        if (fatal)
            fail("%s, PTX %u.%u: %s", trial->target->name, VERSION_ARG(trial->version), message);
        return;
    }
    size_t index = line - FIRST_PROBE_LINE;
    if (fatal || str_starts(str_of(severity), "; error"))
        trial->questions.at[index].verdict = REFUSED;
    else if (str_starts(str_of(severity), "; warning") &&
             trial->questions.at[index].verdict == ACCEPTED)
        trial->questions.at[index].verdict = WARNED;
    if (fatal)
        trial->judged = index + 1;
}

static void ask_ptxas(Trial *trial)
{
    for (trial->judged = 0; trial->judged < trial->questions.len;) {
        Ending ending = assemble(trial);
        assert_int_equal(ending.signal, 0);
        trial->judged = trial->questions.len;
        while (ending.output.len)
            note_message(trial, copy_str(trial->scope, str_cut(&ending.output, '\n')));
    }
}

static size_t count_disagreements(const Trial *trial)
{
    size_t count = 0;
    EACH (const Question, question, trial->questions) {
        Verdict table = predict(need_of(question->probe, trial->target), trial->version);
        Verdict ptxas = question->verdict;
        /* ptxas also gives advice that depends on -arch, which is not the table's business. */
        if (table == ptxas || (table == ACCEPTED && ptxas == WARNED))
            continue;
        print_error("%s, PTX %u.%u: the table %s and ptxas %s: %s\n", trial->target->name,
                    VERSION_ARG(trial->version), verdict_names[table], verdict_names[ptxas],
                    question->probe->text);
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

static void choose_probes(Trial *trial, Probes probes, Version newest)
{
    trial->questions.len = 0;
    EACH (const Probe, probe, probes)
        if (is_edge(need_of(probe, trial->target), trial->version, trial->target->since, newest))
            PUSH(trial->scope, trial->questions) = (Question){probe, ACCEPTED};
}

/* Finds an -arch with which ptxas takes an empty module for the trial's target and version. */
static bool find_arch(Trial *trial)
{
    for (size_t i = target_count; i-- > 0;) {
        trial->arch = &targets[i];
        if (trial->arch->since <= trial->version && target_runs_on(trial->target, trial->arch) &&
            ended_well(assemble(trial)))
            return true;
    }
    return false;
}

static Version newest_version(Trial *trial)
{
    trial->target = trial->arch = target_find(STR("sm_90"));
    for (trial->version = version_latest(); trial->version >= trial->target->since;
         trial->version--)
        if (version_exists(trial->version) && ended_well(assemble(trial)))
            return trial->version;
    return 0;
}

static size_t check_target(Trial *trial, Probes probes, Version newest)
{
    size_t disagreements = 0;
    trial->version = newest;
    if (!find_arch(trial))
        fail("ptxas reads PTX %u.%u but not %s", VERSION_ARG(newest), trial->target->name);
    for (Version v = trial->target->since; v <= newest; v = next_version(v)) {
        trial->version = v;
        choose_probes(trial, probes, newest);
        ask_ptxas(trial);
        disagreements += count_disagreements(trial);
    }
    return disagreements;
}

static void start_ptxas(Scope *scope, void *trial)
{
    process_run(scope, STRINGS(((Trial *)trial)->ptxas, "--version"), (Strings){0}, CAPTURE_ALL,
                "");
}

static Trial open_trial(Scope *scope)
{
    const char *named = getenv("PTXAS"), *folder = temp_folder(scope)->path;
    Trial trial = {scope, named && *named ? named : "ptxas", format(scope, "%s/probe.ptx", folder),
                   format(scope, "%s/output", folder)};
    if (failure_of(scope, start_ptxas, &trial))
        skip_without("ptxas, on PATH or in PTXAS");
    return trial;
}

TEST(ptxas_agrees_on_both_sides_of_each_gate)
{
    Trial blank = open_trial(scope);
    Version newest = newest_version(&blank);
    assert_true(newest > 0);
    Probes probes = load_probes(scope), within = {0};
    EACH (const Probe, probe, probes)
        if (probe->judge <= newest && is_within(probe, newest))
            PUSH(scope, within) = *probe;
    print_message("%zu probes; %zu not run, as this ptxas stops at PTX %u.%u\n", probes.len,
                  probes.len - within.len, VERSION_ARG(newest));
    size_t disagreements = 0;
    for (size_t i = 0; i < target_count; i++) {
        Trial trial = blank;
        trial.scope = scope_child(scope);
        trial.target = &targets[i];
        if (targets[i].since <= newest)
            disagreements += check_target(&trial, within, newest);
        release(trial.scope);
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
    Form form = form_split(probe->form);
    if (opcode_find(probe->form) != opcode || !gate_matches(gate, &form))
        return false;
    for (const Target *target = targets; target < targets + target_count; target++) {
        Need with = need_of(probe, target), without = need_without(opcode, gate, &form, target);
        for (Version v = target->since; v <= version_latest(); v = next_version(v))
            if (predict(with, v) != predict(without, v))
                return true;
    }
    return false;
}

static bool has_probe(Probes probes, const Opcode *opcode, const Gate *gate)
{
    EACH (const Probe, probe, probes)
        if (proves(probe, opcode, gate))
            return true;
    print_error("no probe depends on the row \"%s\" of %s\n", gate->pattern, opcode->name);
    return false;
}

TEST(every_row_has_a_probe)
{
    Probes probes = load_probes(scope);
    size_t rows = 0, manual_only = 0, unproven = 0;
    for (const Opcode *opcode = opcodes; opcode < opcodes + opcode_count; opcode++) {
        for (const Gate *gate = opcode->gates; gate->pattern; gate++) {
            rows++;
            manual_only += gate->manual_only;
            unproven += !gate->manual_only && !has_probe(probes, opcode, gate);
        }
    }
    print_message("%zu opcodes, %zu rows, %zu from the manual only\n", opcode_count, rows,
                  manual_only);
    assert_int_equal(unproven, 0);
}

/* A mistyped probe, refused everywhere, would agree with any row that refuses it too. */
TEST(every_probe_is_known_and_exists_somewhere)
{
    Probes probes = load_probes(scope);
    EACH (const Probe, probe, probes)
        if (!need_of(probe, &targets[0]).known || !is_within(probe, version_latest()))
            fail("the table lacks: %s", probe->text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_probe_is_known_and_exists_somewhere),
        cmocka_unit_test(every_row_has_a_probe),
        cmocka_unit_test(ptxas_agrees_on_both_sides_of_each_gate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Holds the version and target gates against ptxas, with the instructions of tests/probes.txt. */
#include "support/support.h"

#include "io/file.h"
#include "isa/signature.h"
#include "support/probe.h"

#define GATES "tests/probes.txt"
#define ACCIDENTS "tests/data/accidents.txt"

enum { EVERY_RELEASE = 0 };

static const char *const reply_names[] = {"accepts", "warns about", "refuses"};

typedef VEC(Probe) Probes;

/* `range` is "9.1..9.2", with either end left out if there is none; or empty. */
static bool is_for_release(Str range, Version newest)
{
    const char *dots = str_find(range, "..");
    if (newest == EVERY_RELEASE || !dots)
        return true;
    Str first = str_first(range, (size_t)(dots - range.ptr)),
        last = str_after(range, first.len + 2);
    return newest >= version_parse(first) && (!last.len || newest <= version_parse(last));
}

/* Leaves out those that are not for the ptxas that reads up to `newest`. */
static Probes load_probes(Scope *scope, const char *path, Version newest)
{
    Probes probes = {0};
    for (Str lines = file_read(scope, path, 1 << 20); lines.len;) {
        Str rest = str_cut(&lines, '\n');
        const char *text = copy_str(scope, str_trim(str_cut(&rest, '#')));
        if (!*text || !is_for_release(str_trim(rest), newest))
            continue;
        Probe probe = probe_read(scope, text);
        /* A probe that names a special register is about that register. */
        const char *special = strchr(text, '%');
        if (special)
            probe.form = (Str){special, strcspn(special, ".")};
        PUSH(scope, probes) = probe;
    }
    assert_true(probes.len > 0);
    return probes;
}

static Need need_of(const Probe *probe, const Target *target)
{
    return instruction_need(probe->form, target);
}

static Version next_version(Version version)
{
    return version_round_up(version + 1);
}

static size_t count_disagreements(const Trial *trial)
{
    size_t count = 0;
    EACH (const Question, question, trial->questions) {
        Reply table = reply_for(need_of(question->probe, trial->target), trial->version);
        Reply ptxas = question->reply;
        /* ptxas also gives advice that depends on -arch, which is not the table's business. */
        if (table == ptxas || (table == ACCEPTED && ptxas == WARNED))
            continue;
        print_error("%s, PTX %u.%u: the table %s and ptxas %s: %s\n", trial->target->name,
                    VERSION_ARG(trial->version), reply_names[table], reply_names[ptxas],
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
    Reply verdict = reply_for(need, version);
    return version == oldest || version == newest || reply_for(need, version - 1) != verdict ||
           reply_for(need, next_version(version)) != verdict;
}

static void choose_probes(Trial *trial, Probes probes, Version newest)
{
    trial->questions.len = 0;
    EACH (const Probe, probe, probes)
        if (is_edge(need_of(probe, trial->target), trial->version, trial->target->since, newest))
            PUSH(trial->scope, trial->questions) = (Question){probe, ACCEPTED};
}

static size_t check_target(Trial *trial, Probes probes, Version newest)
{
    size_t disagreements = 0;
    if (!trial_aim(trial, trial->target))
        fail("ptxas reads PTX %u.%u but not %s", VERSION_ARG(newest), trial->target->name);
    for (Version v = trial->target->since; v <= newest; v = next_version(v)) {
        trial->version = v;
        choose_probes(trial, probes, newest);
        trial_run(trial);
        disagreements += count_disagreements(trial);
    }
    return disagreements;
}

TEST(ptxas_agrees_on_both_sides_of_each_gate)
{
    Trial blank = trial_open(scope);
    Version newest = blank.newest;
    Probes probes = load_probes(scope, GATES, newest), within = {0};
    EACH (const Probe, probe, probes)
        if (is_within(probe, newest))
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
    for (const Gate *gate = opcode->gates; gate->kind != GATE_END; gate++)
        if (gate != omitted && gate->kind >= GATE_NEEDS && form_has(form, gate->pattern))
            gate_apply(gate, target, &need);
    return need;
}

/* Whether deleting the gate would change the verdict on the probe anywhere. */
static bool proves(const Probe *probe, const Opcode *opcode, const Gate *gate)
{
    Form form;
    form_split(&form, probe->form);
    Str name = str_starts(form.opcode, "%") ? STR("%") : form.opcode;
    if (!str_is(name, opcode->name) || !form_has(&form, gate->pattern))
        return false;
    for (const Target *target = targets; target < targets + target_count; target++) {
        Need with = need_of(probe, target), without = need_without(opcode, gate, &form, target);
        for (Version v = target->since; v <= version_latest(); v = next_version(v))
            if (reply_for(with, v) != reply_for(without, v))
                return true;
    }
    return false;
}

static bool has_probe(Probes probes, const Opcode *opcode, const Gate *gate)
{
    EACH (const Probe, probe, probes)
        if (proves(probe, opcode, gate))
            return true;
    print_error("no probe depends on the gate \"%s\" of %s\n", gate->pattern, opcode->name);
    return false;
}

TEST(every_gate_has_a_probe)
{
    Probes probes = load_probes(scope, GATES, EVERY_RELEASE);
    size_t gates = 0, unproven = 0;
    for (const Opcode *opcode = opcodes; opcode < opcodes + opcode_count; opcode++) {
        for (const Gate *gate = opcode->gates; gate->kind != GATE_END; gate++) {
            gates += gate->kind >= GATE_NEEDS;
            unproven += gate->kind >= GATE_NEEDS && !has_probe(probes, opcode, gate);
        }
    }
    print_message("%zu opcodes, %zu gates\n", opcode_count, gates);
    assert_int_equal(unproven, 0);
}

/* A mistyped probe, refused everywhere, would agree with any gate that refuses it too. */
TEST(every_probe_is_known_and_exists_somewhere)
{
    Probes probes = load_probes(scope, GATES, EVERY_RELEASE);
    size_t lacking = 0;
    EACH (const Probe, probe, probes) {
        if (!probe->fault && is_within(probe, version_latest()))
            continue;
        print_error("the table lacks %s: %s\n", probe->text, probe->fault ? probe->fault : "");
        lacking++;
    }
    assert_int_equal(lacking, 0);
}

static bool has_sample(Probes probes, Str row)
{
    EACH (const Probe, probe, probes) {
        Str rest = str_of(probe->text), places;
        Form form;
        form_split(&form, str_cut(&rest, ' '));
        if (str_equal(form.opcode, row_opcode(row)) && modifiers_fit(&form, row, &places))
            return true;
    }
    print_error("there is no sample of: %.*s\n", STR_ARG(row));
    return false;
}

TEST(every_accident_is_tolerated_and_has_a_sample)
{
    Probes probes = load_probes(scope, ACCIDENTS, EVERY_RELEASE);
    EACH (const Probe, probe, probes)
        assert_string_equal(probe->tolerated ? "" : probe->text, "");
    Str row;
    for (const char *rest = accident_rows; row_next(&rest, &row);)
        assert_true(has_sample(probes, row));
}

TEST(ptxas_takes_each_accident)
{
    Trial trial = trial_open(scope);
    Probes probes = load_probes(scope, ACCIDENTS, trial.newest);
    EACH (const Probe, probe, probes)
        PUSH(scope, trial.questions) = (Question){probe, ACCEPTED};
    assert_true(trial_aim(&trial, target_find(STR("sm_100a"))));
    trial_run(&trial);
    EACH (const Question, question, trial.questions)
        assert_string_equal(question->reply == REFUSED ? question->probe->text : "", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_probe_is_known_and_exists_somewhere),
        cmocka_unit_test(every_gate_has_a_probe),
        cmocka_unit_test(ptxas_agrees_on_both_sides_of_each_gate),
        cmocka_unit_test(every_accident_is_tolerated_and_has_a_sample),
        cmocka_unit_test(ptxas_takes_each_accident),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

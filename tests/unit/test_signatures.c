/*
 * Holds the rows of the opcode table against ptxas, with samples made from the rows themselves.
 * For a longer run, set SAMPLES (of each row) and SEED; ONLY names an opcode, and with VERBOSE
 * every mistake that ptxas alone finds is shown.
 */
#include "support/support.h"

#include "isa/notation.h"
#include "support/sample.h"

#include <stdlib.h>

enum { TRIES_PER_SAMPLE = 40, MISSES_PER_SAMPLE = 3, NEIGHBOURS = 30 };

/* Between them these have every instruction. A sample goes to the first that has it. */
static const char *const target_names[] = {"sm_100a", "sm_90a",  "sm_120a",
                                           "sm_103a", "sm_107a", "sm_60"};

typedef struct {
    Probe probe;
    size_t target;
    Question question;
} Sample;

typedef VEC(Sample) Samples;

typedef struct {
    Str text;
    size_t first, end; /* its samples */
    bool well_formed;  /* by the table, at least one; they may all be too new for this ptxas */
} Row;

typedef VEC(Row) Rows;

static unsigned setting(const char *name, unsigned usual)
{
    const char *text = getenv(name);
    return text ? (unsigned)strtoul(text, NULL, 10) : usual;
}

static size_t target_for(const Probe *probe, Version newest)
{
    size_t i = 0;
    for (; i < COUNT(target_names); i++) {
        const Target *target = target_find(str_of(target_names[i]));
        if (target->since <= newest && probe_reply(probe, target, newest) != REFUSED)
            break;
    }
    return i;
}

/* From the text, so that a change to one row leaves the others' probes as they were. */
static uint64_t seed_for(Str text)
{
    uint64_t seed = setting("SEED", 1);
    for (size_t i = 0; i < text.len; i++)
        seed = seed * 31 + (unsigned char)text.ptr[i];
    return seed;
}

static Row sample_row(const Trial *trial, const Opcode *opcode, Str text, Samples *samples)
{
    Row row = {text, samples->len};
    uint64_t seed = seed_for(text);
    size_t wanted = setting("SAMPLES", 8);
    for (size_t i = 0; i < wanted * TRIES_PER_SAMPLE && samples->len < row.first + wanted; i++) {
        Probe probe = sample_of(trial->scope, opcode, text, &seed);
        size_t target = target_for(&probe, trial->newest);
        row.well_formed |= !probe.fault;
        if (!probe.fault && target < COUNT(target_names))
            PUSH(trial->scope, *samples) = (Sample){probe, target};
    }
    row.end = samples->len;
    return row;
}

static bool is_false_error(const Question *question)
{
    return question->probe->fault && !question->probe->tolerated && question->reply != REFUSED;
}

/* After some fatal errors ptxas names too late a line, and so seems to take the probes between. */
static Question ask_alone(Trial trial, const Probe *probe)
{
    Question question = {probe};
    trial.questions.at = &question;
    trial.questions.len = 1;
    trial_run(&trial);
    return question;
}

static void ask_on_target(Trial trial, Samples samples, size_t target)
{
    EACH (const Sample, sample, samples)
        if (sample->target == target)
            PUSH(trial.scope, trial.questions) = (Question){&sample->probe};
    if (trial.questions.len == 0)
        return;
    assert_true(trial_aim(&trial, target_find(str_of(target_names[target]))));
    trial_run(&trial);
    const Question *next = trial.questions.at;
    EACH (Sample, sample, samples) {
        if (sample->target != target)
            continue;
        sample->question = is_false_error(next) ? ask_alone(trial, next->probe) : *next;
        next++;
    }
}

static void ask_ptxas(const Trial *trial, Samples samples)
{
    for (size_t target = 0; target < COUNT(target_names); target++)
        ask_on_target(*trial, samples, target);
}

/* A row has what any release of ptxas takes, so this one need not take every sample. */
static bool is_proven(const Row *row, Samples samples)
{
    bool proven = row->well_formed && row->first == row->end;
    for (size_t i = row->first; i < min_size(row->end, samples.len); i++) {
        const Question *question = &samples.at[i].question;
        proven |= question->reply != REFUSED;
        if (question->reply == REFUSED && getenv("VERBOSE"))
            print_message("refused: %s: %s\n", question->probe->text, question->message);
    }
    if (!proven)
        print_error("no sample is accepted of: %.*s\n", STR_ARG(row->text));
    return proven;
}

/* Half the modifiers that are added come from a neighbour, which mostly has the same opcode. */
static Samples near_misses_of(Scope *scope, Samples samples)
{
    Samples misses = {0};
    for (size_t i = 0; i < samples.len; i++) {
        const Sample *sample = &samples.at[i];
        uint64_t seed = seed_for(str_of(sample->probe.text)) + i % 8;
        for (unsigned n = 0; n < MISSES_PER_SAMPLE && sample->question.reply != REFUSED; n++) {
            size_t step = random_below(&seed, n % 2 ? (uint32_t)samples.len : NEIGHBOURS);
            const char *donor = samples.at[(i + step) % samples.len].probe.text;
            PUSH(scope, misses) =
                (Sample){near_miss_of(scope, sample->probe.text, donor, &seed), sample->target};
        }
    }
    return misses;
}

static void assert_agreement(Samples misses, Version version)
{
    size_t false_errors = 0, refused = 0, missed = 0;
    EACH (const Sample, sample, misses) {
        const Probe *probe = &sample->probe;
        const Target *target = target_find(str_of(target_names[sample->target]));
        if (is_false_error(&sample->question)) {
            print_error("false error: %s: %s\n", probe->text, probe->fault);
            false_errors++;
        }
        if (sample->question.reply != REFUSED)
            continue;
        refused++;
        if (probe_reply(probe, target, version) == REFUSED)
            continue;
        missed++;
        if (getenv("VERBOSE"))
            print_message("missed: %s: %s\n", probe->text, sample->question.message);
    }
    print_message("of %zu near misses ptxas refuses %zu, and the table all but %zu of those\n",
                  misses.len, refused, missed);
    assert_int_equal(false_errors, 0);
    assert_true(missed * 100 <= refused);
}

TEST(ptxas_takes_each_row_and_agrees_on_its_near_misses)
{
    Trial trial = trial_open(scope);
    Rows rows = {0};
    Samples samples = {0};
    const char *only = getenv("ONLY");
    Str text;
    for (const Opcode *opcode = opcodes; opcode < opcodes + opcode_count; opcode++)
        for (const char *rest = opcode->rows; row_next(&rest, &text);)
            if (!str_ends(text, " *") && (!only || strcmp(only, opcode->name) == 0))
                PUSH(scope, rows) = sample_row(&trial, opcode, text, &samples);
    ask_ptxas(&trial, samples);
    size_t unproven = 0, too_new = 0;
    EACH (const Row, row, rows) {
        unproven += !is_proven(row, samples);
        too_new += row->first == row->end;
    }
    print_message("%zu rows; %zu not run, as this ptxas stops at PTX %u.%u\n", rows.len, too_new,
                  VERSION_ARG(trial.newest));
    Samples misses = near_misses_of(scope, samples);
    ask_ptxas(&trial, misses);
    assert_agreement(misses, trial.newest);
    assert_int_equal(unproven, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ptxas_takes_each_row_and_agrees_on_its_near_misses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Which caps tune tries, and which it chooses. */
#include "support/support.h"

#include "tune/timing.h"

#include <math.h>

static const char *caps_tried(Scope *scope, const char *arch, unsigned threads, Tuning tuning)
{
    Buf text = {.scope = scope};
    Candidates candidates = search_candidates(scope, &tuning, target_find(str_of(arch)), threads);
    assert_int_equal(candidates.at[0].kind, CAP_AS_IS);
    for (size_t i = 1; i < candidates.len; i++)
        buf_printf(&text, candidates.at[i].kind == CAP_NONE ? " none" : " %u",
                   candidates.at[i].cap);
    return buf_text(&text);
}

TEST(caps_are_the_tops_of_the_occupancy_steps)
{
    Tuning bounded = {.of = {[KW_MAXNREG] = {KW_MAXNREG, 1, {48}},
                             [KW_MAXNTID] = {KW_MAXNTID, 1, {256}},
                             [KW_MINNCTAPERSM] = {KW_MINNCTAPERSM, 1, {4}}}};
    assert_string_equal(caps_tried(scope, "sm_80", 256, (Tuning){0}), " 255 128 80 64 48 40 32");
    assert_string_equal(caps_tried(scope, "sm_75", 1024, (Tuning){0}), " 64");
    assert_string_equal(caps_tried(scope, "sm_80", 256, bounded), " none 64 48 40 32");
}

TEST(one_more_register_than_a_cap_loses_a_block)
{
    for (const Target *arch = targets; arch < targets + target_count; arch++)
        for (unsigned threads = 32; threads <= BLOCK_THREADS_MAX; threads += 32) {
            Candidates candidates = search_candidates(scope, &(Tuning){0}, arch, threads);
            EACH (const Candidate, c, candidates)
                if (c->kind == CAP_SET && c->cap < REGISTERS_MAX)
                    assert_true(occupancy_of(arch, (Demand){threads, c->cap}).blocks >
                                occupancy_of(arch, (Demand){threads, c->cap + 1}).blocks);
        }
}

static Candidate measured(unsigned blocks, unsigned spills, unsigned callee_spills)
{
    return (Candidate){
        .measurement = {true,
                        {.spill_stores = spills, .callee_spill_stores = callee_spills},
                        .occupancy = {blocks}}};
}

static ptrdiff_t by_occupancy(Candidate a, Candidate b, Candidate c, unsigned max_spill)
{
    Candidate all[] = {a, b, c};
    return search_by_occupancy((Candidates){all, COUNT(all)}, max_spill) - all;
}

TEST(the_highest_occupancy_within_the_spills_is_chosen)
{
    (void)scope;
    assert_int_equal(by_occupancy(measured(2, 0, 0), measured(3, 0, 0), measured(4, 8, 0), 7), 1);
    assert_int_equal(by_occupancy(measured(2, 0, 0), measured(3, 0, 0), measured(4, 8, 0), 8), 2);
    assert_int_equal(by_occupancy(measured(2, 0, 0), measured(3, 0, 4), measured(4, 4, 4), 7), 1);
    /* A tie; nothing within the limit; a block that cannot launch; a refused cap. */
    assert_int_equal(by_occupancy(measured(2, 0, 0), measured(2, 0, 0), measured(1, 0, 0), 0), 0);
    assert_int_equal(by_occupancy(measured(4, 9, 0), measured(2, 4, 0), measured(3, 4, 0), 0), 2);
    assert_int_equal(by_occupancy(measured(0, 0, 0), measured(1, 8, 0), measured(2, 16, 0), 0), 1);
    assert_int_equal(by_occupancy(measured(2, 8, 0), (Candidate){0}, (Candidate){0}, 0), 0);
}

/* A kernel that wants `wants` registers, and spills for each that it gets fewer than `needs`. */
typedef struct {
    const Target *arch;
    Tuning tuning;
    Launch launch;
    unsigned wants, needs;
} Model;

static void assemble(const Model *model, Candidate *candidate)
{
    Tuning tuning = candidate_tuning(candidate, model->tuning);
    unsigned registers = least(model->wants, cap_of(&tuning, &model->arch->chip).registers);
    Resources figures = {registers,
                         .spill_stores = 4 * (model->needs - least(model->needs, registers))};
    candidate->measurement = measurement_of(&figures, &tuning, model->arch, model->launch);
}

/* Returns how many candidates the search assembled. */
static size_t compare_with_trying_all(Scope *scope, const Model *model, unsigned max_spill)
{
    Candidates all = search_candidates(scope, &model->tuning, model->arch, model->launch.threads);
    size_t count = 1;
    assemble(model, all.at);
    for (Candidate *next; (next = search_next(all, model->arch, max_spill)); count++)
        assemble(model, next);
    Measurement found = search_by_occupancy(all, max_spill)->measurement;
    EACH (Candidate, candidate, all)
        assemble(model, candidate);
    Measurement best = search_by_occupancy(all, max_spill)->measurement;
    assert_int_equal(found.occupancy.blocks, best.occupancy.blocks);
    assert_int_equal(found.figures.spill_stores, best.figures.spill_stores);
    release(all.at);
    return count;
}

TEST(the_search_finds_what_trying_every_cap_finds)
{
    static const unsigned caps[] = {0, 32, 70, 128}, spills[] = {0, 40, 400};
    static const Launch launches[] = {{32}, {96}, {256}, {256, 40000}, {1024}};
    for (unsigned i = 0; i < COUNT(launches) * COUNT(spills) * COUNT(caps) * 3 * 2; i++)
        for (unsigned wants = 24; wants < 300; wants += 7) {
            unsigned cap = caps[i / 6 % 4];
            Model model = {target_find(i % 2 ? STR("sm_80") : STR("sm_86")),
                           .launch = launches[i / 72], wants, wants - i / 2 % 3 * (wants / 6)};
            if (cap)
                model.tuning.of[KW_MAXNREG] = (Setting){KW_MAXNREG, 1, {cap}};
            compare_with_trying_all(scope, &model, spills[i / 24 % 3]);
        }
    Model plain = {target_find(STR("sm_80")), .launch = {256}, 100, 100};
    assert_int_equal(compare_with_trying_all(scope, &plain, 0), 2);
    plain.wants = plain.needs = 20;
    assert_int_equal(compare_with_trying_all(scope, &plain, 0), 1);
}

#define TIMED(...) ((Candidate){.times = {__VA_ARGS__}, .timed = true})

static ptrdiff_t by_time(Candidate a, Candidate b, Candidate c)
{
    Candidate all[] = {a, b, c};
    return search_by_time((Candidates){all, COUNT(all)}) - all;
}

TEST(a_candidate_must_win_by_more_than_the_noise)
{
    Candidate steady = TIMED(100, 100, 100, 101, 101), failed = {0};
    (void)scope;
    assert_int_equal(by_time(steady, TIMED(90, 90, 90, 91, 91), TIMED(80, 80, 81, 81, 82)), 2);
    assert_int_equal(by_time(steady, TIMED(90, 90, 90, 91, 500), failed), 1);
    assert_int_equal(by_time(steady, TIMED(70, 80, 90, 99, 99), failed), 0);
    assert_int_equal(by_time(TIMED(85, 100, 100, 101, 101), TIMED(90, 90, 90, 91, 91), failed), 0);
    assert_int_equal(
        by_time(TIMED(100, 100, 100, 100, 100), TIMED(99.5, 99.5, 99.5, 99.5, 99.5), failed), 0);
    assert_int_equal(by_time(failed, TIMED(200, 200, 200, 200, 200), steady), 2);
    /* A negated throughput. */
    Candidate negative = TIMED(-100, -100, -100, -100, -100);
    assert_int_equal(by_time(negative, TIMED(-120, -120, -120, -120, -120), steady), 1);
    assert_int_equal(by_time(negative, TIMED(-100.5, -100.5, -100.5, -100.5, -100.5), failed), 0);
}

TEST(the_last_number_is_read)
{
    static const struct {
        const char *text;
        double number; /* -1: there is none */
    } cases[] = {
        {"12", 12},
        {"run 3: 1.5ms\n", 1.5},
        {"took .25 s", 0.25},
        {"2.5e3.", 2500},
        {"7 us on sm_80, CUDA12.4", 7},
        {"done", -1},
        {"", -1},
        {"1,002.5 ms", 1002.5},
        {"12,345,678", 12345678},
        {"1,2,3", 3},
        {"1024,128", 128},
        {"-900", -900},
        {"cost=-.5", -0.5},
        {"(-1,002.5)", -1002.5},
        {"\xe2\x88\x92"
         "7 ms",
         -7},
        {"1e-3", 0.001},
        {"+4", 4},
        {"run-3", 3},
        {"10-20", 20},
        {"time - 5", 5},
        {"-----5", 5},
        {"2 runs: inf", INFINITY},
        {"2 runs: -Infinity", -INFINITY},
        {"2 runs: infms", INFINITY},
        {"3 nanoseconds, more info in sm_inf", 3},
    };
    (void)scope;
    for (size_t i = 0; i < COUNT(cases); i++) {
        double number = -1;
        assert_int_equal(last_number(str_of(cases[i].text), &number), cases[i].number != -1);
        assert_true(number == cases[i].number);
    }
    static const char *const not_numbers[] = {"1: nan", "1: -nan", "1: NaN ms", "1: -nan(ind)"};
    for (size_t i = 0; i < COUNT(not_numbers); i++) {
        double number = 0;
        assert_true(last_number(str_of(not_numbers[i]), &number) && isnan(number));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(caps_are_the_tops_of_the_occupancy_steps),
        cmocka_unit_test(one_more_register_than_a_cap_loses_a_block),
        cmocka_unit_test(the_highest_occupancy_within_the_spills_is_chosen),
        cmocka_unit_test(the_search_finds_what_trying_every_cap_finds),
        cmocka_unit_test(a_candidate_must_win_by_more_than_the_noise),
        cmocka_unit_test(the_last_number_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

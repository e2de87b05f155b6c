/* The parser of ptxas -v, on what four releases printed for tests/data/ptxas/callers.ptx. */
#include "support/support.h"

#include "io/file.h"
#include "tool/ptxas_log.h"

static const char *const releases[] = {"12.0", "12.9", "13.0", "13.2"};

static Map recorded(Scope *scope, const char *release, const char *mode)
{
    const char *path = format(scope, "tests/data/ptxas/%s%s.txt", release, mode);
    return ptxas_log_parse(scope, file_read(scope, path, 1 << 20));
}

static void expect(const Map *all, const char *kernel, Resources wanted)
{
    const Resources *found = ptxas_log_find(all, kernel);
    assert_non_null(found);
    wanted.total_stack = wanted.total_stack ? wanted.total_stack : wanted.stack;
    assert_memory_equal(found, &wanted, sizeof wanted);
}

TEST(each_kernel_gets_its_own_figures)
{
    for (size_t i = 0; i < COUNT(releases); i++) {
        Map all = recorded(scope, releases[i], "");
        /* 12.0 does not count barriers. */
        unsigned none = i ? 0 : UNKNOWN;
        expect(&all, "staged",
               (Resources){.registers = 10, .barriers = i ? 1 : UNKNOWN, .shared = 1024});
        expect(&all, "inlined",
               (Resources){.registers = 32,
                           .barriers = none,
                           .spill_stores = 172,
                           .spill_loads = 192,
                           .stack = 96});
        expect(&all, "caller",
               (Resources){
                   .registers = 32, .barriers = none, .stack = 96, .callee_spill_stores = 172});
        assert_null(ptxas_log_find(&all, "callee"));
    }
}

TEST(a_function_compiled_apart_may_be_any_kernels_callee)
{
    for (size_t i = 0; i < COUNT(releases); i++) {
        Map all = recorded(scope, releases[i], "-c");
        expect(&all, "caller",
               (Resources){.registers = 24,
                           .barriers = i ? 0 : UNKNOWN,
                           .callee_spill_stores = UNKNOWN,
                           .total_stack = UNKNOWN});
    }
    Map all = ptxas_log_parse(
        scope, STR("ptxas info    : Compiling entry function 'k' for 'sm_80'\n"
                   "ptxas info    : Function properties for k\n"
                   "    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
                   "ptxas info    : Used 24 registers, used 0 barriers\n"
                   "ptxas info    : Compile time = 0.5 ms\n"
                   "ptxas info    : Function properties for f\n"
                   "    8 bytes stack frame, 8 bytes spill stores, 8 bytes spill loads\n"
                   "ptxas info    : Compile time = 0.5 ms\n"));
    expect(&all, "k",
           (Resources){.registers = 24, .callee_spill_stores = UNKNOWN, .total_stack = UNKNOWN});
}

TEST(a_callees_frame_without_a_total_leaves_the_stack_unknown)
{
    Map all = ptxas_log_parse(
        scope, STR("ptxas info    : Compiling entry function 'k' for 'sm_80'\n"
                   "ptxas info    : Function properties for k\n"
                   "    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
                   "ptxas info    : Used 25 registers, used 0 barriers\n"
                   "ptxas info    : Function properties for walk\n"
                   "    296 bytes stack frame, 32 bytes spill stores, 32 bytes spill loads\n"));
    expect(&all, "k",
           (Resources){.registers = 25, .callee_spill_stores = 32, .total_stack = UNKNOWN});
}

TEST(without_an_abi_local_memory_is_the_stack)
{
    Map all = ptxas_log_parse(
        scope, STR("ptxas info    : Compiling entry function 'k' for 'sm_75'\r\n"
                   "ptxas info    : Used 6 registers, 16+8 bytes smem, 4 bytes lmem\r\n"));
    expect(&all, "k", (Resources){.registers = 6, .barriers = UNKNOWN, .stack = 4, .shared = 24});
}

TEST(the_total_stack_includes_that_of_callees)
{
    Map all = ptxas_log_parse(
        scope, STR("ptxas info    : Compiling entry function 'k' for 'sm_80'\n"
                   "ptxas info    : Function properties for k\n"
                   "    8 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
                   "ptxas info    : Used 24 registers, 264 bytes cumulative stack size\n"));
    assert_int_equal(ptxas_log_find(&all, "k")->stack, 8);
    assert_int_equal(ptxas_log_find(&all, "k")->total_stack, 264);
}

TEST(output_that_is_cut_short_or_reworded_gives_no_figures)
{
    static const char *const rests[] = {
        "",
        "ptxas info    : Function properties for k\n 0 bytes stack frame, 0 bytes spill stores\n",
        "ptxas info    : Properties of k\n 0 bytes stack frame, 4 bytes spill stores\n"
        "ptxas info    : Used 8 registers\n",
        "ptxas info    : Function properties for k\n 0 bytes stack frame, 4 bytes spilt\n"
        "ptxas info    : Used 8 registers\n",
        "ptxas info    : Used 8 regs\n",
    };
    for (size_t i = 0; i < COUNT(rests); i++) {
        const char *output =
            format(scope, "ptxas info    : Compiling entry function 'k' for 'sm_80'\n%s", rests[i]);
        Map all = ptxas_log_parse(scope, str_of(output));
        assert_null(ptxas_log_find(&all, "k"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kernel_gets_its_own_figures),
        cmocka_unit_test(a_function_compiled_apart_may_be_any_kernels_callee),
        cmocka_unit_test(a_callees_frame_without_a_total_leaves_the_stack_unknown),
        cmocka_unit_test(without_an_abi_local_memory_is_the_stack),
        cmocka_unit_test(the_total_stack_includes_that_of_callees),
        cmocka_unit_test(output_that_is_cut_short_or_reworded_gives_no_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "support/support.h"

#include "isa/opcode_table.h"
#include "support/probe.h"

#include <stdlib.h>

enum { ABSENT = 1000 };

static Need need(const char *form, const char *target)
{
    return instruction_need(str_of(form), target_find(str_of(target)));
}

static Version since(const char *form, const char *target)
{
    Need found = need(form, target);
    assert_true(found.known);
    return found.on_target ? found.since : ABSENT;
}

static bool matches(const char *pattern, const char *form)
{
    return instruction_matches(pattern, str_of(form));
}

static void patterns_take_words_in_any_order(void **state)
{
    (void)state;
    assert_true(matches("ld", "ld.global.f32"));
    assert_true(matches("ld f32 global", "ld.global.f32"));
    assert_true(matches("ld|st volatile shared* !f64", "st.volatile.shared::cta.u32"));
    assert_false(matches("ld|st volatile shared* !f64", "st.volatile.shared.f64"));
    assert_false(matches("ld !f32|f64", "ld.f64"));
    assert_true(matches("v* sat", "vadd.sat"));
    assert_true(matches("* sync", "bar.sync"));
    assert_true(matches("%clock*", "%clock64"));
}

static void patterns_take_whole_words(void **state)
{
    (void)state;
    assert_false(matches("ld", "ldu.global.f32"));
    assert_false(matches("add f16", "add.bf16"));
    assert_false(matches("add f16", "add.f16x2"));
    assert_false(matches("add", "atom.add.u32"));
    assert_false(matches("add add", "add.u32"));
    assert_true(matches("min f32", "min.f32 @third"));
    assert_false(matches("min third", "min.f32 @third"));
}

static void a_dotted_word_keeps_its_order(void **state)
{
    (void)state;
    assert_true(matches("cvt f32.bf16", "cvt.f32.bf16"));
    assert_false(matches("cvt f32.bf16", "cvt.rn.bf16.f32"));
}

static void the_highest_row_wins(void **state)
{
    (void)state;
    assert_int_equal(since("add.s32", "sm_20"), 0);
    assert_int_equal(since("ld.global.nc.f32", "sm_35"), 31);
    assert_int_equal(since("ld.global.nc.f32", "sm_30"), ABSENT);
    assert_int_equal(since("ld.global.nc.L2::128B.f32", "sm_80"), 74);
    assert_int_equal(since("ld.global.nc.L2::128B.f32", "sm_70"), ABSENT);
}

static void a_version_can_depend_on_the_target(void **state)
{
    (void)state;
    assert_int_equal(since("cvt.rn.f16x2.e4m3x2", "sm_90"), 78);
    assert_int_equal(since("cvt.rn.f16x2.e4m3x2", "sm_89"), 81);
    assert_int_equal(since("cvt.rn.f16x2.e4m3x2", "sm_86"), ABSENT);
}

static void suffixed_targets_are_sets(void **state)
{
    (void)state;
    assert_int_equal(since("wgmma.fence.sync.aligned", "sm_90a"), 80);
    assert_int_equal(since("wgmma.fence.sync.aligned", "sm_90"), ABSENT);
    assert_int_equal(since("wgmma.fence.sync.aligned", "sm_100a"), ABSENT);
    assert_int_equal(since("tcgen05.ld", "sm_103f"), 86);
    assert_int_equal(since("tcgen05.ld", "sm_103"), ABSENT);
    assert_int_equal(since("tcgen05.ld", "sm_120a"), ABSENT);
    assert_int_equal(since("tcgen05.ld.red", "sm_100a"), ABSENT);
    assert_int_equal(since("tcgen05.ld.red", "sm_107f"), 88);
    assert_int_equal(since("tcgen05.mma.kind::i8", "sm_101a"), 86);
    assert_int_equal(since("tcgen05.mma.kind::i8", "sm_110f"), ABSENT);
}

static void removal_can_depend_on_the_target(void **state)
{
    (void)state;
    assert_int_equal(need("shfl.up.b32", "sm_70").removed, 64);
    assert_int_equal(need("shfl.up.b32", "sm_62").removed, 0);
    assert_true(need("shfl.up.b32", "sm_62").deprecated > 0);
    assert_non_null(need("shfl.up.b32", "sm_62").advice);
    assert_int_equal(need("shfl.sync.up.b32", "sm_70").removed, 0);
    assert_null(need("shfl.sync.up.b32", "sm_70").advice);
}

static void only_special_registers_are_known(void **state)
{
    (void)state;
    assert_int_equal(since("%tid", "sm_20"), 0);
    assert_int_equal(since("%envreg31", "sm_20"), 0);
    assert_int_equal(since("%pm7_64", "sm_50"), 40);
    assert_int_equal(since("%reserved_smem_offset_1", "sm_80"), 76);
    assert_int_equal(since("%clusterid", "sm_80"), ABSENT);
    static const char *const others[] = {"%", "%rd12", "%pm8", "%envreg32", "%cluster_mine"};
    for (size_t i = 0; i < COUNT(others); i++) {
        Need found = need(others[i], "sm_20");
        assert_true(!found.known && found.on_target && found.since == 0);
    }
}

static void the_newest_instructions_have_their_gates(void **state)
{
    (void)state;
    assert_int_equal(since("clmad.lo.u64", "sm_80"), 93);
    assert_int_equal(since("fence.proxy.generic::fabric.alias.release.sys", "sm_100"), 93);
    assert_int_equal(since("fence.proxy.alias.release.sys", "sm_90"), 94);
    assert_int_equal(since("add.rz.bf16x2.f32x2.f32x2", "sm_107a"), 94);
    assert_int_equal(since("add.rz.bf16x2.f32x2.f32x2", "sm_103a"), ABSENT);
    assert_int_equal(since("ldmatrix.sync.aligned.m8n16.x1.s8.s4", "sm_90a"), 94);
}

/* Each prefix sits in a block of its own size, so that a sanitizer sees any read past it. */
static void forms_need_no_terminator(void **state)
{
    (void)state;
    Str whole = STR("mbarrier.arrive.shared.b64 @sink");
    for (size_t len = 1; len <= whole.len; len++) {
        char *copy = malloc(len);
        assert_non_null(copy);
        Str form = {memcpy(copy, whole.ptr, len), len};
        assert_int_equal(instruction_need(form, &targets[0]).on_target, len < strlen("mbarrier"));
        assert_int_equal(instruction_matches("mbarrier sh*", form),
                         len >= strlen("mbarrier.arrive.sh"));
        free(copy);
    }
    assert_false(instruction_need((Str){0}, &targets[0]).known);
}

static Version since_with_operands(Scope *scope, const char *text, const char *target)
{
    Probe probe = probe_read(scope, text);
    assert_null(probe.fault);
    return since(probe.form.ptr, target);
}

TEST(operands_count_only_where_they_decide)
{
    assert_string_equal(probe_read(scope, "min.f32 r, r, 1.0").form.ptr, "min.f32");
    assert_int_equal(since_with_operands(scope, "min.f32 r, r, r, r", "sm_100"), 88);
    assert_int_equal(since_with_operands(scope, "mbarrier.arrive.b64 d, [d]", "sm_80"), 70);
    assert_int_equal(since_with_operands(scope, "mbarrier.arrive.b64 _, [d]", "sm_80"), 71);
    assert_int_equal(since_with_operands(scope, "mbarrier.arrive.b64 _, [d], 2", "sm_80"), ABSENT);
    assert_int_equal(since_with_operands(scope, "st.bulk [d], d, 0", "sm_100"), 86);
    assert_int_equal(since_with_operands(scope, "st.bulk [d], r, 0", "sm_100"), 90);
}

TEST(a_fault_is_pointed_at_and_named)
{
    /* The instruction, its text from the fault on, and parts of the message and the help. */
    static const char *const cases[][4] = {
        {"rpc.rn.f32 r, r", "rpc.rn.f32 r, r", "unknown opcode 'rpc'", "'rcp'"},
        {"addd.s32 r, r, r", "addd.s32 r, r, r", "unknown opcode", "'add'"},
        {"ld.gloabl.u32 r, [d]", "gloabl.u32 r, [d]", "no modifier '.gloabl'", "'.global'"},
        {"fma.f32 r, r, r, r", "fma.f32 r, r, r, r", "needs a rounding modifier", "add .rn"},
        {"cvt.s32.f32 r, r", "cvt.s32.f32 r, r", "needs a rounding modifier", ".rzi"},
        {"add.rn.rz.f32 r, r, r", "rz.f32 r, r, r", "'.rz' conflicts with '.rn'"},
        {"ld.shared.L2::64B.u32 r, [d]", "L2::64B.u32 r, [d]", "conflicts with '.shared'"},
        {"add.s32 r, f32, r", "f32, r", "a 32-bit integer register or an integer, but 'f32' is a"},
        {"add.s32 r, r, r, r", "r", "takes 3 operands, but has 4", "d, a, b"},
        {"ld.shared.u32 r, [table]", "table]", "'table' is in .global"},
        {"bar.sync 16", "16", "from 0 to 15"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        Probe probe = probe_read(scope, cases[i][0]);
        assert_non_null(probe.fault);
        assert_string_equal(probe.text + probe.fault_at, cases[i][1]);
        if (!strstr(probe.fault, cases[i][2]) || (cases[i][3] && !strstr(probe.help, cases[i][3])))
            fail("%s: %s; %s", probe.text, probe.fault, probe.help);
    }
}

TEST(too_many_modifiers_are_a_fault)
{
    Buf text = {.scope = scope};
    buf_puts(&text, "add.s32");
    for (int i = 0; i < 2 * FORM_WORDS_MAX; i++)
        buf_puts(&text, ".rank");
    buf_puts(&text, ".nonesuch r, r, r");
    assert_non_null(probe_read(scope, buf_text(&text)).fault);
}

static void the_table_is_well_formed(void **state)
{
    (void)state;
    for (const Opcode *opcode = opcodes; opcode < opcodes + opcode_count; opcode++) {
        assert_ptr_equal(opcode_find(str_of(opcode->name)), opcode);
        assert_true(*opcode->rows || opcode->name[0] == '%');
        for (const Gate *gate = opcode->gates; gate->kind != GATE_END; gate++) {
            assert_true(gate->kind < GATE_NEEDS || version_exists(gate->version));
            assert_true(gate->kind != GATE_NEVER || gate == opcode->gates ||
                        gate[-1].kind == GATE_NEVER);
            assert_int_equal(gate->pattern[sizeof gate->pattern - 1], 0);
            assert_int_equal(gate->targets[sizeof gate->targets - 1], 0);
        }
    }
    assert_true(modifier_exists(STR(".uni")) && !modifier_exists(STR(".debug_info")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patterns_take_words_in_any_order),
        cmocka_unit_test(patterns_take_whole_words),
        cmocka_unit_test(a_dotted_word_keeps_its_order),
        cmocka_unit_test(the_highest_row_wins),
        cmocka_unit_test(a_version_can_depend_on_the_target),
        cmocka_unit_test(suffixed_targets_are_sets),
        cmocka_unit_test(removal_can_depend_on_the_target),
        cmocka_unit_test(only_special_registers_are_known),
        cmocka_unit_test(the_newest_instructions_have_their_gates),
        cmocka_unit_test(forms_need_no_terminator),
        cmocka_unit_test(operands_count_only_where_they_decide),
        cmocka_unit_test(a_fault_is_pointed_at_and_named),
        cmocka_unit_test(too_many_modifiers_are_a_fault),
        cmocka_unit_test(the_table_is_well_formed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

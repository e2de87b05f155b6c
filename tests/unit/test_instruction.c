#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>

#include "isa/gate.h"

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
    assert_true(matches("min f32", "min.f32 rrr"));
    assert_false(matches("min rrr", "min.f32 rrr"));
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

static void operands_count_only_where_they_decide(void **state)
{
    (void)state;
    static const char *const hot[] = {"ld.global.f32", "st.shared.u32", "mov.b32", "add.s32",
                                      "fma.rn.f32",    "bar.sync",      "min.s32", "nonesuch"};
    for (size_t i = 0; i < COUNT(hot); i++)
        assert_false(instruction_wants_shape(str_of(hot[i])));
    assert_true(instruction_wants_shape(STR("min.f32")));
    assert_int_equal(since("min.f32 rrr", "sm_100"), 0);
    assert_int_equal(since("min.f32 rrri", "sm_100"), 88);
    assert_int_equal(since("mbarrier.arrive.shared.b64 r[", "sm_80"), 70);
    assert_int_equal(since("mbarrier.arrive.shared.b64 _[", "sm_80"), 71);
    assert_int_equal(since("mbarrier.arrive.shared.b64 _[i", "sm_80"), ABSENT);
}

static void an_unlisted_modifier_is_unknown_but_keeps_the_other_gates(void **state)
{
    (void)state;
    assert_false(need("nonesuch.b32", "sm_90").known);
    assert_true(need("nonesuch.b32", "sm_90").on_target);
    assert_false(need("add.global.s32", "sm_90").known);
    assert_false(need("add.s3", "sm_90").known);
    assert_false(need("add..s32", "sm_90").known);
    assert_false(instruction_need(STR("add.s32\0x"), &targets[0]).known);
    assert_false(need("elect.sync.nonesuch", "sm_80").known);
    assert_false(need("elect.sync.nonesuch", "sm_80").on_target);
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

static void rows_from_the_manual_apply(void **state)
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
    Str whole = STR("mbarrier.arrive.shared.b64 _[i");
    for (size_t len = 1; len <= whole.len; len++) {
        char *copy = malloc(len);
        assert_non_null(copy);
        Str form = {memcpy(copy, whole.ptr, len), len};
        assert_int_equal(instruction_need(form, &targets[0]).on_target, len < strlen("mbarrier"));
        assert_int_equal(instruction_wants_shape(form), len >= strlen("mbarrier.arrive"));
        assert_int_equal(instruction_matches("mbarrier sh*", form),
                         len >= strlen("mbarrier.arrive.sh"));
        free(copy);
    }
    assert_false(instruction_need((Str){0}, &targets[0]).known);
}

static void a_huge_modifier_is_unknown(void **state)
{
    (void)state;
    static char form[100000] = "cvt.";
    memset(form + strlen("cvt."), 0xff, sizeof form - strlen("cvt."));
    assert_false(instruction_need((Str){form, sizeof form}, &targets[0]).known);
}

static void the_table_is_in_order(void **state)
{
    (void)state;
    for (size_t i = 0; i < opcode_count; i++) {
        assert_true(i == 0 || strcmp(opcodes[i - 1].name, opcodes[i].name) < 0);
        assert_ptr_equal(opcode_find(str_of(opcodes[i].name)), &opcodes[i]);
        for (const Gate *gate = opcodes[i].gates; gate->pattern; gate++) {
            assert_true(version_exists(gate->version));
            assert_true(!gate->shape || gate == opcodes[i].gates || gate[-1].shape);
        }
    }
}

/* No probe would notice a mistyped modifier in a row from the manual. */
static void check_spelling(const Opcode *opcode, Str name)
{
    bool open = str_ends(name, "*");
    char word[64] = " ";
    assert_true(name.len + 2 < sizeof word);
    memcpy(word + 1, name.ptr, name.len);
    word[open ? name.len : name.len + 1] = open ? '\0' : ' ';
    if (!strstr(opcode->modifiers, word))
        fail_msg("%s does not list \"%.*s\"", opcode->name, STR_ARG(name));
}

static void check_pattern(const Opcode *opcode, const char *pattern)
{
    while (*(pattern += strspn(pattern, " |!."))) {
        size_t len = strcspn(pattern, " |.");
        check_spelling(opcode, (Str){pattern, len});
        pattern += len;
    }
}

static void rows_from_the_manual_name_listed_modifiers(void **state)
{
    (void)state;
    for (size_t i = 0; i < opcode_count; i++)
        for (const Gate *gate = opcodes[i].gates; gate->pattern; gate++)
            if (gate->manual_only)
                check_pattern(&opcodes[i], gate->pattern);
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
        cmocka_unit_test(operands_count_only_where_they_decide),
        cmocka_unit_test(an_unlisted_modifier_is_unknown_but_keeps_the_other_gates),
        cmocka_unit_test(only_special_registers_are_known),
        cmocka_unit_test(rows_from_the_manual_apply),
        cmocka_unit_test(forms_need_no_terminator),
        cmocka_unit_test(a_huge_modifier_is_unknown),
        cmocka_unit_test(the_table_is_in_order),
        cmocka_unit_test(rows_from_the_manual_name_listed_modifiers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "support/support.h"

#include "base/demangle.h"
#include "base/escape.h"
#include "base/map.h"
#include "base/pool.h"
#include "io/spool.h"
#include "parse/window.h"

static void note_release(void *memory)
{
    const char **mark = memory;
    buf_puts((Buf *)mark[0], mark[1]);
}

static void hold(Scope *scope, Buf *log, const char *name)
{
    const char **mark = alloc_resource(scope, 2 * sizeof *mark, note_release);
    mark[0] = (const char *)log;
    mark[1] = name;
}

static void hold_and_fail(Scope *scope, void *log)
{
    hold(scope, log, "a");
    Scope *child = scope_child(scope);
    hold(child, log, "b");
    hold(scope, log, "c");
    fail("number %d", 7);
}

TEST(a_failure_releases_everything_newest_first)
{
    Buf log = {.scope = scope};
    assert_string_equal(failure_of(scope, hold_and_fail, &log), "number 7");
    assert_string_equal(buf_text(&log), "cba");
}

TEST(a_map_keeps_its_records_in_order_as_it_grows)
{
    enum { RECORDS = 50000 };
    Map map = MAP(scope, size_t);
    for (size_t i = 0; i < RECORDS; i++) {
        bool added;
        *(size_t *)map_add(&map, digest_of((Str){(const char *)&i, 3}), &added) = i;
        assert_true(added);
    }
    for (size_t i = 0; i < RECORDS; i++) {
        const size_t *record = map_find(&map, digest_of((Str){(const char *)&i, 3}));
        assert_int_equal(*record, i);
        assert_int_equal(map_number(&map, record), i);
        assert_null(map_find(&map, digest_of((Str){(const char *)&i, 4})));
    }
}

static const char *escaped(Scope *scope, void (*escape)(Buf *, Str), const char *text)
{
    Buf out = {.scope = scope};
    escape(&out, str_of(text));
    return buf_text(&out);
}

TEST(only_valid_and_harmless_text_is_passed_on)
{
    assert_string_equal(escaped(scope, escape_terminal, "caf\xc3\xa9\033[0m"),
                        "caf\xc3\xa9\\x1b[0m");
    assert_string_equal(escaped(scope, escape_terminal, "\xc2\x9b\xe2\x80\xae\xe2\x80\xac"),
                        "\\xc2\\x9b\\xe2\\x80\\xae\\xe2\\x80\\xac");
    /* Overlong, a surrogate, past U+10FFFF, and cut short. */
    assert_string_equal(
        escaped(scope, escape_terminal, "\xc0\xaf\xed\xa0\x80\xf4\x90\x80\x80\xe2\x82"),
        "\\xc0\\xaf\\xed\\xa0\\x80\\xf4\\x90\\x80\\x80\\xe2\\x82");
    assert_string_equal(escaped(scope, escape_json, "\"\\\n\xff\xf0\x9f\x98\x80"),
                        "\"\\\"\\\\\\u000a\\ufffd\xf0\x9f\x98\x80\"");
    assert_string_equal(escaped(scope, escape_uri, "a b/%\xc3\xa9:"), "a%20b/%25%C3%A9%3A");
}

TEST(names_have_three_readable_forms)
{
    static const char *const forms[NAME_FORM_COUNT] = {"_ZN2ns7stencilIfLi64EEEvPT_",
                                                       "ns::stencil<float, 64>", "ns::stencil",
                                                       "void ns::stencil<float, 64>(float*)"};
    for (NameForm form = 0; form < NAME_FORM_COUNT; form++) {
        Buf out = {.scope = scope};
        assert_true(demangle(&out, forms[NAME_SYMBOL], form));
        assert_string_equal(buf_text(&out), forms[form]);
    }
    Buf out = {.scope = scope};
    assert_false(demangle(&out, "f", NAME_INSTANCE));
    assert_true(str_is(name_without_arguments(STR("k<(1>2), a<b> >")), "k"));
}

TEST(a_name_that_doubles_at_each_step_is_not_spelt_out)
{
    Buf symbol = {.scope = scope}, out = {.scope = scope};
    buf_puts(&symbol, "_Z1f1AIiiE");
    for (const char *c = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXY"; *c; c++)
        buf_printf(&symbol, "S_IS%c_S%c_E", *c, *c);
    assert_false(demangle(&out, buf_text(&symbol), NAME_SIGNATURE));
    assert_int_equal(out.len, 0);
    assert_true(demangle(&out, "_Z1f1AIiiES_IS0_S0_E", NAME_SIGNATURE));
}

TEST(a_spool_gives_back_what_it_was_given)
{
    Spool spool = SPOOL(scope);
    Buf given = {.scope = scope}, taken = {.scope = scope};
    for (uint64_t seed = 1; given.len < 3 << 20;) {
        size_t start = given.len;
        buf_repeat(&given, (char)random_below(&seed, 256), random_below(&seed, 70000));
        spool_write(&spool, str_after(buf_str(&given), start));
    }
    assert_non_null(spool.file);
    spool_copy(&spool, buf_writer(&taken));
    assert_true(str_equal(buf_str(&given), buf_str(&taken)));
}

static void fail_on_sevens(Task *task, void *context)
{
    (void)context;
    if (task->index % 7 == 0)
        fail("seven");
    task->result = format(&task->scope, "%zu", task->index);
}

static void expect_in_order(Task *task, void *next)
{
    assert_int_equal(task->index, (*(size_t *)next)++);
    assert_string_equal(task->error ? task->error : task->result,
                        task->index % 7 ? format(&task->scope, "%zu", task->index) : "seven");
}

TEST(a_pool_hands_tasks_back_in_order)
{
    size_t next = 0;
    pool_run(scope, &(Work){3000, 5, NULL, fail_on_sevens, expect_in_order, &next});
    assert_int_equal(next, 3000);
}

/* The text stands in for one that starts past 4 GiB and past line 2^32. */
TEST(places_are_right_past_32_bits)
{
    const uint64_t far = (uint64_t)5 << 30;
    Window window;
    window_open(&window, scope, source_memory(scope, "far.ptx", STR("a\nb\n  c")), NULL,
                (Patches){0}, NULL);
    window.base = window.line = far;
    Place place = window_place(&window, far + 6);
    assert_true(place.line == far + 2);
    assert_int_equal(place.column, 3);
    assert_true(str_is(place.after, "c"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failure_releases_everything_newest_first),
        cmocka_unit_test(a_map_keeps_its_records_in_order_as_it_grows),
        cmocka_unit_test(only_valid_and_harmless_text_is_passed_on),
        cmocka_unit_test(names_have_three_readable_forms),
        cmocka_unit_test(a_name_that_doubles_at_each_step_is_not_spelt_out),
        cmocka_unit_test(a_spool_gives_back_what_it_was_given),
        cmocka_unit_test(a_pool_hands_tasks_back_in_order),
        cmocka_unit_test(places_are_right_past_32_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* With the statement cache, a reading gives the same items, references and findings as without. */
#include "pipeline/module_index.h"
#include "support/rewrite.h"
#include "support/support.h"

enum { BODIES = 400, STATEMENTS = 40 };

static void put_symbol(Buf *out, const NameTable *names, const Symbol *symbol, SymbolId id)
{
    buf_printf(out, "%s%s:", symbol->name, symbol->calls_indirectly ? " (indirect)" : "");
    EACH_EDGE (edge, names, id) {
        const Symbol *used = symbol_at(names, edge->to);
        if (used->declaration.type)
            buf_printf(out, " %s@%zu/%u", used->name, (size_t)used->declaration.offset,
                       edge->kinds);
    }
    buf_char(out, '\n');
}

/* NULL if there is an error. */
static const char *graph_of(Scope *scope, Str text, Manner manner)
{
    Setup setup = {policy_of(scope, "{}"), .scan = manner.scan, .uncached = manner.uncached};
    Job job = {&setup, source_memory(scope, "in.ptx", text), "in.ptx"};
    job.source->chunk = manner.chunk ? manner.chunk : job.source->chunk;
    const ModuleIndex *index = index_module(scope, &job);
    if (index->outcome.findings->errors)
        return NULL;
    assert_true(index->outcome.complete);
    Buf out = {.scope = scope};
    EACH (const IndexedItem, indexed, index->items)
        buf_printf(&out, "%zu-%zu\n", (size_t)indexed->item.span.from,
                   (size_t)indexed->item.span.to);
    const NameTable *names = index->outcome.names;
    for (SymbolId id = 1; id <= symbol_count(names); id++) {
        const Symbol *symbol = symbol_at(names, id);
        if (symbol->declaration.type && !symbol_is(symbol, OPERAND_SPECIAL))
            put_symbol(&out, names, symbol, id);
    }
    return buf_text(&out);
}

/* With each scanner, and a window that slides at seeded places. Returns false if `text` is invalid.
 */
static bool compare(Scope *parent, Str text, uint64_t *seed)
{
    Scope *scope = scope_child(parent);
    text = padded(scope, text);
    const char *full = graph_of(scope, text, (Manner){.uncached = true});
    size_t count;
    const Scanner *scanners = scan_variants(&count);
    for (size_t i = 0; full && i < count; i++) {
        Manner manner = {&scanners[i], 16 + random_below(seed, 2000)};
        const char *cached = graph_of(scope, text, manner);
        assert_non_null(cached);
        assert_string_equal(cached, full);
    }
    release(scope);
    return full != NULL;
}

TEST(samples)
{
    Strings paths = {0};
    source_find(scope, "tests/data/conformance", &paths);
    source_find(scope, "tests/data/generated", &paths);
    uint64_t seed = 1;
    size_t valid = 0;
    EACH (const char *, path, paths)
        valid += compare(scope, file_read(scope, *path, 1 << 20), &seed);
    assert_true(valid > 100);
}

/* Each is valid anywhere in a body, any number of times. */
static const char *const statements[] = {
    "add.s32 %r1, %r2, 1;",
    "mov.b64 %rd1, {%r1, %r2};",
    "{mov.b64 {%r1,%r2},%rd1;}",
    "{ { } }",
    "ld.global.b32 %r1, [v];",
    "ld.global.b32 %r1,[$w+0];",
    "@%p ld.shared::cta.b32 %r1, [_s];",
    "mov.u64 %rd1, add;",
    "call add;",
    "@!%p call.uni f;",
    "{ .local .b32 v; add.s32 %r1, %r2, 1; { st.local.b32 [v], 1; } }",
    "{ add.s32 %r1, %r2, 1; { .reg .b32 $w; } ld.global.b32 %r1, [$w]; }",
    "{ .global .b32 v; add.s32 %r1, %r2, 1; st.global.b32 [v], 1; }",
    "{ add.s32 %r1, %r2, 1; f : add.s32 %r1, %r2, 1; @%p bra f; }",
    "{ L: @%p bra M; M: @%p bra L; }",
    "{ A: B: T: .branchtargets A, B; add.s32 %r1, %r2, 1; brx.idx %r1, T; }",
    "{ any: .callprototype _ (); add.s32 %r1, %r2, 1; call %rd1, any; }",
    "{ some: .calltargets f; add.s32 %r1, %r2, 1; call %rd1, some; }",
    "{.reg .f16 low,high;\nmov.b32 {low,high}, %r1;\nmov.b32 %r2, {low,low};}",
    "{ .reg .b64 %r<2>; mov.u64 %r1, a_long_variable; }",
    "ld.global.b32 %r1, [a_long_variable+0];",
    "ld.global.b32 %r1, [another_long_variable+0];",
    "{ .local .b32 a_long_variable; ld.b32 %r1, [a_long_variable+0]; }",
    "ld.b32 %r1, [a_long_variable+0];",
    ".loc 1 2 3\n",
    ".pragma \"nounroll\";",
    "// } call f; \" \n",
    "// caf\xc3\xa9 } call f;\n",
    "/* } v; // */",
    "add.s32 %r1, /* ; } */ %r2, // ; {\n 1;",
    "\n#line 7 \"a;}//.cu\"\n",
};

/* The second and third have symbols that look like registers. */
static const struct {
    const char *declaration, *use;
} extras[] = {
    {"", ""},
    {".global .b32 %g;", "ld.global.b32 %r1, [%g];"},
    {".global .b32 x<2>;", "ld.global.b32 %r1, [x1];"},
};

TEST(seeded_bodies)
{
    static const char *const gaps[] = {"", " ", "\n\t", "\r\n"};
    uint64_t seed = 1;
    for (unsigned i = 0; i < BODIES; i++) {
        size_t extra = i % 10 < COUNT(extras) ? i % 10 : 0;
        Buf text = {.scope = scope};
        buf_printf(&text,
                   ".version 8.0 .target sm_80 .address_size 64 .file 1 \"a.cu\"\n"
                   ".global .b32 v; .global .b32 $w; .shared .b32 _s; %s\n"
                   ".global .b32 a_long_variable, another_long_variable;\n"
                   ".func f() { ret; } .func add() { ret; }\n",
                   extras[extra].declaration);
        for (unsigned j = 0; j < STATEMENTS; j++) {
            if (j % 4 == 0)
                buf_printf(&text,
                           ".entry k%u() { .reg .b32 %%r<3>; .reg .b64 %%rd<2>; .reg .pred %%p;",
                           j);
            buf_puts(&text, gaps[random_below(&seed, COUNT(gaps))]);
            buf_puts(&text, statements[random_below(&seed, COUNT(statements))]);
            if (j % 4 == 3)
                buf_printf(&text, "%s}\n", extras[extra].use);
        }
        assert_true(compare(scope, buf_str(&text), &seed));
    }
}

/* Of a function, with L for the start of a label and # for a number. Many make it invalid. */
static const char *const branching[] = {
    "L#:\n",
    "L#:\n",
    "L#:\n",
    "@%p1 bra L#;\n",
    "@%p1 bra L#;\n",
    "bra.uni L#;\n",
    "add.s32 %r1, %r#, 1;\n",
    "add.s32 %r1, %r2, #;\n",
    "ld.volatile.shared.b32 %r1, [%r2];\n",
    "{ mov.b32 %r1, #; }\n",
    ".loc 1 # 1\n",
    "L#: .pragma \"nounroll\";\n",
};
static const char *const odd_branching[] = {
    "{ L#: bra.uni L#; }\n",
    "{ @%p1 bra L#; }\n",
    ".reg .b32 L#;\n",
    ".reg .b32 L<3>;\n",
    "{ .reg .b32 L#; mov.b32 L#, 1; }\n",
    "L0#:\n",
    "bra.uni L0#;\n",
    "L#_#:\n",
    "L7000#:\n",
    "L#: .branchtargets L#, L#;\n",
    "L#: .callprototype _ ();\n",
    ".shared .b32 L#;\n",
};

static void put_branching(Buf *out, const char *pattern, const char *stem, uint64_t *seed)
{
    for (const char *c = pattern; *c; c++)
        if (*c == 'L')
            buf_puts(out, stem);
        else if (*c == '#')
            buf_uint(out, random_below(seed, 14));
        else
            buf_char(out, *c);
}

/* `letter` follows the dollar of each label. */
static Str branching_module(Scope *scope, char letter, uint64_t seed)
{
    Buf text = {.scope = scope};
    buf_puts(&text, ".version 8.0 .target sm_80 .address_size 64 .file 1 \"a.cu\"\n");
    for (unsigned function = 0; function < 6; function++) {
        const char *stem = format(scope, "$%c__BB%u_", letter, function / 2);
        buf_printf(&text, ".entry k%u() {\n.reg .b32 %%r<13>;\n.reg .pred %%p<2>;\n", function);
        for (unsigned i = 0; i < STATEMENTS; i++) {
            bool odd = random_below(&seed, STATEMENTS) == 0;
            put_branching(&text,
                          odd ? odd_branching[random_below(&seed, COUNT(odd_branching))]
                              : branching[random_below(&seed, COUNT(branching))],
                          stem, &seed);
        }
        buf_puts(&text, "}\n");
    }
    return padded(scope, buf_str(&text));
}

/* A finding as it is for blocks. Of two labels that are equally near, either may be suggested. */
static const char *as_for_blocks(Scope *scope, Str finding)
{
    Str message = str_cut(&finding, '|');
    if (str_find(message, "undeclared-name"))
        str_cut(&finding, '|');
    char *text = format(scope, "%.*s%.*s", STR_ARG(message), STR_ARG(finding));
    for (char *c = text; (c = strchr(c, 'M'));)
        *c = 'L';
    return text;
}

static void assert_same_findings(Scope *scope, Str a, Str b)
{
    while (a.len || b.len)
        assert_string_equal(as_for_blocks(scope, str_cut(&a, '\n')),
                            as_for_blocks(scope, str_cut(&b, '\n')));
}

TEST(block_labels_are_like_any_others)
{
    Setup setup = {policy_of(scope, "{\"target\": \"sm_60\"}")};
    for (uint64_t seed = 1; seed <= BODIES; seed++) {
        Scope *each = scope_child(scope);
        Str blocks = branching_module(each, 'L', seed), others = branching_module(each, 'M', seed);
        Rewritten plain = rewrite_text(each, setup, others, (Manner){.uncached = true});
        Manner manner = {.chunk = 64 + seed * 7, .has_porter = seed % 2};
        assert_same_findings(each, rewrite_text(each, setup, blocks, manner).findings,
                             plain.findings);
        assert_non_null(strstr(plain.findings.ptr, "undeclared-name"));
        release(each);
    }
}

TEST(a_body_longer_than_any_statement)
{
    Buf text = {.scope = scope};
    buf_puts(&text, ".version 8.0 .target sm_80 .global .b32 v; .entry k() { .reg .b32 %r;\n");
    while (text.len < (size_t)2 * HELD_MAX)
        buf_puts(&text, "add.s32 %r, %r, 1;\n");
    buf_puts(&text, "st.global.b32 [v], %r; }\n");
    uint64_t seed = 1;
    assert_true(compare(scope, buf_str(&text), &seed));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(samples), cmocka_unit_test(seeded_bodies),
                                       cmocka_unit_test(block_labels_are_like_any_others),
                                       cmocka_unit_test(a_body_longer_than_any_statement)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

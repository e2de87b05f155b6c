/* Kernels' resources, from cubins that are put together here. */
#include "support/support.h"

#include "binary/artifact.h"
#include "binary/cubin.h"
#include "binary/loading.h"

enum { PROGBITS = 1, SYMTAB = 2, STRTAB = 3, RELA = 4, NOBITS = 8 };
enum { INFO = 0x70000000, CALL_GRAPH = 0x70000001, RELOCATABLE = 1, LINKED = 2 };
enum { REGISTERS = 0x2f, FRAME = 0x11, TOTAL_STACK = 0x12, TOOLKIT = 0x37, SPILLS = 0x55 };
enum { STL = 0x387, LDL = 0x983, BYTES_4 = 4, BYTES_8 = 5, BYTES_16 = 6 };

/* Symbols, and the sections of their code. */
enum { KERNEL = 1, HELPER, CALLEE, KERNEL_CODE = 1, CALLEE_CODE, DEBUG_FRAME };

/* A kernel k, with a helper in its section, and a function in another. */
typedef struct {
    unsigned sm, toolkit, type;
    uint32_t frame, total_stack, shared;
    uint32_t helper_frame, callee_frame; /* each saves two registers if it has one */
    bool spills, calls, calls_indirectly, no_unwind_records;
} Recipe;

typedef struct {
    Scope *scope;
    Buf file, headers, names;
} Builder;

static void put(Buf *out, size_t size, uint64_t value)
{
    for (size_t i = 0; i < size; i++)
        buf_char(out, (char)(i < sizeof value ? value >> 8 * i : 0));
}

static void put_name(Builder *builder, Buf *out, const char *name)
{
    put(out, 4, builder->names.len);
    buf_add(&builder->names, (Str){name, strlen(name) + 1});
}

/* Returns its index. A NOBITS section takes only its size from `content`. */
static uint32_t add_section(Builder *builder, const char *name, uint32_t type, uint32_t link,
                            uint32_t info, const Buf *content)
{
    Buf *out = &builder->headers;
    put_name(builder, out, name);
    put(out, 20, type);
    put(out, 8, builder->file.len);
    put(out, 8, content->len);
    put(out, 4, link);
    put(out, 20, info);
    if (type != NOBITS)
        buf_add(&builder->file, buf_str(content));
    return (uint32_t)(out->len / 64 - 1);
}

static void put_record(Buf *out, unsigned attribute, const uint32_t *words, size_t count)
{
    put(out, 2, 4 | attribute << 8);
    put(out, 2, 4 * count);
    for (size_t i = 0; i < count; i++)
        put(out, 4, words[i]);
}

#define RECORD(out, attribute, ...) \
    put_record(out, attribute, (uint32_t[]){__VA_ARGS__}, COUNT(((uint32_t[]){__VA_ARGS__})))

static void put_access(Buf *out, unsigned opcode, unsigned width)
{
    put(out, 9, opcode);
    put(out, 7, width << 1);
}

static void add_code(Builder *builder, const Recipe *recipe)
{
    Buf code = {builder->scope};
    uint32_t own = recipe->helper_frame ? 16 : recipe->frame;
    put(&code, 16, 0x01017810 | (uint64_t)(0 - own) << 32); /* IADD3 R1, R1, -own */
    put_access(&code, STL, BYTES_4);
    put_access(&code, STL, BYTES_16);
    put_access(&code, STL, BYTES_16); /* to an array: not marked */
    put_access(&code, LDL, BYTES_8);
    put_access(&code, STL, BYTES_8); /* at 80, the helper's */
    add_section(builder, ".text.k", PROGBITS, 0, 0, &code);
    add_section(builder, ".text.f", PROGBITS, 0, 0, &code);
}

static void put_description(Buf *frames, Buf *relocations, uint32_t symbol, uint32_t offset,
                            uint32_t frame)
{
    const char code[] = {0x0c, 1, (char)frame, 0x05, 16, 1, 0x05, 17, 2, 0x05, 16, 3};
    size_t len = frame ? sizeof code : 3;
    put(relocations, 12, frames->len + 20);
    put(relocations, 4, symbol);
    put(relocations, 8, offset);
    put(frames, 4, UINT32_MAX);
    put(frames, 32, 24 + len);
    buf_add(frames, (Str){code, len});
}

static void add_unwind_records(Builder *builder, const Recipe *recipe)
{
    Buf frames = {builder->scope}, relocations = frames;
    put_description(&frames, &relocations, KERNEL, 80, recipe->helper_frame);
    put_description(&frames, &relocations, CALLEE, 0, recipe->callee_frame);
    add_section(builder, ".debug_frame", PROGBITS, 0, 0, &frames);
    if (!recipe->no_unwind_records)
        add_section(builder, ".rela.debug_frame", RELA, 0, DEBUG_FRAME, &relocations);
}

static void add_info(Builder *builder, const Recipe *recipe)
{
    Buf all = {builder->scope}, kernel = all, callee = all;
    RECORD(&all, REGISTERS, KERNEL, 40);
    RECORD(&all, REGISTERS, CALLEE, 72);
    RECORD(&all, FRAME, KERNEL, recipe->frame);
    RECORD(&all, FRAME, HELPER, 0);
    RECORD(&all, FRAME, CALLEE, recipe->callee_frame);
    RECORD(&all, TOTAL_STACK, KERNEL, recipe->total_stack);
    add_section(builder, ".nv.info", INFO, 0, 0, &all);
    RECORD(&kernel, TOOLKIT, recipe->toolkit);
    RECORD(&kernel, 0x05, 16, 8, 1); /* .maxntid */
    put(&kernel, 4, 0x00401b03);     /* a cap of 64 */
    put(&kernel, 4, 0x00024c02);     /* 2 barriers */
    if (recipe->spills)
        RECORD(&kernel, SPILLS, 1, 16, 1, 32, 1, 64, 1, 80);
    add_section(builder, ".nv.info.k", INFO, 0, KERNEL_CODE, &kernel);
    RECORD(&callee, TOOLKIT, recipe->toolkit);
    if (recipe->callee_frame)
        RECORD(&callee, SPILLS, 1, 32);
    add_section(builder, ".nv.info.f", INFO, 0, CALLEE_CODE, &callee);
}

static void put_pair(Buf *out, uint32_t first, int32_t second)
{
    put(out, 4, first);
    put(out, 4, (uint32_t)second);
}

static void add_call_graph(Builder *builder, const Recipe *recipe)
{
    Buf graph = {builder->scope};
    put_pair(&graph, 0, -1);
    if (recipe->calls)
        put_pair(&graph, KERNEL, CALLEE);
    put_pair(&graph, 0, -2);
    put_pair(&graph, CALLEE, 1);
    put_pair(&graph, 0, -3);
    if (recipe->calls_indirectly)
        put_pair(&graph, KERNEL, 1);
    add_section(builder, ".nv.callgraph", CALL_GRAPH, 0, 0, &graph);
}

static void put_function(Builder *builder, Buf *out, const char *name, unsigned other,
                         unsigned section, uint64_t address)
{
    put_name(builder, out, name);
    put(out, 2, 2 | other << 8);
    put(out, 2, section);
    put(out, 16, address);
}

/* Returns the index of the string table. */
static uint32_t add_symbols(Builder *builder)
{
    Buf symbols = {builder->scope};
    put(&symbols, 24, 0);
    put_function(builder, &symbols, "k", 0x10, KERNEL_CODE, 0);
    put_function(builder, &symbols, "$k$h", 0, KERNEL_CODE, 80);
    put_function(builder, &symbols, "f", 0, CALLEE_CODE, 0);
    add_section(builder, ".symtab", SYMTAB, (uint32_t)(builder->headers.len / 64 + 1), 0, &symbols);
    return add_section(builder, ".strtab", STRTAB, 0, 0, &builder->names);
}

static Str build(Scope *scope, const Recipe *recipe)
{
    Builder builder = {scope, {scope}, {scope}, {scope}};
    put(&builder.file, 64, 0);
    add_section(&builder, "", 0, 0, 0, &(Buf){0});
    add_code(&builder, recipe);
    add_unwind_records(&builder, recipe);
    add_info(&builder, recipe);
    add_call_graph(&builder, recipe);
    add_section(&builder, ".nv.shared.k", NOBITS, 0, KERNEL_CODE, &(Buf){.len = recipe->shared});
    uint32_t last = add_symbols(&builder);

    Buf header = {scope};
    buf_add(&header, STR(ELF_MAGIC "\2\1\1\63\7\0\0\0\0\0\0\0"));
    put(&header, 2, recipe->type ? recipe->type : LINKED);
    put(&header, 2, ELF_MACHINE_CUDA);
    put(&header, 20, recipe->toolkit);
    put(&header, 8, builder.file.len);
    put(&header, 12, recipe->sm);
    put(&header, 2, last + 1);
    put(&header, 2, last);
    memcpy(builder.file.ptr, header.ptr, header.len);
    buf_add(&builder.file, buf_str(&builder.headers));
    return buf_str(&builder.file);
}

static Cubin read_bytes(Scope *scope, Str bytes)
{
    return cubin_read(scope, artifact_memory(scope, "k.cubin", bytes)->images.at);
}

/* "registers barriers stores loads stack shared callee-stores total-stack", with ? for unknown. */
static const char *figures(Scope *scope, Recipe recipe)
{
    Cubin cubin = read_bytes(scope, build(scope, &recipe));
    assert_int_equal(cubin.kernels.len, 1);
    const Resources *r = &cubin.kernels.at->resources;
    const unsigned all[] = {r->registers, r->barriers, r->spill_stores,        r->spill_loads,
                            r->stack,     r->shared,   r->callee_spill_stores, r->total_stack};
    Buf text = {scope};
    for (size_t i = 0; i < COUNT(all); i++)
        buf_printf(&text, all[i] == UNKNOWN ? " ?" : " %u", all[i]);
    assert_int_equal(strchr(buf_text(&text), '?') != NULL, cubin.kernels.at->why_unknown != NULL);
    return buf_text(&text) + 1;
}

#define ASSERT_FIGURES(expected, ...) \
    assert_string_equal(figures(scope, (Recipe){__VA_ARGS__}), expected)

TEST(a_cubin_states_its_target_toolkit_and_bounds)
{
    Cubin cubin = read_bytes(scope, build(scope, &(Recipe){86, 128}));
    const CubinKernel *kernel = cubin.kernels.at;
    assert_string_equal(cubin.target->name, "sm_86");
    assert_int_equal(cubin.toolkit, 128);
    assert_true(cubin.linked);
    assert_string_equal(kernel->symbol, "k");
    assert_int_equal(kernel->register_cap, 64);
    assert_string_equal(setting_text(scope, tuning_bound(&kernel->tuning)), ".maxntid 16, 8");
}

TEST(only_marked_instructions_are_spills_and_a_helpers_are_a_callees)
{
    ASSERT_FIGURES("40 2 20 8 48 0 8 48", 86, 126, .frame = 48, .total_stack = 48, .spills = true);
    ASSERT_FIGURES("40 2 0 0 48 0 0 48", 86, 126, .frame = 48, .total_stack = 48);
}

TEST(spills_without_marks_are_unknown_unless_there_is_no_frame)
{
    ASSERT_FIGURES("40 2 ? ? 48 0 ? 48", 86, 124, .frame = 48, .total_stack = 48);
    ASSERT_FIGURES("40 2 ? ? 48 0 ? 48", 61, 126, .frame = 48, .total_stack = 48, .spills = true);
    ASSERT_FIGURES("40 2 0 0 0 0 0 0", 61, 124);
}

TEST(the_reserved_shared_memory_is_not_the_kernels)
{
    ASSERT_FIGURES("40 2 0 0 0 1424 0 0", 89, 130, .shared = 1424);
    ASSERT_FIGURES("40 2 0 0 0 400 0 0", 90, 130, .shared = 1424);
    ASSERT_FIGURES("40 2 0 0 0 1424 0 0", 90, 130, RELOCATABLE, .shared = 1424);
}

TEST(a_callee_counts_with_the_registers_that_it_saves)
{
    ASSERT_FIGURES("40 2 0 0 0 0 0 0", 86, 130, .callee_frame = 32);
    ASSERT_FIGURES("40 2 0 0 0 0 24 32", 86, 130, .total_stack = 32, .callee_frame = 32,
                   .calls = true);
    ASSERT_FIGURES("40 2 0 0 0 0 24 32", 86, 130, .total_stack = 32, .callee_frame = 32,
                   .calls_indirectly = true);
    ASSERT_FIGURES("40 2 0 0 0 0 ? 32", 86, 130, .total_stack = 32, .callee_frame = 32,
                   .calls = true, .no_unwind_records = true);
}

TEST(a_helpers_frame_is_not_the_kernels_and_recursion_has_no_bound)
{
    ASSERT_FIGURES("40 2 0 0 16 0 8 40", 90, 130, .frame = 40, .total_stack = 40,
                   .helper_frame = 24);
    ASSERT_FIGURES("40 2 0 0 16 0 8 ?", 90, 130, .frame = 16, .total_stack = 16,
                   .helper_frame = 24);
    ASSERT_FIGURES("40 2 0 0 0 0 0 ?", 90, 130, .total_stack = UINT32_MAX);
}

TEST(an_unlinked_kernel_is_known_if_all_that_it_reaches_is_there)
{
    ASSERT_FIGURES("? ? 0 0 8 ? ? ?", 86, 130, RELOCATABLE, .frame = 8, .calls_indirectly = true);
    ASSERT_FIGURES("40 2 0 0 8 0 0 8", 86, 130, RELOCATABLE, .frame = 8);
    ASSERT_FIGURES("72 2 0 0 8 0 24 40", 86, 130, RELOCATABLE, .frame = 8, .callee_frame = 32,
                   .calls = true);
}

static void read_damaged(Scope *scope, void *bytes)
{
    read_bytes(scope, *(const Str *)bytes);
}

TEST(every_truncated_cubin_is_refused)
{
    Str whole = build(scope, &(Recipe){86, 130, .frame = 48, .spills = true});
    for (Str part = str_first(whole, strlen(ELF_MAGIC)); part.len < whole.len; part.len++) {
        const char *message = failure_of(scope, read_damaged, &part);
        assert_non_null(message);
        assert_true(str_starts(str_of(message), "'k.cubin' is damaged: "));
    }
}

TEST(every_gpu_has_a_bit_of_its_own)
{
    (void)scope;
    GpuSet seen = 0;
    for (const Target *target = targets; target < targets + target_count; target++) {
        assert_true(gpu_number(target) < GPUS_MAX);
        assert_int_equal((seen & gpu_bit(target)) != 0, target->suffix != '\0');
        seen |= gpu_bit(target);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cubin_states_its_target_toolkit_and_bounds),
        cmocka_unit_test(only_marked_instructions_are_spills_and_a_helpers_are_a_callees),
        cmocka_unit_test(spills_without_marks_are_unknown_unless_there_is_no_frame),
        cmocka_unit_test(the_reserved_shared_memory_is_not_the_kernels),
        cmocka_unit_test(a_callee_counts_with_the_registers_that_it_saves),
        cmocka_unit_test(a_helpers_frame_is_not_the_kernels_and_recursion_has_no_bound),
        cmocka_unit_test(an_unlinked_kernel_is_known_if_all_that_it_reaches_is_there),
        cmocka_unit_test(every_truncated_cubin_is_refused),
        cmocka_unit_test(every_gpu_has_a_bit_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

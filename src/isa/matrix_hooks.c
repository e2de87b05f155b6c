/*
 * Vector lengths that are arithmetic on the modifiers, and the registers that one instruction
 * needs. ptxas must hold an instruction's vectors in registers all at once, beside a fixed reserve;
 * below that it fails instead of spilling. tests/cli/registers-ptxas.t holds the figures against
 * it.
 */
#include "isa/matrix_hooks.h"

#include <inttypes.h>

enum {
    LOWEST_CAP = 24, /* ptxas raises a lower one to this */
    RESERVE = 18,
    WGMMA_RESERVE = 26,
    WIDE_F64_MMA_NEED = 64,
    REGISTER_BITS = 32,
    VECTOR_MAX = 128,
};

/* The number that follows `prefix` in a modifier: 16 for "x" in .x16. 0 if there is none. */
static unsigned number_after(Str word, const char *prefix)
{
    return (unsigned)str_leading_uint(str_past(word, prefix));
}

static Str repeat_modifier(const Form *form)
{
    return form_find(form, STR("x*"));
}

static unsigned type_bits(const Form *form, unsigned n)
{
    ValueType type = {0};
    value_type_find(nth_type(form, n), &type);
    return type.bits;
}

static unsigned registers_for(unsigned bits)
{
    return (bits + REGISTER_BITS - 1) / REGISTER_BITS;
}

/* The elements of a vector, in braces or in a vector register; 0 for anything else. */
static unsigned length_of(const Operand *operand)
{
    if (operand->kind == OPERAND_VECTOR)
        return (unsigned)operand->count;
    bool whole = operand->decl && operand->decl->lanes > 1 && !operand->selector.len;
    return whole ? operand->decl->lanes : 0;
}

/* `cause` is the modifier that decides the length. */
static bool has_length(Check *check, const Operand *vector, const char *what, unsigned length,
                       Str cause)
{
    return length_of(vector) == length ||
           fault_in_operand(check, vector, "with '.%.*s', %s must have %u element%s, not %u",
                            STR_ARG(cause), what, length, plural(length), length_of(vector));
}

static bool needs_registers(Check *check, unsigned count)
{
    check->verdict.registers_needed = count > LOWEST_CAP ? count : 0;
    return true;
}

/* ld and st take an address in a register of any size; these instructions do not. */
static bool address_has(Check *check, const Operand *address, unsigned bits)
{
    const Operand *base = address->items;
    if (address->kind != OPERAND_ADDRESS || base->kind != OPERAND_REGISTER ||
        value_type_of(base->decl).bits >= bits)
        return true;
    return fault_in_operand(check, base,
                            "this address needs at least %u bits, but '%.*s' is a %s register",
                            bits, STR_ARG(base->name), keyword_name(base->decl->type));
}

static bool addresses_have(Check *check, unsigned bits)
{
    const Instruction *instruction = check->instruction;
    for (size_t i = 0; i < instruction->count; i++)
        if (!address_has(check, &instruction->operands[i], bits))
            return false;
    return true;
}

bool check_generic_address(Check *check)
{
    return nth_space(&check->form, 0).len || addresses_have(check, REGISTER_BITS);
}

bool check_tensormap(Check *check)
{
    return !form_has(&check->form, "replace") || addresses_have(check, REGISTER_BITS);
}

bool check_reduction(Check *check)
{
    return !form_has(&check->form, "async") ||
           address_has(check, check->instruction->operands, REGISTER_BITS);
}

bool check_multimem(Check *check)
{
    return !form_has(&check->form, "red !async") ||
           addresses_have(check, check->context->address_size);
}

/* D takes the place of C. From sm_80 on, .m8n8k4 with .f16 is done by smaller instructions. */
bool check_mma(Check *check)
{
    const Operand *operands = check->instruction->operands;
    unsigned elements = length_of(&operands[1]) + length_of(&operands[2]) + length_of(&operands[3]);
    if (form_has(&check->form, "f64"))
        return needs_registers(check, form_has(&check->form, "m8n8k4") ? RESERVE + 2 * elements
                                                                       : WIDE_F64_MMA_NEED);
    return form_has(&check->form, "m8n8k4") || needs_registers(check, RESERVE + elements);
}

/* A wmma is done by several mma instructions, whose shape depends on the architecture. */
bool check_wmma(Check *check)
{
    static const struct {
        char pattern[24];
        unsigned before_sm80, from_sm80;
    } needs[] = {
        {"mma tf32", 25, 25}, {"mma f64", 26, 26}, {"mma bf16", 28, 28},
        {"mma f32", 25, 28},  {"mma f16", 0, 26},  {"mma s32 m16n16k16", 0, 25},
    };
    for (size_t i = 0; i < COUNT(needs); i++)
        if (form_has(&check->form, needs[i].pattern))
            return needs_registers(check, check->context->sm >= 80 ? needs[i].from_sm80
                                                                   : needs[i].before_sm80);
    return addresses_have(check, REGISTER_BITS);
}

/* The 128 threads of a warpgroup share the 64 x N elements of D. */
bool check_wgmma(Check *check)
{
    const Form *form = &check->form;
    const Instruction *instruction = check->instruction;
    Str shape = form_find(form, STR("m64n*"));
    if (!shape.len)
        return true;
    const Operand *d = &instruction->operands[0], *a = &instruction->operands[1];
    unsigned length = registers_for(number_after(shape, "m64n") / 2 * type_bits(form, 0));
    bool sparse = form_has(form, "sp");
    if (!has_length(check, d, "the accumulator", length, shape))
        return false;
    /* d, a, b, {metadata, selector,} scale_d, scale_a, scale_b, and then the transpositions. */
    size_t untransposed = sparse ? 8 : 6, transpositions = length_of(a) ? 1 : 2;
    if (instruction->count > untransposed && instruction->count != untransposed + transpositions)
        return fault_in_operand(check, &instruction->operands[untransposed], "%s",
                                length_of(a) ? "with A in registers, only B can be transposed"
                                             : "with A in shared memory, both trans_a and trans_b "
                                               "must be given");
    return needs_registers(check, WGMMA_RESERVE + length + length_of(a) + sparse);
}

bool check_tcgen05(Check *check)
{
    const Form *form = &check->form;
    const Instruction *instruction = check->instruction;
    Str repeat = repeat_modifier(form);
    unsigned count = number_after(repeat, "x"), registers = form_has(form, "red");
    if (form_has(form, "alloc"))
        return addresses_have(check, REGISTER_BITS);
    if (!repeat.len)
        return check_generic_address(check);
    if (form_has(form, "spcompress") &&
        !(has_length(check, &instruction->operands[0], "the metadata", registers_for(count),
                     repeat) &&
          has_length(check, &instruction->operands[1], "the data", count / 2, repeat)))
        return false;
    for (size_t i = 0; i < instruction->count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (operand->kind == OPERAND_ADDRESS && !operand->items->decl)
            return fault_in_operand(check, operand, "an address in tensor memory needs a register");
        registers += length_of(operand);
    }
    return needs_registers(check, RESERVE + registers);
}

bool check_spcompress(Check *check)
{
    const Form *form = &check->form;
    const Operand *operands = check->instruction->operands;
    Str repeat = repeat_modifier(form);
    unsigned count = number_after(repeat, "x");
    unsigned kept = count * REGISTER_BITS / type_bits(form, 0);
    return has_length(check, &operands[0], "the metadata", registers_for(kept * type_bits(form, 1)),
                      repeat) &&
           has_length(check, &operands[1], "the compressed data", count, repeat) &&
           has_length(check, &operands[2], "the dense data", 2 * count, repeat);
}

/* With .sp::2:4 and .x8, 2 x 8 elements and their indices become 4 x 8 elements. */
bool check_spdecompress(Check *check)
{
    const Form *form = &check->form;
    const Operand *operands = check->instruction->operands;
    Str repeat = repeat_modifier(form), ratio = form_find(form, STR("sp::*"));
    unsigned count = number_after(repeat, "x"), element_bits = type_bits(form, 0);
    unsigned kept = count * number_after(ratio, "sp::");
    unsigned dense_bits =
        count * number_after(str_after(ratio, strlen("sp::")), ":") * element_bits;
    if (dense_bits < REGISTER_BITS || dense_bits > VECTOR_MAX * REGISTER_BITS)
        return fault_in_modifier(check, repeat,
                                 "the result must fill 1 to %d registers, but with "
                                 "'.%.*s' it has %u bits",
                                 VECTOR_MAX, STR_ARG(repeat), dense_bits);
    return has_length(check, &operands[0], "the dense data", registers_for(dense_bits), repeat) &&
           has_length(check, &operands[1], "the metadata", registers_for(kept * type_bits(form, 1)),
                      repeat) &&
           has_length(check, &operands[2], "the compressed data",
                      registers_for(kept * element_bits), repeat);
}

/* [map, ..., {sizes}, {low strides}, high strides, {coordinates}] */
static bool box_fits(Check *check, const Operand *tensor, Str dimension)
{
    const Form *form = &check->form;
    unsigned rank = (unsigned)(dimension.ptr[0] - '0');
    const Operand *coordinates = &tensor->items[tensor->count - 1];
    Str four_rows = form_find(form, STR("tile::*"));
    if (four_rows.len)
        return has_length(check, coordinates, "the coordinates", 5, four_rows);
    if (form_has(form, "override::global_dim") &&
        !has_length(check, coordinates - 1, "the sizes", rank, dimension))
        return false;
    if (form_has(form, "override::global_dim_stride") &&
        !(has_length(check, coordinates - 3, "the sizes", rank, dimension) &&
          has_length(check, coordinates - 2, "the strides", rank - 1, dimension)))
        return false;
    return has_length(check, coordinates, "the coordinates", rank, dimension);
}

static bool tensor_fits(Check *check, Str dimension)
{
    const Instruction *instruction = check->instruction;
    Str wide = form_find(&check->form, STR("im2col::w*"));
    unsigned offsets = wide.len ? 2 : (unsigned)(dimension.ptr[0] - '0') - 2;
    for (size_t i = 0; i < instruction->count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (operand->kind == OPERAND_ADDRESS && operand->count > 1 &&
            !box_fits(check, operand, dimension))
            return false;
        if (length_of(operand) &&
            !has_length(check, operand, "the im2col offsets", offsets, wide.len ? wide : dimension))
            return false;
    }
    return true;
}

/* cp.async [dst], [src], size, src_size{, cache_policy} */
static bool source_size_fits(Check *check)
{
    Operand *operands = check->instruction->operands;
    bool given = check->instruction->count > 3u + form_has(&check->form, "L2::cache_hint");
    if (!given || operands[3].kind != OPERAND_INTEGER)
        return true;
    operands[3].value_matters = true;
    return operands[3].value <= operands[2].value ||
           fault_in_operand(check, &operands[3],
                            "the source size must be from 0 to the %" PRIu64
                            " bytes copied, not %" PRId64,
                            operands[2].value, (int64_t)operands[3].value);
}

bool check_copy(Check *check)
{
    if (form_has(&check->form, "tensor"))
        return tensor_fits(check, form_find(&check->form, STR("1d|2d|3d|4d|5d")));
    if (form_has(&check->form, "arrive"))
        return check_generic_address(check);
    return !form_has(&check->form, "ca|cg") || source_size_fits(check);
}

bool check_texture(Check *check)
{
    const Operand *address = &check->instruction->operands[1];
    bool has_sampler = address->count > 2;
    if (has_sampler || !check->context->texmode_independent)
        return true;
    fault_in_operand(check, address, "with texmode_independent, a texture needs a sampler");
    check->verdict.help = "write [texture, sampler, coordinates]";
    return false;
}

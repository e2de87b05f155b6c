#include "isa/hooks.h"

enum { VECTOR_BITS_MAX = 128, WIDE_VECTOR_BITS = 256 };
/* Before this version, a kernel declares its own parameters in its body. */
enum { KERNEL_PARAMS_IN_HEADER = 14 };

/* The variable that an operand names, in brackets or not; or NULL. */
static const Operand *variable_in(const Operand *operand)
{
    if (operand->kind == OPERAND_ADDRESS || operand->kind == OPERAND_ELEMENT)
        operand = operand->items;
    return operand->kind == OPERAND_VARIABLE ? operand : NULL;
}

bool check_move(Check *check)
{
    const Operand *source = &check->instruction->operands[1], *variable = variable_in(source);
    if (variable && decl_is_call_param(variable->decl) &&
        check->context->version >= KERNEL_PARAMS_IN_HEADER)
        return fault_in_operand(check, variable, "'%.*s' is a call's parameter, and has no address",
                                STR_ARG(variable->name));
    if (source->kind == OPERAND_VECTOR && check->instruction->operands->kind == OPERAND_VECTOR &&
        source->count != check->instruction->operands->count)
        return fault_in_operand(check, source, "mov cannot both pack and unpack");
    return true;
}

static unsigned access_bits(const Form *form, ValueType type)
{
    Str vector = form_find(form, STR("v2|v4|v8"));
    return vector.len ? type.bits * (unsigned)(vector.ptr[1] - '0') : type.bits;
}

/* Only global memory has 256-bit accesses, and only they have an L2 eviction priority. */
static bool check_width(Check *check)
{
    const Form *form = &check->form;
    ValueType type;
    value_type_find(nth_type(form, 0), &type);
    Str vector = form_find(form, STR("v2|v4|v8")), space = nth_space(form, 0);
    unsigned bits = access_bits(form, type);
    if (bits > WIDE_VECTOR_BITS || (type.bits == VECTOR_BITS_MAX && vector.len))
        return fault_in_modifier(check, vector, "a '.%.*s' of %u-bit elements is too large",
                                 STR_ARG(vector), type.bits);
    if (bits > VECTOR_BITS_MAX && space.len && !str_is(space, "global"))
        return fault_in_modifier(check, space, "only .global memory has vectors of 256 bits");
    if (bits <= VECTOR_BITS_MAX && form_has(form, "L2::evict*"))
        return fault_in_modifier(check, form_find(form, STR("L2::evict*")),
                                 "an L2 eviction priority needs a vector of 256 bits");
    return true;
}

static bool check_parameter(Check *check, const Operand *address, bool store)
{
    const Operand *variable = variable_in(address);
    if (!variable && store && form_has(&check->form, "param::func"))
        return fault_in_operand(check, address, "st.param::func needs a parameter's name");
    if (!variable || variable->decl->space != KW_PARAM)
        return true;
    const VarDecl *decl = variable->decl;
    const char *why = NULL;
    if (store && (decl->role == KERNEL_PARAM || decl->role == FUNC_PARAM))
        why = "is an input parameter, and cannot be written";
    else if (!store && decl->role == FUNC_RESULT)
        why = "is the function's result, and cannot be read";
    else if (decl->role == KERNEL_PARAM && form_has(&check->form, "param::func"))
        why = "is a kernel's parameter, and not in .param::func";
    else if (decl_is_call_param(decl) && form_has(&check->form, "param::entry"))
        why = "is a call's parameter, and not in .param::entry";
    return !why || fault_in_operand(check, variable, "'%.*s' %s", STR_ARG(variable->name), why);
}

static bool check_unified(Check *check, const Operand *address)
{
    if (address->kind != OPERAND_ADDRESS || address->selector.len == 0)
        return true;
    if (!str_is(address->selector, "unified"))
        return fault_in_operand(check, address, "only '.unified' can follow an address");
    if (form_has(&check->form, "shared*|local|const|param*"))
        return fault_in_operand(check, address, "only a global address can be '.unified'");
    const Operand *variable = variable_in(address);
    if (variable && !variable->decl->unified)
        return fault_in_operand(check, variable, "'%.*s' is not declared .unified",
                                STR_ARG(variable->name));
    return true;
}

bool check_load(Check *check)
{
    const Operand *address = &check->instruction->operands[1];
    return check_width(check) && check_parameter(check, address, false) &&
           check_unified(check, address);
}

static bool check_sinks(Check *check, const Operand *value)
{
    for (size_t i = 0; i < value->count; i++) {
        ValueType type;
        if (value->items[i].kind == OPERAND_SINK &&
            value_type_find(nth_type(&check->form, 0), &type) &&
            access_bits(&check->form, type) != WIDE_VECTOR_BITS)
            return fault_in_operand(check, &value->items[i],
                                    "only a store of 256 bits can skip an element with '_'");
    }
    return true;
}

bool check_store(Check *check)
{
    const Operand *operands = check->instruction->operands;
    return form_has(&check->form, "bulk") ||
           (check_width(check) && check_parameter(check, &operands[0], true) &&
            check_sinks(check, &operands[1]));
}

bool check_prefetch(Check *check)
{
    return !form_has(&check->form, "tensormap") || check_generic_address(check);
}

bool check_alloca(Check *check)
{
    if (check->instruction->count < 3)
        return true;
    Operand *alignment = &check->instruction->operands[2];
    alignment->value_matters = true;
    return (alignment->value & (alignment->value - 1)) == 0 ||
           fault_in_operand(check, alignment, "the alignment must be a power of two");
}

static double float_value(const Operand *literal)
{
    union {
        uint32_t bits;
        float value;
    } single = {(uint32_t)literal->value};
    union {
        uint64_t bits;
        double value;
    } full = {literal->value};
    return literal->kind == OPERAND_SINGLE ? single.value : full.value;
}

bool check_createpolicy(Check *check)
{
    Operand *last = &check->instruction->operands[check->instruction->count - 1];
    if (form_has(&check->form, "fractional") &&
        (last->kind == OPERAND_SINGLE || last->kind == OPERAND_DOUBLE)) {
        last->value_matters = true;
        if (float_value(last) <= 0 || float_value(last) > 1)
            return fault_in_operand(check, last, "the fraction must be above 0 and at most 1");
    }
    if (form_has(&check->form, "range") && last->kind == OPERAND_INTEGER &&
        last[-1].kind == OPERAND_INTEGER) {
        last->value_matters = last[-1].value_matters = true;
        if ((uint32_t)last[-1].value > (uint32_t)last->value)
            return fault_in_operand(check, last - 1, "the primary size exceeds the total size");
    }
    return true;
}

/* .sat is refused where the result holds every value of the source. */
bool check_conversion(Check *check)
{
    if (!form_has(&check->form, "sat !pack"))
        return true;
    Str to = nth_type(&check->form, 0), from = nth_type(&check->form, 1);
    ValueType result, source;
    value_type_find(to, &result);
    value_type_find(from, &source);
    if (result.class != CLASS_INTEGER || source.class != CLASS_INTEGER)
        return true;
    bool holds_all = to.ptr[0] == from.ptr[0] ? result.bits >= source.bits
                                              : to.ptr[0] == 's' && result.bits > source.bits;
    return !holds_all || fault_in_modifier(check, form_find(&check->form, STR("sat")),
                                           "'.sat' does not apply: .%.*s holds every .%.*s",
                                           STR_ARG(to), STR_ARG(from));
}

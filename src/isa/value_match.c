/* Holds one scalar, vector or address against its slot, as laxly as ptxas does. */
#include "isa/operand_match.h"

enum { ADDRESS_BITS_MAX = 64 };

static bool elements_fit(OperandMatcher *m, const Slot *slot, Operand *vector, ValueType type);
static bool may_be_element(const Operand *item, const Slot *slot);

static bool literal_fits(const Operand *literal, ValueType type)
{
    if (literal->kind == OPERAND_INTEGER)
        return type.class == CLASS_BITS || type.class == CLASS_INTEGER ||
               type.class == CLASS_PREDICATE;
    unsigned bits = literal->kind == OPERAND_SINGLE ? 32 : 64;
    return type.class == CLASS_FLOAT || (type.class == CLASS_BITS && type.bits == bits);
}

bool value_fits(OperandMatcher *m, const Slot *slot, Operand *operand)
{
    if (slot->values.len == 0 || operand->kind != OPERAND_INTEGER)
        return true;
    operand->value_matters = true;
    /* ptxas looks at the low 32 bits, except that to it no multiple of 2^32 is too small. */
    int64_t value =
        slot->whole_values ? (int64_t)operand->value : (int32_t)(uint32_t)operand->value;
    if (value == 0 && operand->value != 0)
        return true;
    Range range;
    for (Str rest = slot->values; range_next(&rest, &range);)
        if (value >= range.low && value <= range.high && (value - range.low) % range.step == 0)
            return true;
    return misfit_at(m, MISFIT_VALUE, operand);
}

static bool selects_lane(const Operand *operand)
{
    return operand->decl->lanes > 1 && operand->selector.len == 1 &&
           strchr("xyzwrgba", operand->selector.ptr[0]);
}

static unsigned lanes_of(const Operand *operand)
{
    return selects_lane(operand) ? 1 : operand->decl->lanes;
}

/* Where the type is the instruction's, ptxas reads name+offset as a constant of any size. */
static bool sum_fits(const Operand *sum, const Slot *slot, ValueType type)
{
    ValueType held = value_type_of(sum->decl);
    if (type.class == CLASS_PREDICATE)
        return held.class == CLASS_PREDICATE;
    if (sum->kind == OPERAND_REGISTER && type.class == CLASS_INTEGER && slot_is_fixed(slot))
        return value_type_fits(held, type, slot->wider);
    if (sum->kind == OPERAND_VARIABLE)
        return type.class == CLASS_BITS || type.class == CLASS_INTEGER;
    return held.class == CLASS_BITS || type.class == CLASS_BITS || held.class == type.class ||
           (held.class == CLASS_FLOAT && type.class == CLASS_HALF);
}

static bool in_space(const VarDecl *decl, Str space)
{
    if (keywords[decl->type].opaque)
        return true;
    if (str_is(space, "generic"))
        return decl->space != KW_CONST && decl->space != KW_PARAM;
    return str_is(space, "any") || str_is(space, keyword_name(decl->space) + 1);
}

/* The address of a variable, as mov and cvta take it. */
static bool symbol_fits(OperandMatcher *m, const VarDecl *decl, const Operand *operand,
                        ValueType type)
{
    if (type.class != CLASS_BITS && type.class != CLASS_INTEGER)
        return misfit_at(m, MISFIT_KIND, operand);
    Str space = nth_space(&m->check->form, 0);
    return !space.len || in_space(decl, str_cut(&space, ':')) ||
           misfit_at(m, MISFIT_SPACE, operand);
}

/* %tid and its kin were 16 bits wide before PTX 2.0, and %gridid 16 and then 32. */
static bool special_fits(const Operand *special, ValueType type, bool wider)
{
    bool was_narrower = special->decl->lanes > 1 || str_is(special->name, "%gridid");
    return lanes_of(special) == 1 &&
           value_type_fits(value_type_of(special->decl), type, wider || was_narrower);
}

static bool is_decorated(const Operand *operand, const Slot *slot, ValueType type)
{
    bool invertible = type.class == CLASS_PREDICATE && slot->kind != SLOT_DESTINATION;
    return operand->negated || (operand->inverted && !invertible) ||
           (operand->selector.len > 0 && !selects_lane(operand));
}

/* Where the type is the instruction's, ptxas takes .f16x2 for an integer or even a predicate. */
static bool register_fits(const VarDecl *decl, const Slot *slot, ValueType type)
{
    if (decl->type == KW_F16X2 && !slot_is_fixed(slot)) {
        bool has_room = type.bits == 32 || (slot->wider && type.bits < 32);
        bool integer = type.class == CLASS_INTEGER || type.class == CLASS_PACKED;
        if (type.class == CLASS_PREDICATE || (integer && has_room))
            return true;
    }
    return value_type_fits(value_type_of(decl), type, slot->wider);
}

/* For a .bf16 operand, ptxas 13.0 does not notice a vector. */
static bool passes_vectors(const OperandMatcher *m, ValueType type)
{
    return type.class == CLASS_PACKED && form_has(&m->check->form, "bf16*");
}

bool scalar_fits(OperandMatcher *m, const Slot *slot, Operand *operand, ValueType type)
{
    bool source = slot->kind == SLOT_SOURCE, fits = false;
    if (operand->has_offset && operand->kind <= OPERAND_VARIABLE) {
        if (slot->symbol && operand->kind == OPERAND_VARIABLE)
            return symbol_fits(m, operand->decl, operand, type);
        fits = source && sum_fits(operand, slot, type);
    } else if (operand->kind == OPERAND_REGISTER) {
        if (!slot->decorated && is_decorated(operand, slot, type))
            return misfit_at(m, MISFIT_SELECTOR, operand);
        fits = (lanes_of(operand) == 1 || passes_vectors(m, type)) &&
               register_fits(operand->decl, slot, type);
    } else if (operand->kind == OPERAND_VECTOR && passes_vectors(m, type)) {
        return elements_fit(m, slot, operand, type);
    } else if (operand_is_constant(operand)) {
        if (source && literal_fits(operand, type))
            return value_fits(m, slot, operand);
    } else if (operand->kind == OPERAND_SPECIAL) {
        if (slot->special && is_decorated(operand, slot, type))
            return misfit_at(m, MISFIT_SELECTOR, operand);
        fits = slot->special && special_fits(operand, type, slot->wider);
    } else if (operand->kind == OPERAND_VARIABLE && m->in_braces) {
        fits = may_be_element(operand, slot) && register_fits(operand->decl, slot, type);
    } else if (operand->kind == OPERAND_VARIABLE && slot->symbol) {
        return symbol_fits(m, operand->decl, operand, type);
    } else if (operand->kind == OPERAND_ELEMENT && slot->symbol && operand->items->decl) {
        return symbol_fits(m, operand->items->decl, operand, type);
    } else if (operand->kind == OPERAND_FUNCTION || operand->kind == OPERAND_KERNEL) {
        fits = (source || slot_is_odd(slot)) && (!slot_is_fixed(slot) || type.class == CLASS_BITS);
    }
    return fits || misfit_at(m, MISFIT_KIND, operand);
}

static bool selects_bytes(const Operand *operand)
{
    Str selector = operand->selector;
    return selector.len > 1 && is_digit(selector.ptr[1]) && decl_size(operand->decl) == 4;
}

/* In braces ptxas takes any scalar that has a type: a variable, a special register. */
static bool may_be_element(const Operand *item, const Slot *slot)
{
    if (item->kind == OPERAND_SINK)
        return slot->kind == SLOT_DESTINATION || slot->sinks;
    if (operand_is_constant(item))
        return slot->kind == SLOT_SOURCE || slot->kind == SLOT_CONSTANT;
    return item->decl && slot->kind != SLOT_CONSTANT && !item->has_offset && !item->negated &&
           !item->inverted && !item->decl->array && lanes_of(item) == 1 &&
           (!item->selector.len || selects_lane(item) || selects_bytes(item));
}

/* A literal has no size of its own, and a predicate counts as a 32-bit integer. */
static ValueType element_type(const Operand *item)
{
    if (operand_is_constant(item))
        return (ValueType){item->kind == OPERAND_INTEGER ? CLASS_INTEGER : CLASS_FLOAT, 0};
    ValueType type = value_type_of(item->decl);
    if (item->kind == OPERAND_SPECIAL && type.class != CLASS_PREDICATE)
        type.class = CLASS_BITS;
    return type.class == CLASS_PREDICATE ? (ValueType){CLASS_PREDICATE, 32} : type;
}

static bool are_alike(ValueType a, ValueType b)
{
    return a.class == b.class || a.class == CLASS_BITS || b.class == CLASS_BITS ||
           (a.class == CLASS_HALF && b.class == CLASS_FLOAT && !b.bits) ||
           (b.class == CLASS_HALF && a.class == CLASS_FLOAT && !a.bits);
}

/* Finds the one type that a vector's items have together; its size is 0 if all are literals. */
static bool unify_elements(OperandMatcher *m, const Slot *slot, Operand *vector, ValueType *common)
{
    ValueType previous = {CLASS_BITS, 0};
    bool sized = !operand_is_constant(vector->items);
    *common = previous;
    for (Operand *item = vector->items; item < vector->items + vector->count; item++) {
        if (!may_be_element(item, slot))
            return misfit_at(m, MISFIT_ELEMENT, item);
        if (item->kind == OPERAND_SINK)
            continue;
        ValueType type = element_type(item);
        bool resizes = sized && type.bits && common->bits && type.bits != common->bits;
        if (resizes || !are_alike(previous, type))
            return misfit_at(m, MISFIT_MIXED, item);
        if (!value_fits(m, slot, item))
            return false;
        if (type.bits && !common->bits)
            *common = type;
        else if (type.class != common->class || item->kind == OPERAND_DOUBLE ||
                 item->kind == OPERAND_SINGLE)
            common->class = CLASS_BITS;
        previous = type;
    }
    return true;
}

/* Only in a vector do integer registers pass for floats of their size, and .f16x2 for integers. */
static bool lanes_fit(ValueType held, ValueType type, bool wider)
{
    bool integers = held.class == CLASS_INTEGER || held.class == CLASS_PREDICATE;
    if (held.class == CLASS_HALF && held.bits == 32 && type.class == CLASS_INTEGER)
        held.class = CLASS_INTEGER;
    return (integers && held.bits == type.bits) || value_type_fits(held, type, wider);
}

static bool is_uniform(const Operand *vector)
{
    for (size_t i = 1; i < vector->count; i++)
        if (vector->items[i].kind != vector->items->kind)
            return false;
    return true;
}

/* ptxas takes a vector's size from its first item, so after a literal any size will do. */
static bool elements_fit(OperandMatcher *m, const Slot *slot, Operand *vector, ValueType type)
{
    ValueType common;
    if (vector->count == 0)
        return misfit_at(m, MISFIT_KIND, vector);
    if (!unify_elements(m, slot, vector, &common))
        return false;
    bool fits;
    if (operand_is_constant(vector->items))
        fits = !is_uniform(vector) || literal_fits(vector->items, type) ||
               (vector->items->kind == OPERAND_INTEGER && type.bits == 64);
    else if (common.bits == 0)
        fits = slot->sinks && !is_uniform(vector);
    else
        fits = lanes_fit(common, type, slot->wider);
    return fits || misfit_at(m, MISFIT_KIND, vector);
}

/* A vector register named as a whole, such as %v of .v4 .f32, may stand for braces. */
static bool is_whole_vector(const Operand *operand, const Slot *slot, unsigned length)
{
    bool named =
        operand->kind == OPERAND_REGISTER || (operand->kind == OPERAND_SPECIAL && slot->special);
    if (!named || slot->kind == SLOT_CONSTANT || operand->selector.len)
        return false;
    unsigned lanes = operand->decl->lanes;
    return lanes > 1 && (length == ANY_LENGTH || lanes == length);
}

bool vector_fits(OperandMatcher *m, const Slot *slot, Operand *operand, ValueType type)
{
    unsigned length = slot_length(&m->check->form, slot);
    if (operand->kind == OPERAND_VECTOR) {
        bool right_length = length == ANY_LENGTH || operand->count == (length ? length : 1);
        return right_length ? elements_fit(m, slot, operand, type)
                            : misfit_at(m, MISFIT_KIND, operand);
    }
    if (length == 0)
        return scalar_fits(m, slot, operand, type);
    bool whole = is_whole_vector(operand, slot, length);
    bool wider = slot->wider || operand->kind == OPERAND_SPECIAL;
    return (whole && lanes_fit(value_type_of(operand->decl), type, wider)) ||
           misfit_at(m, MISFIT_KIND, operand);
}

static bool holds_address(const Operand *base)
{
    ValueType type = value_type_of(base->decl);
    return (type.class == CLASS_BITS || type.class == CLASS_INTEGER) &&
           type.bits <= ADDRESS_BITS_MAX && base->decl->lanes == 1 && !base->selector.len;
}

/* `base` is what stands in brackets, or the array of array[index]. */
bool address_fits(OperandMatcher *m, Str space, const Operand *base)
{
    if (base->inverted || base->negated)
        return misfit_at(m, MISFIT_SELECTOR, base);
    if (base->kind == OPERAND_VARIABLE)
        return in_space(base->decl, space) || misfit_at(m, MISFIT_SPACE, base);
    if (base->kind == OPERAND_INTEGER)
        return str_is(space, "local") || str_is(space, "any") ||
               misfit_at(m, MISFIT_ABSOLUTE, base);
    bool in_register = base->kind == OPERAND_REGISTER || base->kind == OPERAND_SPECIAL;
    return (in_register && holds_address(base)) || misfit_at(m, MISFIT_KIND, base);
}

/* Holds operands against the places of a row. Nothing here allocates or words a message. */
#include "isa/signature.h"

typedef struct {
    Check *check;
    Misfit *best;
    size_t index;   /* of the operand being matched */
    unsigned depth; /* the items of it that have been entered or passed */
    Str wanted;     /* the choices being tried */
    bool address;   /* they are the first in brackets */
} Matcher;

enum { ADDRESS_BITS_MAX = 64, PROGRESS_PER_OPERAND = 1024 };

static bool places_fit(Matcher *m, Str places, Operand *holder, size_t next);
static bool choices_fit(Matcher *m, Str choices, Operand *operand);
static bool elements_fit(Matcher *m, const Slot *slot, Operand *vector, ValueType type);

static bool misfit(Matcher *m, MisfitKind kind, const Operand *operand)
{
    unsigned progress = (unsigned)(m->index + 1) * PROGRESS_PER_OPERAND + 2 * m->depth;
    progress = operand ? progress + (kind != MISFIT_KIND) : 1;
    if (progress > m->best->progress)
        *m->best = (Misfit){kind, progress, m->index, operand, m->wanted, m->address};
    return false;
}

static bool is_ordinal(Str type)
{
    return type.len == 0 || is_digit(type.ptr[0]);
}

static unsigned ordinal(Str type)
{
    return type.len ? (unsigned)(type.ptr[0] - '1') : 0;
}

bool slot_type(const Form *form, const Slot *slot, ValueType *type)
{
    if (is_ordinal(slot->type))
        return value_type_find(nth_type(form, ordinal(slot->type)), type);
    if (!str_is(slot->type, "wide"))
        return value_type_find(slot->type, type);
    if (!value_type_find(nth_type(form, 0), type))
        return false;
    type->bits *= 2;
    return true;
}

/* The number in a modifier such as .v4 or .x16; 0 if there is none. */
static unsigned counted_modifier(const Form *form, char letter)
{
    uint64_t number;
    for (unsigned i = 0; i < form->count; i++) {
        Str word = form->words[i];
        if (word.len > 1 && word.ptr[0] == letter && str_to_uint(str_after(word, 1), &number))
            return (unsigned)number;
    }
    return 0;
}

unsigned slot_length(const Form *form, const Slot *slot)
{
    if (slot->length.len == 0)
        return 0;
    if (slot->length.ptr[0] == '?')
        return ANY_LENGTH;
    unsigned length = 0;
    for (size_t i = 0; i < slot->length.len; i++) {
        char c = slot->length.ptr[i];
        if (!is_digit(c))
            return (i ? length : 1) * counted_modifier(form, c);
        length = 10 * length + (unsigned)(c - '0');
    }
    return length;
}

Str slot_space(const Form *form, const Slot *slot)
{
    ValueType type;
    if (!is_ordinal(slot->type))
        return value_type_find(slot->type, &type) || str_ends(slot->type, "ref") ? STR("")
                                                                                 : slot->type;
    Str space = nth_space(form, ordinal(slot->type));
    return space.len ? str_cut(&space, ':') : STR("generic");
}

static bool is_literal(const Operand *operand)
{
    return operand->kind == OPERAND_INTEGER || operand->kind == OPERAND_SINGLE ||
           operand->kind == OPERAND_DOUBLE;
}

static bool literal_fits(const Operand *literal, ValueType type)
{
    if (literal->kind == OPERAND_INTEGER)
        return type.class == CLASS_BITS || type.class == CLASS_INTEGER ||
               type.class == CLASS_PREDICATE;
    unsigned bits = literal->kind == OPERAND_SINGLE ? 32 : 64;
    return type.class == CLASS_FLOAT || (type.class == CLASS_BITS && type.bits == bits);
}

static bool value_fits(Matcher *m, const Slot *slot, Operand *operand)
{
    if (slot->values.len == 0 || operand->kind != OPERAND_INTEGER)
        return true;
    operand->value_matters = true;
    /* ptxas looks at the low 32 bits, except that to it no multiple of 2^32 is too small. */
    int64_t value = (int32_t)(uint32_t)operand->value;
    if (value == 0 && operand->value != 0)
        return true;
    Range range;
    for (Str rest = slot->values; range_next(&rest, &range);)
        if (value >= range.low && value <= range.high && (value - range.low) % range.step == 0)
            return true;
    return misfit(m, MISFIT_VALUE, operand);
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

static bool is_fixed(const Slot *slot)
{
    return !is_ordinal(slot->type) && !str_is(slot->type, "wide");
}

/* Where the type is the instruction's, ptxas reads name+offset as a constant of any size. */
static bool sum_fits(const Operand *sum, const Slot *slot, ValueType type)
{
    ValueType held = value_type_of(sum->decl);
    if (type.class == CLASS_PREDICATE)
        return held.class == CLASS_PREDICATE;
    if (sum->kind == OPERAND_REGISTER && type.class == CLASS_INTEGER && is_fixed(slot))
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
static bool symbol_fits(Matcher *m, const VarDecl *decl, const Operand *operand, ValueType type)
{
    if (type.class != CLASS_BITS && type.class != CLASS_INTEGER)
        return misfit(m, MISFIT_KIND, operand);
    Str space = nth_space(&m->check->form, 0);
    return !space.len || in_space(decl, str_cut(&space, ':')) || misfit(m, MISFIT_SPACE, operand);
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
    if (decl->type == KW_F16X2 && !is_fixed(slot)) {
        bool has_room = type.bits == 32 || (slot->wider && type.bits < 32);
        bool integer = type.class == CLASS_INTEGER || type.class == CLASS_PACKED;
        if (type.class == CLASS_PREDICATE || (integer && has_room))
            return true;
    }
    return value_type_fits(value_type_of(decl), type, slot->wider);
}

/* For a .bf16 operand, ptxas 13.0 does not notice a vector. */
static bool passes_vectors(const Matcher *m, ValueType type)
{
    return type.class == CLASS_PACKED && form_has(&m->check->form, "bf16*");
}

static bool scalar_fits(Matcher *m, const Slot *slot, Operand *operand, ValueType type)
{
    bool source = slot->kind == SLOT_SOURCE, fits = false;
    if (operand->has_offset && operand->decl) {
        if (slot->symbol && operand->kind == OPERAND_VARIABLE)
            return symbol_fits(m, operand->decl, operand, type);
        fits = source && sum_fits(operand, slot, type);
    } else if (operand->kind == OPERAND_REGISTER) {
        if (!slot->decorated && is_decorated(operand, slot, type))
            return misfit(m, MISFIT_SELECTOR, operand);
        fits = (lanes_of(operand) == 1 || passes_vectors(m, type)) &&
               register_fits(operand->decl, slot, type);
    } else if (operand->kind == OPERAND_VECTOR && passes_vectors(m, type)) {
        return elements_fit(m, slot, operand, type);
    } else if (is_literal(operand)) {
        if (source && literal_fits(operand, type))
            return value_fits(m, slot, operand);
    } else if (operand->kind == OPERAND_SPECIAL) {
        if (slot->special && is_decorated(operand, slot, type))
            return misfit(m, MISFIT_SELECTOR, operand);
        fits = slot->special && special_fits(operand, type, slot->wider);
    } else if (operand->kind == OPERAND_VARIABLE && slot->symbol) {
        return symbol_fits(m, operand->decl, operand, type);
    } else if (operand->kind == OPERAND_ELEMENT && slot->symbol && operand->items->decl) {
        return symbol_fits(m, operand->items->decl, operand, type);
    } else if (operand->kind == OPERAND_FUNCTION || operand->kind == OPERAND_KERNEL) {
        fits = source && type.class != CLASS_PACKED && (!is_fixed(slot) || type.class == CLASS_BITS);
    }
    return fits || misfit(m, MISFIT_KIND, operand);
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
        return slot->kind == SLOT_DESTINATION;
    if (is_literal(item))
        return slot->kind == SLOT_SOURCE || slot->kind == SLOT_CONSTANT;
    return item->decl && slot->kind != SLOT_CONSTANT && !item->has_offset && !item->negated &&
           !item->inverted && !item->decl->array && lanes_of(item) == 1 &&
           (!item->selector.len || selects_lane(item) || selects_bytes(item));
}

/* A literal has no size of its own, and a predicate counts as a 32-bit integer. */
static ValueType element_type(const Operand *item)
{
    if (is_literal(item))
        return (ValueType){item->kind == OPERAND_INTEGER ? CLASS_INTEGER : CLASS_FLOAT, 0};
    ValueType type = value_type_of(item->decl);
    if (item->kind == OPERAND_SPECIAL && type.class != CLASS_PREDICATE)
        type.class = CLASS_BITS;
    return type.class == CLASS_PREDICATE ? (ValueType){CLASS_PREDICATE, 32} : type;
}

static bool are_alike(ValueType a, ValueType b)
{
    return (a.bits == b.bits || !a.bits || !b.bits) &&
           (a.class == b.class || a.class == CLASS_BITS || b.class == CLASS_BITS);
}

/* Finds the one type that a vector's items have together; its size is 0 if all are literals. */
static bool unify_elements(Matcher *m, const Slot *slot, Operand *vector, ValueType *common)
{
    ValueType previous = {CLASS_BITS, 0};
    *common = previous;
    for (Operand *item = vector->items; item < vector->items + vector->count; item++) {
        if (!may_be_element(item, slot))
            return misfit(m, MISFIT_ELEMENT, item);
        if (item->kind == OPERAND_SINK)
            continue;
        ValueType type = element_type(item);
        if (!are_alike(previous, type) || (type.bits && common->bits && type.bits != common->bits))
            return misfit(m, MISFIT_MIXED, item);
        if (!value_fits(m, slot, item))
            return false;
        if (type.bits && !common->bits)
            *common = type;
        else if (type.bits && type.class != common->class)
            common->class = CLASS_BITS;
        previous = type;
    }
    return true;
}

static bool elements_fit(Matcher *m, const Slot *slot, Operand *vector, ValueType type)
{
    ValueType common;
    if (vector->count == 0)
        return misfit(m, MISFIT_KIND, vector);
    if (!unify_elements(m, slot, vector, &common))
        return false;
    if (common.bits == 0)
        return (is_literal(vector->items) && literal_fits(vector->items, type)) ||
               misfit(m, MISFIT_KIND, vector);
    /* Integer registers pass for floats of their size, though only in a vector. */
    bool integers = common.class == CLASS_INTEGER || common.class == CLASS_PREDICATE;
    if (common.class == CLASS_HALF && common.bits == 32 && type.class == CLASS_INTEGER)
        common.class = CLASS_INTEGER;
    if (integers && common.bits == type.bits)
        return true;
    return value_type_fits(common, type, slot->wider) || misfit(m, MISFIT_KIND, vector);
}

static bool vector_fits(Matcher *m, const Slot *slot, Operand *operand, ValueType type)
{
    unsigned length = slot_length(&m->check->form, slot);
    if (operand->kind == OPERAND_VECTOR) {
        bool right_length = length == ANY_LENGTH || operand->count == (length ? length : 1);
        return right_length ? elements_fit(m, slot, operand, type)
                            : misfit(m, MISFIT_KIND, operand);
    }
    if (length == 0)
        return scalar_fits(m, slot, operand, type);
    bool whole = operand->kind == OPERAND_REGISTER ||
                 (operand->kind == OPERAND_SPECIAL && slot->special);
    whole = whole && slot->kind != SLOT_CONSTANT && operand->decl->lanes > 1 &&
            !operand->selector.len && (length == ANY_LENGTH || operand->decl->lanes == length);
    bool wider = slot->wider || operand->kind == OPERAND_SPECIAL;
    return (whole && value_type_fits(value_type_of(operand->decl), type, wider)) ||
           misfit(m, MISFIT_KIND, operand);
}

static bool holds_address(const Operand *base)
{
    ValueType type = value_type_of(base->decl);
    return (type.class == CLASS_BITS || type.class == CLASS_INTEGER) &&
           type.bits <= ADDRESS_BITS_MAX && base->decl->lanes == 1 && !base->selector.len;
}

/* `base` is what stands in brackets, or the array of array[index]. */
static bool address_fits(Matcher *m, Str space, const Operand *base)
{
    if (base->inverted || base->negated)
        return misfit(m, MISFIT_SELECTOR, base);
    if (base->kind == OPERAND_VARIABLE)
        return in_space(base->decl, space) || misfit(m, MISFIT_SPACE, base);
    if (base->kind == OPERAND_INTEGER)
        return str_is(space, "local") || str_is(space, "any") || misfit(m, MISFIT_ABSOLUTE, base);
    bool in_register = base->kind == OPERAND_REGISTER || base->kind == OPERAND_SPECIAL;
    return (in_register && holds_address(base)) || misfit(m, MISFIT_KIND, base);
}

/* array[index] stands for [array + index * size]. */
static bool element_address_fits(Matcher *m, const Slot *brackets, const Operand *element)
{
    Str places = brackets->name;
    OperandPlace place;
    Slot base;
    if (!place_next(&places, &place) || places.len > 0 || !slot_next(&place.choices, &base))
        return misfit(m, MISFIT_KIND, element);
    Str space = slot_space(&m->check->form, &base);
    return space.len ? address_fits(m, space, element->items) : misfit(m, MISFIT_KIND, element);
}

static bool compound_fits(Matcher *m, const Slot *slot, Operand *operand)
{
    bool brackets = slot->kind == SLOT_BRACKETS;
    if (brackets && operand->kind == OPERAND_ELEMENT)
        return element_address_fits(m, slot, operand);
    if (operand->kind != (brackets ? OPERAND_ADDRESS : OPERAND_VECTOR))
        return misfit(m, MISFIT_KIND, operand);
    if (operand->selector.len > 0 && !slot->decorated)
        return misfit(m, MISFIT_SELECTOR, operand);
    Matcher inner = *m;
    inner.depth++;
    return places_fit(&inner, slot->name, operand, 0);
}

/* For a slot whose type names a kind of symbol. */
static bool name_fits(Str type, const Operand *operand)
{
    if (str_is(type, "label"))
        return operand->kind == OPERAND_LABEL && !operand->has_offset && !operand->selector.len &&
               !operand->inverted && !operand->negated;
    if (str_is(type, "targets"))
        return operand->kind == OPERAND_BRANCH_TARGETS;
    if (operand->kind == OPERAND_VARIABLE && operand->decl->space == KW_TEX)
        return str_is(type, "texref");
    return operand->kind == OPERAND_VARIABLE && str_is(type, keyword_name(operand->decl->type) + 1);
}

static bool body_fits(Matcher *m, const Slot *slot, Operand *operand)
{
    const Form *form = &m->check->form;
    if (slot->kind == SLOT_BRACKETS || slot->kind == SLOT_BRACES)
        return compound_fits(m, slot, operand);
    if (slot->kind == SLOT_SINK)
        return operand->kind == OPERAND_SINK || misfit(m, MISFIT_KIND, operand);
    Str space = m->address ? slot_space(form, slot) : STR("");
    if (space.len > 0)
        return address_fits(m, space, operand);
    if (slot->kind == SLOT_CONSTANT && !slot->length.len)
        return operand->kind == OPERAND_INTEGER ? value_fits(m, slot, operand)
                                                : misfit(m, MISFIT_KIND, operand);
    ValueType type;
    if (!slot_type(form, slot, &type))
        return str_is(slot->type, "any") || name_fits(slot->type, operand) ||
               misfit(m, MISFIT_KIND, operand);
    return slot->length.len ? vector_fits(m, slot, operand, type)
                            : scalar_fits(m, slot, operand, type);
}

/* ptxas reads a first operand of "x|_" as "x". */
static bool has_idle_partner(const Operand *operand)
{
    return operand->kind == OPERAND_PAIR && operand->items[1].kind == OPERAND_SINK &&
           operand->items[0].kind < OPERAND_INTEGER;
}

static bool slot_fits(Matcher *m, const Slot *slot, Operand *operand)
{
    if (m->index == 0 && has_idle_partner(operand) && (!slot->partner.len || slot->partner_optional))
        return body_fits(m, slot, operand->items);
    if (slot->partner.len == 0 || (slot->partner_optional && operand->kind != OPERAND_PAIR))
        return body_fits(m, slot, operand);
    if (operand->kind != OPERAND_PAIR || operand->count != 2)
        return misfit(m, MISFIT_KIND, operand);
    Matcher half = *m;
    half.depth++;
    if (!body_fits(&half, slot, &operand->items[0]))
        return false;
    half.depth++;
    return choices_fit(&half, slot->partner, &operand->items[1]);
}

static bool choices_fit(Matcher *m, Str choices, Operand *operand)
{
    InstructionVerdict *verdict = &m->check->verdict;
    unsigned traits = verdict->trait_count;
    m->wanted = choices;
    for (Slot slot; slot_next(&choices, &slot); verdict->trait_count = traits) {
        Misfit before = *m->best;
        if (!slot_fits(m, &slot, operand)) {
            if (slot_is_odd(&slot))
                *m->best = before;
            continue;
        }
        if (slot.trait.len > 0)
            add_trait(m->check, slot.trait);
        return true;
    }
    return false;
}

static bool is_required(const Form *form, const OperandPlace *place)
{
    return !place->optional || (place->condition.len > 0 && form_fits(form, place->condition));
}

Arity arity_of(const Form *form, Str places)
{
    Arity arity = {0, 0};
    for (OperandPlace place; place_next(&places, &place);) {
        bool required = is_required(form, &place);
        arity.least += required;
        arity.most += required || !place.condition.len;
    }
    return arity;
}

static bool count_fits(const Form *form, Str places, size_t count)
{
    Arity arity = arity_of(form, places);
    return arity.least <= count && count <= arity.most;
}

/* Matches the items of `holder`, or else the instruction's operands, from `next` on. */
static bool places_fit(Matcher *m, Str places, Operand *holder, size_t next)
{
    const Form *form = &m->check->form;
    Operand *operands = holder ? holder->items : m->check->instruction->operands;
    size_t count = holder ? holder->count : m->check->instruction->count;
    if (!count_fits(form, places, count - next)) {
        m->wanted = places;
        return next == 0 && misfit(m, MISFIT_COUNT, holder);
    }
    for (OperandPlace place; next < count && place_next(&places, &place);) {
        bool required = is_required(form, &place);
        if (!required && place.condition.len > 0)
            continue;
        unsigned traits = m->check->verdict.trait_count;
        Matcher here = *m;
        here.index = holder ? m->index : next;
        here.depth += holder ? (unsigned)next : 0;
        here.address = holder && holder->kind == OPERAND_ADDRESS && next == 0;
        if (required) {
            if (!choices_fit(&here, place.choices, &operands[next++]))
                return false;
            continue;
        }
        if (count_fits(form, places, count - next - 1) &&
            choices_fit(&here, place.choices, &operands[next]) &&
            places_fit(m, places, holder, next + 1))
            return true;
        m->check->verdict.trait_count = traits;
        if (!count_fits(form, places, count - next))
            return false;
    }
    return true;
}

bool operands_fit(Check *check, Str places, Misfit *best)
{
    check->verdict.trait_count = 0;
    return str_is(places, "*") || places_fit(&(Matcher){check, best}, places, NULL, 0);
}

bool operand_fits(Check *check, size_t index, Str choices, Misfit *best)
{
    Matcher m = {check, best, index};
    return choices_fit(&m, choices, &check->instruction->operands[index]);
}

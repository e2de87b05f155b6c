/* Holds operands against the places of a row. Nothing here allocates or words a message. */
#include "isa/operand_match.h"

enum { PROGRESS_PER_OPERAND = 1024 };

static bool places_fit(OperandMatcher *m, Str places, Operand *holder, size_t next);
static bool choices_fit(OperandMatcher *m, Str choices, Operand *operand);

/*
 * A later operand is further than an earlier one, and an item deeper in it further still. At one
 * place, a misfit of the right kind of operand is further. A wrong count of operands is the least.
 */
bool misfit_at(OperandMatcher *m, MisfitKind kind, const Operand *operand)
{
    unsigned progress = (unsigned)(m->index + 1) * PROGRESS_PER_OPERAND + 2 * m->depth;
    progress = operand ? progress + (kind != MISFIT_KIND) : 1;
    if (progress > m->best->progress)
        *m->best = (Misfit){kind, progress, m->index, operand, m->wanted, m->address};
    return false;
}

/* Whether a slot refers to one of the instruction's types, as "a" and "a:2" do. */
static bool is_ordinal(Str type)
{
    return type.len == 0 || is_digit(type.ptr[0]);
}

static unsigned ordinal(Str type)
{
    return type.len ? (unsigned)(type.ptr[0] - '1') : 0;
}

bool slot_is_fixed(const Slot *slot)
{
    return !is_ordinal(slot->type) && !str_is(slot->type, "wide");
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

/* As "u64" and "texref" do, and a state space does not. */
static bool names_type(Str word)
{
    ValueType type;
    return value_type_find(word, &type) || str_ends(word, "ref");
}

Str slot_space(const Form *form, const Slot *slot)
{
    if (!is_ordinal(slot->type))
        return names_type(slot->type) ? STR("") : slot->type;
    Str space = nth_space(form, ordinal(slot->type));
    return space.len ? str_cut(&space, ':') : STR("generic");
}

/* array[index] stands for [array + index * size]. */
static bool element_address_fits(OperandMatcher *m, const Slot *brackets, const Operand *element)
{
    Str places = brackets->name;
    OperandPlace place;
    Slot base;
    if (!place_next(&places, &place) || places.len > 0 || !slot_next(&place.choices, &base))
        return misfit_at(m, MISFIT_KIND, element);
    Str space = slot_space(&m->check->form, &base);
    return space.len ? address_fits(m, space, element->items) : misfit_at(m, MISFIT_KIND, element);
}

static bool compound_fits(OperandMatcher *m, const Slot *slot, Operand *operand)
{
    bool brackets = slot->kind == SLOT_BRACKETS;
    if (brackets && operand->kind == OPERAND_ELEMENT)
        return element_address_fits(m, slot, operand);
    if (operand->kind != (brackets ? OPERAND_ADDRESS : OPERAND_VECTOR))
        return misfit_at(m, MISFIT_KIND, operand);
    if (operand->selector.len > 0 && !slot->decorated)
        return misfit_at(m, MISFIT_SELECTOR, operand);
    OperandMatcher inner = *m;
    inner.depth++;
    return places_fit(&inner, slot->name, operand, 0);
}

/* For a slot whose type names a kind of symbol. */
static bool name_fits(Str type, const Operand *operand)
{
    if (str_is(type, "label"))
        return operand->kind == OPERAND_LABEL && operand_is_plain(operand);
    if (str_is(type, "targets"))
        return operand->kind == OPERAND_BRANCH_TARGETS;
    if (operand->kind == OPERAND_VARIABLE && operand->decl->space == KW_TEX)
        return str_is(type, "texref");
    return operand->kind == OPERAND_VARIABLE && str_is(type, keyword_name(operand->decl->type) + 1);
}

static bool body_fits(OperandMatcher *m, const Slot *slot, Operand *operand)
{
    const Form *form = &m->check->form;
    if (slot->kind == SLOT_BRACKETS || slot->kind == SLOT_BRACES)
        return compound_fits(m, slot, operand);
    if (slot->kind == SLOT_SINK)
        return operand->kind == OPERAND_SINK || misfit_at(m, MISFIT_KIND, operand);
    Str space = m->address ? slot_space(form, slot) : STR("");
    if (space.len > 0)
        return address_fits(m, space, operand);
    if (slot->kind == SLOT_CONSTANT && !slot->length.len)
        return operand->kind == OPERAND_INTEGER ? value_fits(m, slot, operand)
                                                : misfit_at(m, MISFIT_KIND, operand);
    ValueType type;
    if (!slot_type(form, slot, &type))
        return str_is(slot->type, "any") || name_fits(slot->type, operand) ||
               misfit_at(m, MISFIT_KIND, operand);
    return slot->length.len ? vector_fits(m, slot, operand, type)
                            : scalar_fits(m, slot, operand, type);
}

/* ptxas reads a first operand of "x|_" as "x". */
static bool has_idle_partner(const Operand *operand)
{
    return operand->kind == OPERAND_PAIR && operand->items[1].kind == OPERAND_SINK &&
           operand_is_name(&operand->items[0]);
}

/* ptxas does not look whether the second of a pair can be written. */
static bool is_special_predicate(const Operand *operand)
{
    return operand->kind == OPERAND_SPECIAL && operand->decl->type == KW_PRED &&
           operand_is_plain(operand);
}

static bool slot_fits(OperandMatcher *m, const Slot *slot, Operand *operand)
{
    if (m->index == 0 && has_idle_partner(operand) &&
        (!slot->partner.len || slot->partner_optional))
        return body_fits(m, slot, operand->items);
    if (slot->partner.len == 0 || (slot->partner_optional && operand->kind != OPERAND_PAIR))
        return body_fits(m, slot, operand);
    if (operand->kind != OPERAND_PAIR || operand->count != 2)
        return misfit_at(m, MISFIT_KIND, operand);
    OperandMatcher half = *m;
    half.depth++;
    if (!body_fits(&half, slot, &operand->items[0]))
        return false;
    half.depth++;
    return is_special_predicate(&operand->items[1]) ||
           choices_fit(&half, slot->partner, &operand->items[1]);
}

static bool choices_fit(OperandMatcher *m, Str choices, Operand *operand)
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
static bool places_fit(OperandMatcher *m, Str places, Operand *holder, size_t next)
{
    const Form *form = &m->check->form;
    Operand *operands = holder ? holder->items : m->check->instruction->operands;
    size_t count = holder ? holder->count : m->check->instruction->count;
    if (!count_fits(form, places, count - next)) {
        m->wanted = places;
        return next == 0 && misfit_at(m, MISFIT_COUNT, holder);
    }
    for (OperandPlace place; next < count && place_next(&places, &place);) {
        bool required = is_required(form, &place);
        if (!required && place.condition.len > 0)
            continue;
        unsigned traits = m->check->verdict.trait_count;
        OperandMatcher here = *m;
        here.index = holder ? m->index : next;
        here.depth += holder ? (unsigned)next : 0;
        here.address = holder && holder->kind == OPERAND_ADDRESS && next == 0;
        here.in_braces = holder && holder->kind == OPERAND_VECTOR;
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
    return str_is(places, "*") || places_fit(&(OperandMatcher){check, best}, places, NULL, 0);
}

/* Says what an operand should have been, and what it is. */
#include "isa/signature.h"

#include <inttypes.h>

static void put_register_types(Buf *out, ValueType type)
{
    unsigned bits = type.bits;
    if (type.class == CLASS_PREDICATE)
        buf_puts(out, ".pred");
    else if (type.class == CLASS_BITS)
        buf_printf(out, "%u-bit", bits);
    else if (type.class == CLASS_INTEGER)
        buf_printf(out, "%u-bit integer", bits);
    else if (type.class == CLASS_PACKED)
        buf_printf(out, ".b%u", bits);
    else if (type.class == CLASS_HALF && bits == 32)
        buf_puts(out, ".f16x2 or .b32");
    else
        buf_printf(out, ".f%u or .b%u", bits, bits);
}

static void put_values(Buf *out, Str values)
{
    Range range;
    for (bool first = true; range_next(&values, &range); first = false) {
        if (!first)
            buf_puts(out, values.len > 0 ? ", " : " or ");
        if (range.step > 1)
            buf_printf(out, "a multiple of %" PRId64 " ", range.step);
        if (range.low < range.high)
            buf_printf(out, "from %" PRId64 " to ", range.low);
        buf_printf(out, "%" PRId64, range.high);
    }
}

static void put_value_slot(Buf *out, const Slot *slot, unsigned length, ValueType type)
{
    if (length == ANY_LENGTH)
        buf_puts(out, "a vector of ");
    else if (length > 0)
        buf_printf(out, "a vector of %u ", length);
    else
        buf_puts(out, type.bits == 8 && type.class <= CLASS_INTEGER ? "an " : "a ");
    put_register_types(out, type);
    buf_printf(out, " %s%s", slot->kind == SLOT_CONSTANT ? "constant" : "register",
               length > 1 ? "s" : "");
    if (slot->wider && type.class != CLASS_PACKED)
        buf_puts(out, " (or wider)");
    if (slot->kind != SLOT_SOURCE || length > 0)
        return;
    if (type.class == CLASS_FLOAT)
        buf_puts(out, " or a floating-point constant");
    else if (type.class == CLASS_INTEGER || type.class == CLASS_BITS)
        buf_puts(out, " or an integer");
}

static void put_slot(Buf *out, const Form *form, const Slot *slot, bool address)
{
    ValueType type;
    if (slot->kind == SLOT_BRACKETS)
        buf_puts(out, "an address in brackets");
    else if (slot->kind == SLOT_BRACES)
        buf_puts(out, "a vector in braces");
    else if (slot->kind == SLOT_SINK)
        buf_puts(out, "'_'");
    else if (address && slot_space(form, slot).len > 0)
        buf_puts(out, "an address: a variable or an integer register");
    else if (slot->kind == SLOT_CONSTANT && !slot->length.len)
        buf_puts(out, "an integer constant");
    else if (slot_type(form, slot, &type))
        put_value_slot(out, slot, slot_length(form, slot), type);
    else if (str_is(slot->type, "label"))
        buf_puts(out, "a label");
    else if (str_is(slot->type, "targets"))
        buf_puts(out, "a .branchtargets list");
    else
        buf_printf(out, "a .%.*s variable", STR_ARG(slot->type));
    if (slot->partner.len > 0 && !slot->partner_optional)
        buf_puts(out, " with '|' and a predicate");
}

/* The choices, each once; for a value that is out of range, only their values. */
static const char *expected(Check *check, const Misfit *misfit)
{
    Buf out = {.scope = check->scope}, one = {.scope = check->scope};
    Str choices = misfit->wanted;
    for (Slot slot; slot_next(&choices, &slot); one.len = 0) {
        if (slot_is_odd(&slot))
            continue;
        if (misfit->kind == MISFIT_VALUE)
            put_values(&one, slot.values);
        else
            put_slot(&one, &check->form, &slot, misfit->address);
        if (one.len > 0 && !str_find(buf_str(&out), buf_text(&one)))
            buf_printf(&out, "%s%s", out.len ? ", or " : "", buf_text(&one));
    }
    return buf_text(&out);
}

static void put_declared(Buf *out, const Operand *operand)
{
    const VarDecl *decl = operand->decl;
    buf_printf(out, "'%.*s'%s is a ", STR_ARG(operand->name),
               operand->has_offset ? ", which has an offset," : "");
    if (operand->kind == OPERAND_VARIABLE) {
        buf_printf(out, "%s %s", keyword_name(decl->space), decl->array ? "array" : "variable");
        return;
    }
    if (decl->lanes > 1 && !operand->selector.len)
        buf_printf(out, ".v%u ", decl->lanes);
    buf_printf(out, "%s %sregister", keyword_name(decl->type),
               operand->kind == OPERAND_SPECIAL ? "special " : "");
}

static const char *found(Scope *scope, const Operand *operand)
{
    static const char kinds[][28] = {
        [OPERAND_FUNCTION] = "a function",
        [OPERAND_KERNEL] = "a kernel",
        [OPERAND_LABEL] = "a label",
        [OPERAND_BRANCH_TARGETS] = "a .branchtargets list",
        [OPERAND_CALL_TARGETS] = "a .calltargets list",
        [OPERAND_PROTOTYPE] = "a prototype",
        [OPERAND_INTEGER] = "an integer",
        [OPERAND_SINGLE] = "a 32-bit float constant",
        [OPERAND_DOUBLE] = "a 64-bit float constant",
        [OPERAND_SINK] = "'_'",
        [OPERAND_ADDRESS] = "an address in brackets",
        [OPERAND_LIST] = "a list in parentheses",
        [OPERAND_PAIR] = "a pair",
        [OPERAND_ELEMENT] = "an array element",
    };
    Buf out = {.scope = scope};
    if (operand->decl) {
        put_declared(&out, operand);
    } else if (operand->kind == OPERAND_VECTOR) {
        buf_printf(&out, "it is a vector of %zu", operand->count);
        if (operand->count > 0 && operand->items->decl)
            buf_printf(&out, " %s register%s", keyword_name(operand->items->decl->type),
                       plural(operand->count));
    } else if (operand_is_name(operand)) {
        buf_printf(&out, "'%.*s' is %s", STR_ARG(operand->name), kinds[operand->kind]);
    } else {
        buf_printf(&out, "it is %s", kinds[operand->kind]);
    }
    return buf_text(&out);
}

/* The names of the places that apply, as the manual would write them: "d, [a]{, b}". */
static void put_places(Buf *out, const Form *form, Str places)
{
    bool first = true;
    Slot slot;
    for (OperandPlace place; place_next(&places, &place) && slot_next(&place.choices, &slot);) {
        if (place.condition.len > 0 && !form_fits(form, place.condition))
            continue;
        bool optional = place.optional && !place.condition.len;
        buf_printf(out, "%s%s", optional ? "{" : "", first ? "" : ", ");
        if (slot.kind == SLOT_BRACKETS || slot.kind == SLOT_BRACES) {
            buf_char(out, slot.kind == SLOT_BRACKETS ? '[' : '{');
            put_places(out, form, slot.name);
            buf_char(out, slot.kind == SLOT_BRACKETS ? ']' : '}');
        } else {
            buf_add(out, slot.name);
        }
        buf_puts(out, optional ? "}" : "");
        first = false;
    }
}

static void explain_count(Check *check, const Misfit *misfit, const char *subject)
{
    const Instruction *instruction = check->instruction;
    Arity arity = arity_of(&check->form, misfit->wanted);
    Buf text = {.scope = check->scope};
    buf_uint(&text, arity.least);
    if (arity.most > arity.least)
        buf_printf(&text, " %s %zu", arity.most > arity.least + 1 ? "to" : "or", arity.most);
    if (misfit->operand)
        fault_in_operand(check, misfit->operand, "%s must hold %s item%s, but it has %zu", subject,
                         buf_text(&text), plural(arity.most), misfit->operand->count);
    else
        fault_in_operand(
            check, instruction->count > arity.most ? &instruction->operands[arity.most] : NULL,
            "'%.*s' takes %s operand%s, but has %zu", STR_ARG(instruction->mnemonic),
            buf_text(&text), plural(arity.most), instruction->count);
    text.len = 0;
    put_places(&text, &check->form, misfit->wanted);
    if (text.len > 0)
        check->verdict.help = format(check->scope, "expected: %s", buf_text(&text));
}

static void explain_selector(Check *check, const Operand *operand, const char *subject)
{
    if (operand->negated || operand->inverted)
        fault_in_operand(check, operand, "%s cannot have a '%c'", subject,
                         operand->negated ? '-' : '!');
    else
        fault_in_operand(check, operand, "%s cannot have the selector '.%.*s'", subject,
                         STR_ARG(operand->selector));
}

static void explain_space(Check *check, const Misfit *misfit, const char *subject)
{
    const Operand *operand = misfit->operand;
    const Operand *variable = operand->kind == OPERAND_ELEMENT ? operand->items : operand;
    fault_in_operand(check, variable, "%s is in the wrong state space: '%.*s' is in %s", subject,
                     STR_ARG(variable->name), keyword_name(variable->decl->space));
}

static const char *help_for_kind(const Operand *operand, const char *wanted)
{
    if (operand->kind == OPERAND_SPECIAL)
        return "read a special register with mov first";
    if (operand->kind == OPERAND_INTEGER && strstr(wanted, "floating-point constant"))
        return "write it with a decimal point, or as 0f or 0d and its bits in hexadecimal";
    if (operand->kind == OPERAND_VARIABLE && strstr(wanted, "register"))
        return "ld reads a variable's value, and mov takes its address";
    return NULL;
}

void explain_misfit(Check *check, const Misfit *misfit)
{
    Scope *scope = check->scope;
    const Operand *operand = misfit->operand;
    const char *subject = format(scope, "operand %zu of '%.*s'", misfit->index + 1,
                                 STR_ARG(check->instruction->mnemonic));
    switch (misfit->kind) {
    case MISFIT_COUNT:
        explain_count(check, misfit, subject);
        break;
    case MISFIT_KIND: {
        const char *wanted = expected(check, misfit);
        fault_in_operand(check, operand, "%s must be %s, but %s", subject, wanted,
                         found(scope, operand));
        check->verdict.help = help_for_kind(operand, wanted);
        break;
    }
    case MISFIT_VALUE:
        fault_in_operand(check, operand, "%s must be %s, but it is %" PRId64, subject,
                         expected(check, misfit), (int64_t)operand->value);
        break;
    case MISFIT_SELECTOR:
        explain_selector(check, operand, subject);
        break;
    case MISFIT_ELEMENT:
        fault_in_operand(check, operand, "%s cannot have this element: %s", subject,
                         found(scope, operand));
        break;
    case MISFIT_MIXED:
        fault_in_operand(check, operand, "the elements of %s must be of one type, but %s", subject,
                         found(scope, operand));
        break;
    case MISFIT_ABSOLUTE:
        fault_in_operand(check, operand, "%s needs a register or a variable in its address",
                         subject);
        check->verdict.help = "only a .local address may be a plain number";
        break;
    case MISFIT_SPACE:
        explain_space(check, misfit, subject);
        break;
    }
}

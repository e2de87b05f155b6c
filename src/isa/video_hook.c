/* The selectors and signs of the video instructions' operands. */
#include "isa/hooks.h"

/* A vector register's .x is no video selector. */
static Str selector_of(const Operand *operand)
{
    return operand->decl && operand->decl->lanes == 1 ? operand->selector : STR("");
}

static bool digits_are_below(Str digits, unsigned limit)
{
    for (size_t i = 0; i < digits.len; i++)
        if (!is_digit(digits.ptr[i]) || (unsigned)(digits.ptr[i] - '0') >= limit)
            return false;
    return digits.len > 0;
}

static bool descends(Str digits)
{
    for (size_t i = 1; i < digits.len; i++)
        if (digits.ptr[i] >= digits.ptr[i - 1])
            return false;
    return true;
}

/* Returns NULL if `selector` is right, or else the selectors that would be. */
static const char *expected_selectors(Str selector, unsigned lanes, bool result)
{
    char unit = selector.ptr[0];
    Str digits = str_after(selector, 1);
    if (lanes == 1) {
        bool right = (unit == 'b' || unit == 'h') && digits.len == 1 &&
                     digits_are_below(digits, unit == 'b' ? 4 : 2);
        return right ? NULL : ".b0 to .b3, .h0 or .h1";
    }
    bool right = unit == (lanes == 2 ? 'h' : 'b');
    if (result && !(right && digits_are_below(digits, lanes) && descends(digits)))
        return lanes == 2 ? ".h0, .h1 or .h10" : ".b and falling digits from 3 to 0, as in .b310";
    if (!result && !(right && digits.len == lanes && digits_are_below(digits, 2 * lanes)))
        return lanes == 2 ? ".h and two digits up to 3" : ".b and four digits up to 7";
    return NULL;
}

static bool check_selector(Check *check, size_t index, unsigned lanes)
{
    const Operand *operand = &check->instruction->operands[index];
    Str selector = selector_of(operand);
    if (operand->inverted)
        return fault_in_operand(check, operand, "only a predicate can have a '!'");
    if (operand->negated && !str_is(check->form.opcode, "vmad"))
        return fault_in_operand(check, operand, "only vmad can negate an operand");
    if (selector.len == 0)
        return true;
    if (index == 3)
        return fault_in_operand(check, operand, "the last operand cannot have a selector");
    const char *expected = expected_selectors(selector, lanes, index == 0);
    return !expected || fault_in_operand(check, operand, "the selector must be %s, not '.%.*s'",
                                         expected, STR_ARG(selector));
}

/* The fourth operand of a scalar one serves either a second operation or a merge into d. */
static bool check_fourth(Check *check)
{
    const Operand *result = check->instruction->operands;
    bool merges = selector_of(result).len > 0, combines = form_has(&check->form, "add|min|max");
    if (merges && combines)
        return fault_in_operand(check, result, "with a second operation, d cannot have a selector");
    return check->instruction->count == 4 || !(merges || combines) ||
           fault_in_operand(check, NULL, "%s needs a fourth operand",
                            merges ? "a selector on d" : "a second operation");
}

static bool check_signs(Check *check)
{
    const Operand *operands = check->instruction->operands;
    bool a = operands[1].negated, b = operands[2].negated, c = operands[3].negated;
    if ((a || b || c) && form_has(&check->form, "po"))
        return fault_in_modifier(check, form_find(&check->form, STR("po")),
                                 "'.po' conflicts with a negated operand");
    return a == b || !c ||
           fault_in_operand(check, &operands[3], "vmad can negate the product or c, but not both");
}

bool check_video(Check *check)
{
    Str opcode = check->form.opcode;
    if (form_has(&check->form, "lo|ls|hi|hs") && str_is(nth_type(&check->form, 1), "s32"))
        return fault_in_modifier(check, form_find(&check->form, STR("lo|ls|hi|hs")),
                                 "this comparison is only for unsigned types");
    char last = opcode.ptr[opcode.len - 1];
    unsigned lanes = is_digit(last) ? (unsigned)(last - '0') : 1;
    for (size_t i = 0; i < check->instruction->count; i++)
        if (!check_selector(check, i, lanes))
            return false;
    if (str_is(opcode, "vmad"))
        return check_signs(check);
    return lanes > 1 || check_fourth(check);
}

#include "isa/signature.h"

bool fault_in_operand(Check *check, const Operand *operand, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    check->verdict = (InstructionVerdict){FAULT_OPERAND, operand, check->instruction->mnemonic,
                                          vformat(check->scope, format, arguments)};
    va_end(arguments);
    return false;
}

bool fault_in_modifier(Check *check, Str modifier, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    check->verdict = (InstructionVerdict){FAULT_MODIFIERS, NULL, check->instruction->mnemonic,
                                          vformat(check->scope, format, arguments)};
    va_end(arguments);
    if (modifier.len > 0)
        check->verdict.part = modifier;
    return false;
}

void add_trait(Check *check, Str trait)
{
    InstructionVerdict *verdict = &check->verdict;
    if (verdict->trait_count < COUNT(verdict->traits))
        verdict->traits[verdict->trait_count++] = trait;
}

static bool has_conflict(Check *check)
{
    for (const Gate *gate = check->opcode->gates; gate->kind == GATE_NEVER; gate++) {
        if (form_has(&check->form, gate->pattern)) {
            explain_conflict(check, gate);
            return true;
        }
    }
    return false;
}

/* ptxas reads these after any opcode, and never looks at them. */
#define IGNORED_EVERYWHERE                                                                   \
    "acc::f16|acc::f32|b2|b8x16|b6x16_p32|b4x16_p64|finite|"                                 \
    "infinite|number|notanumber|normal|subnormal|box_dim|element_stride|elemtype|fill_mode|" \
    "global_address|global_dim|global_stride|interleave_layout|rank|swizzle_mode|"           \
    "swizzle_atomicity"

/* These opcodes count only the types that have a size. */
#define SIZED_TYPES_ONLY                                                                       \
    "abs|add|atom|cos|cp|cvt|ex2|fma|lg2|max|min|mul|multimem|neg|rcp|red|rsqrt|set|setp|sin|" \
    "sqrt|sub|tanh|wgmma|wmma"

/* ldmatrix does look at its formats, and tensormap.replace is one word to ptxas. */
static bool is_own_word(const Form *form, unsigned index)
{
    if (str_is(form->opcode, "ldmatrix"))
        return word_is_among(form->words[index], STR("b8x16|b6x16_p32|b4x16_p64"));
    return index == 0 && str_is(form->opcode, "tensormap");
}

static bool drop_ignored(const Opcode *opcode, Form *form, unsigned index)
{
    if (instruction_matches(SIZED_TYPES_ONLY, form->opcode) &&
        form_drop(form, index, STR("pred|texref|samplerref|surfref")))
        return true;
    for (const Gate *gate = opcode->gates; gate->kind != GATE_END; gate++)
        if (gate->kind == GATE_IGNORES && form_drop(form, index, str_of(gate->pattern)))
            return true;
    return !is_own_word(form, index) && form_drop(form, index, STR(IGNORED_EVERYWHERE));
}

bool opcode_takes(const Opcode *opcode, const Form *form)
{
    Str row, places;
    for (const char *rows = opcode->rows; row_next(&rows, &row);)
        if (modifiers_fit(form, row, &places))
            return true;
    return false;
}

/* Leaves out one ignored modifier, or else ever more from the end, if a row then fits. */
static bool without_ignored(Check *check)
{
    Form fewer = check->form;
    for (unsigned i = check->form.count; i-- > 0;) {
        Form one_less = check->form;
        if (!drop_ignored(check->opcode, &one_less, i))
            continue;
        drop_ignored(check->opcode, &fewer, i);
        const Form *candidate = opcode_takes(check->opcode, &one_less) ? &one_less : &fewer;
        if (opcode_takes(check->opcode, candidate)) {
            check->form = *candidate;
            return true;
        }
    }
    return false;
}

static bool is_accident(Check *check)
{
    Str row, places;
    for (const char *rows = accident_rows; !check->form.overlong && row_next(&rows, &row);)
        if (str_equal(row_opcode(row), check->form.opcode) &&
            modifiers_fit(&check->form, row, &places) && operands_fit(check, places, &(Misfit){0}))
            return true;
    return false;
}

/* Several rows may fit the modifiers; the first that also fits the operands decides. */
static bool is_well_formed(Check *check)
{
    Misfit misfit = {0};
    bool modifiers_are_right = false;
    Str row, places;
    for (const char *rows = check->opcode->rows; row_next(&rows, &row);) {
        if (check->form.overlong || !modifiers_fit(&check->form, row, &places))
            continue;
        if (!modifiers_are_right && has_conflict(check))
            return false;
        modifiers_are_right = true;
        if (!misfit.progress)
            misfit.wanted = places; /* for the message, if no single operand gets the blame */
        if (operands_fit(check, places, &misfit))
            return !check->opcode->hook || check->opcode->hook(check);
    }
    if (modifiers_are_right)
        explain_misfit(check, &misfit);
    else if (!check->form.overlong && without_ignored(check))
        return is_well_formed(check);
    else
        explain_modifiers(check);
    return false;
}

InstructionVerdict instruction_check(Scope *scope, Instruction *instruction,
                                     const CheckContext *context)
{
    /* Not an initialiser, which would spend time on clearing the form's words. */
    Check check;
    check.scope = scope;
    check.instruction = instruction;
    check.context = context;
    check.verdict = (InstructionVerdict){FAULT_NONE};
    form_split(&check.form, instruction->mnemonic);
    check.opcode = str_starts(check.form.opcode, "%") ? NULL : opcode_find(check.form.opcode);
    if (!check.opcode)
        explain_opcode(&check);
    else if (!is_well_formed(&check))
        check.verdict.tolerated = is_accident(&check);
    return check.verdict;
}

void instruction_form(const Instruction *instruction, const InstructionVerdict *verdict, Buf *out)
{
    buf_add(out, instruction->mnemonic);
    for (unsigned i = 0; i < verdict->trait_count; i++) {
        buf_char(out, ' ');
        buf_add(out, verdict->traits[i]);
    }
}

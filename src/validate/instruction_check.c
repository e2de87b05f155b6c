/* One instruction: the tables' verdict on it as a finding, and what is remembered of it. */
#include "validate/state.h"

#include <inttypes.h>

/* From this version on, no ptxas that reads the module takes 32-bit addresses. */
enum { ONLY_64_BITS = 88 };

static bool is_declared(const Validator *v, const Operand *operand)
{
    return operand->kind != OPERAND_LABEL || names_resolve_text(v->setup.names, operand->name);
}

/* Reports each name in `operands` that has no declaration. Returns whether there is any. */
static bool check_names(Validator *v, const Window *in, const Operand *operands, size_t count,
                        bool called)
{
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        const Operand *operand = &operands[i];
        any |= check_names(v, in, operand->items, operand->count, false);
        if (!is_declared(v, operand)) {
            diagnose_undeclared(v, in, operand, called);
            any = true;
        }
    }
    return any;
}

static InstructionVerdict check_guard(const Validator *v, const Instruction *instruction)
{
    const Operand *guard = instruction->guard;
    if (!guard->decl || guard->decl->type != KW_PRED)
        return (InstructionVerdict){FAULT_OPERAND, guard,
                                    .message = "a guard must be a .pred register",
                                    .help = "make one with setp, as in setp.ne.b32 %p1, %r1, 0;"};
    if (v->context.version < syntaxes[SYNTAX_FUNC_PARAM_SPACE].since ||
        !instruction_matches("ld|st param*", instruction->mnemonic))
        return (InstructionVerdict){0};
    for (const Operand *address = instruction->operands;
         address < instruction->operands + instruction->count; address++) {
        const VarDecl *decl = address->kind == OPERAND_ADDRESS ? address->items[0].decl : NULL;
        if (decl && decl_is_call_param(decl))
            return (InstructionVerdict){
                FAULT_OPERAND, guard,
                .message = "an access to a call's .param variable cannot have a guard",
                .help = "branch around the whole call instead"};
    }
    return (InstructionVerdict){0};
}

static InstructionVerdict judge(Validator *v, Instruction *instruction)
{
    InstructionVerdict verdict = instruction_check(v->scope, instruction, &v->context), other = {0};
    if (!verdict.fault && has_opcode(instruction, "call"))
        other = call_check(v, instruction);
    if ((!verdict.fault || verdict.tolerated) && !other.fault && instruction->guard)
        other = check_guard(v, instruction);
    return other.fault ? other : verdict;
}

static uint64_t offset_of_fault(const Instruction *instruction, const InstructionVerdict *verdict)
{
    Span span = instruction->mnemonic_span;
    if (verdict->operand)
        return verdict->operand->span.from;
    uint64_t within =
        verdict->part.ptr ? (uint64_t)(verdict->part.ptr - instruction->mnemonic.ptr) : 0;
    return span.from + within < span.to ? span.from + within : span.from;
}

static void note_declaration(const Validator *v, Finding *finding, const Operand *operand)
{
    while (operand && operand->kind == OPERAND_ADDRESS)
        operand = operand->items;
    const Declaration *declaration =
        operand && operand->name.len ? names_resolve_text(v->setup.names, operand->name) : NULL;
    if (declaration && declaration->line)
        with_note(finding, "'%.*s' is declared on line %" PRIu64, WORD_ARG(operand->name),
                  declaration->line);
}

static void report_fault(Validator *v, const Window *in, const Instruction *instruction,
                         const InstructionVerdict *verdict)
{
    static const Rule rule_of[] = {[FAULT_OPCODE] = RULE_UNKNOWN_INSTRUCTION,
                                   [FAULT_MODIFIER] = RULE_INVALID_MODIFIER,
                                   [FAULT_MODIFIERS] = RULE_INVALID_MODIFIER,
                                   [FAULT_OPERAND] = RULE_INVALID_OPERAND};
    Rule rule = is_newer_ptx(v) ? RULE_NEWER_PTX : rule_of[verdict->fault];
    if (verdict->tolerated)
        rule = RULE_DUBIOUS_CODE;
    Finding *finding =
        diagnose_at(in, rule, offset_of_fault(instruction, verdict), "%s", verdict->message);
    /* If it is let through, nobody knows what it needs. */
    if (!finding || !finding->error || v->setup.verified)
        uses_note(&v->uses, (Use){USE_UNKNOWN, instruction->mnemonic}, in,
                  instruction->mnemonic_span.from);
    if (verdict->help && !is_newer_ptx(v))
        with_help(finding, "%s", verdict->help);
    if (verdict->tolerated)
        with_note(finding, "some releases of ptxas let this through");
    else
        note_declaration(v, finding, verdict->operand);
    if (v->setup.verified)
        findings_defer(v->setup.findings, finding);
}

/* Returns false if something must be noted again in the next kernel. */
static bool note_names(Validator *v, const Window *in, const Operand *operands, size_t count)
{
    bool settled = true;
    for (size_t i = 0; i < count; i++) {
        const Operand *operand = &operands[i];
        uint64_t at = operand->name_span.from;
        settled &= note_names(v, in, operand->items, operand->count);
        if (operand->kind == OPERAND_SPECIAL)
            settled &= uses_note(&v->uses, (Use){USE_FORM, operand->name}, in, at);
    }
    return settled;
}

static const Operand *find_short_address(const Instruction *instruction)
{
    for (size_t i = 0; i < instruction->count; i++) {
        const Operand *address = &instruction->operands[i], *base = address->items;
        if (address->kind == OPERAND_ADDRESS && base->kind == OPERAND_REGISTER &&
            decl_size(base->decl) == 4 &&
            instruction_matches("ld|ldu|st|atom|red|prefetch|prefetchu !shared* !local !const "
                                "!param* !async|bulk|tensormap",
                                instruction->mnemonic))
            return base;
    }
    return NULL;
}

/* Whatever the header says, ptxas goes by the addresses that the code has. Returns false on a
 * finding. */
static bool check_address_size(Validator *v, const Window *in, const Instruction *instruction)
{
    const Operand *base = v->warned_of_32_bits ? NULL : find_short_address(instruction);
    if (!base)
        return true;
    if (v->declares_64_bits && v->context.version >= ONLY_64_BITS) {
        report_fault(
            v, in, instruction,
            &(InstructionVerdict){FAULT_OPERAND, base,
                                  .message = "a global or generic address needs a 64-bit register",
                                  .help = "keep addresses in .b64 registers"});
        return false;
    }
    v->warned_of_32_bits = diagnose_at(in, RULE_ADDRESS_SIZE_32, base->span.from,
                                       "a 32-bit address, which ptxas refuses from CUDA 12.6 on");
    return false;
}

static InstructionTag tag_of(Validator *v, Str mnemonic, TagInfo info)
{
    if (!info.registers_needed && !info.hazards)
        return NO_TAG;
    bool added;
    Digest key =
        digest_with(digest_of(mnemonic), (uint64_t)info.registers_needed << 32 | info.hazards);
    size_t number = map_enter(&v->tags, key, &added);
    if (added) {
        info.mnemonic = copy_str(v->scope, mnemonic);
        *(TagInfo *)map_at(&v->tags, number) = info;
    }
    return number < TAG_MAX ? (InstructionTag)(number + 1) : NO_TAG;
}

static Answer accept(Validator *v, const Window *in, const Instruction *instruction,
                     const InstructionVerdict *verdict)
{
    v->form.len = 0;
    instruction_form(instruction, verdict, &v->form);
    bool reusable = uses_note(&v->uses, (Use){USE_FORM, buf_str(&v->form)}, in,
                              instruction->mnemonic_span.from);
    reusable &= note_names(v, in, instruction->guard, instruction->guard != NULL);
    reusable &= note_names(v, in, instruction->operands, instruction->count);
    if (has_opcode(instruction, "mov") && instruction->operands[1].kind == OPERAND_KERNEL)
        reusable &=
            uses_note(&v->uses, (Use){USE_FEATURE, .feature = &syntaxes[SYNTAX_KERNEL_ADDRESS]}, in,
                      instruction->operands[1].name_span.from);
    reusable &= check_address_size(v, in, instruction);
    if (has_opcode(instruction, "setmaxnreg") && instruction->count == 1) {
        validate_setmaxnreg(v, in, instruction);
        reusable = false;
    }
    /* What the policy injects is written for the result. */
    TagInfo info = {.registers_needed = verdict->registers_needed,
                    .hazards = in->cause ? 0 : hazards_of(v, instruction)};
    return (Answer){reusable, tag_of(v, instruction->mnemonic, info)};
}

Answer validate_instruction(Validator *v, const Window *in, Instruction *instruction)
{
    InstructionVerdict verdict = judge(v, instruction);
    if (!verdict.fault)
        return accept(v, in, instruction, &verdict);
    /* A name that is not declared is taken for a label, and that is then the whole mistake. */
    bool undeclared = check_names(v, in, instruction->guard, instruction->guard != NULL, false);
    if (!has_opcode(instruction, "bra"))
        undeclared |= check_names(v, in, instruction->operands, instruction->count,
                                  has_opcode(instruction, "call"));
    if (!undeclared || verdict.fault != FAULT_OPERAND)
        report_fault(v, in, instruction, &verdict);
    return (Answer){.reusable = false};
}

void validate_tagged(Validator *v, const Event *event)
{
    const TagInfo *info = map_at(&v->tags, event->tag - 1U);
    if (info->registers_needed)
        note_fact(v, event->in, event->span.from, FACT_NEEDS_REGISTERS, info->registers_needed,
                  info->mnemonic);
    note_hazards(v, event->in, event->span.from, info);
}

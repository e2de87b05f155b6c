#include "isa/verdict.h"

#include "isa/gate.h"

InstructionVerdict instruction_check(Scope *scope, Instruction *instruction,
                                     const CheckContext *context)
{
    (void)context;
    Str rest = instruction->mnemonic, opcode = str_cut(&rest, '.');
    if (opcode_find(opcode))
        return (InstructionVerdict){0};
    return (InstructionVerdict){FAULT_OPCODE, .part = opcode,
                                .message = format(scope, "unknown opcode '%.*s'", STR_ARG(opcode))};
}

void instruction_form(const Instruction *instruction, Buf *out)
{
    buf_add(out, instruction->mnemonic);
}

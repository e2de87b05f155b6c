/* Whether an instruction is well formed, whatever the target. */
#ifndef ISA_VERDICT_H
#define ISA_VERDICT_H

#include "isa/operand.h"

/* What the module's header says, as far as it bears on a verdict. */
typedef struct {
    Version version;
    unsigned address_size;    /* 32 or 64 */
    bool texmode_independent; /* textures and samplers are separate operands */
    unsigned sm;              /* of the target, for `registers_needed`; 0 if it is not known */
} CheckContext;

typedef enum {
    FAULT_NONE,
    FAULT_OPCODE,    /* there is no such opcode */
    FAULT_MODIFIER,  /* the opcode has no such modifier */
    FAULT_MODIFIERS, /* one is missing, two conflict, or the types do not go together */
    FAULT_OPERAND,   /* one operand is wrong, or their number is */
} FaultKind;

typedef struct {
    FaultKind fault;
    const Operand *operand; /* the one at fault, perhaps an item of another; or NULL, and then: */
    Str part;               /* the part of the instruction's mnemonic that is; maybe all of it */
    const char *message;
    const char *help;          /* or NULL */
    unsigned registers_needed; /* the least cap under which ptxas compiles it; 0: any will do */
    Str traits[4];             /* what its gates need to know of the operands, as "@handle" */
    unsigned trait_count;
    bool tolerated; /* there is a fault, but some release of ptxas overlooks it */
} InstructionVerdict;

/*
 * The verdict depends only on the mnemonic, the context, and the operands' kinds, selectors, signs
 * and `decl`s, the names of special registers, and those values for which it sets `value_matters`.
 * Other integers and offsets of up to nine digits are all alike to it. The same holds for
 * instruction_form. Only a fault allocates. The guard and the operands of `call` are not judged.
 */
InstructionVerdict instruction_check(Scope *scope, Instruction *instruction,
                                     const CheckContext *context);
/* Whether ptxas reads all of `mnemonic` as one name, as it does "cp.async.commit_group". */
bool is_compound_opcode(Str mnemonic);
/* Whether any opcode has `word`, such as ".uni", as a modifier. Slow: it reads the whole table. */
bool modifier_exists(Str word);
/* Appends the form, as instruction.h describes it, of an instruction that has been checked. */
void instruction_form(const Instruction *instruction, const InstructionVerdict *verdict, Buf *out);

#endif

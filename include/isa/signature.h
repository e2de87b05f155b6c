/*
 * Holding an instruction against its opcode's rows. verdict.c tries each row: first its modifiers,
 * then its operands, and last the opcode's hook. Only if no row fits do modifier_fault.c and
 * operand_fault.c look for the nearest, and word a message.
 */
#ifndef ISA_SIGNATURE_H
#define ISA_SIGNATURE_H

#include "isa/notation.h"
#include "isa/opcode_table.h"
#include "isa/value_type.h"
#include "isa/verdict.h"

typedef struct Check {
    Scope *scope;
    Instruction *instruction;
    const CheckContext *context;
    const Opcode *opcode;
    Form form;
    InstructionVerdict verdict;
} Check;

/* These record a fault in the verdict, whose `help` may be set afterwards, and return false. */
bool fault_in_operand(Check *check, const Operand *operand, const char *format, ...) PRINTF(3, 4);
bool fault_in_modifier(Check *check, Str modifier, const char *format, ...) PRINTF(3, 4);
/* Gives the instruction's form a trait, such as "@handle", for gates to ask about. */
void add_trait(Check *check, Str trait);

/* The instruction's types, or state spaces, are counted from 0. Past the last they are empty. */
Str nth_type(const Form *form, unsigned n);
Str nth_space(const Form *form, unsigned n);

/* If the modifiers fit `row`, gives the row's operands. */
bool modifiers_fit(const Form *form, Str row, Str *operands);
/* Whether the modifiers fit any of its rows. */
bool opcode_takes(const Opcode *opcode, const Form *form);
/* The index of the word that `group` takes, or form->count. `taken` has a bit for each word. */
unsigned group_take(const Form *form, const Group *group, uint32_t taken);
/* Records that there is no such opcode, and the likeliest one. */
void explain_opcode(Check *check);
/* Records why no row fits the modifiers. */
void explain_modifiers(Check *check);
/* Records why the modifiers are refused by a NEVER gate. */
void explain_conflict(Check *check, const Gate *gate);

typedef enum {
    MISFIT_COUNT,    /* of the operands, or of the items of `operand` */
    MISFIT_KIND,     /* or type, or length */
    MISFIT_VALUE,    /* a constant is out of range */
    MISFIT_SELECTOR, /* or a sign */
    MISFIT_ELEMENT,  /* an item of a vector cannot be one */
    MISFIT_MIXED,    /* an item of a vector is unlike the one before */
    MISFIT_ABSOLUTE, /* an address is only a number */
    MISFIT_SPACE,    /* an address is in another state space */
} MisfitKind;

/* Why operands do not fit a row. Of several, the one that got furthest is the best to report. */
typedef struct {
    MisfitKind kind;
    unsigned progress;      /* 0: there is none yet */
    size_t index;           /* of the operand that is `operand`, or holds it */
    const Operand *operand; /* NULL for the count of all operands */
    Str wanted;             /* the choices that it should fit; for a count, the places */
    bool address;           /* it is the first in brackets */
} Misfit;

/* Keeps in `*best` the better of it and the misfit that is found, if any. */
bool operands_fit(Check *check, Str places, Misfit *best);
void explain_misfit(Check *check, const Misfit *misfit);

/* How many operands a row's places hold, with these modifiers. */
typedef struct {
    size_t least, most;
} Arity;

Arity arity_of(const Form *form, Str places);
/* Returns false if the slot's type is none of a value: "label", a state space. */
bool slot_type(const Form *form, const Slot *slot, ValueType *type);
/* The length of a slot's vector; 0 for a scalar, and ANY_LENGTH for "*?". */
unsigned slot_length(const Form *form, const Slot *slot);
enum { ANY_LENGTH = 1000 };
/* For the first slot in brackets: "shared", "generic", "any"; empty if it is not an address. */
Str slot_space(const Form *form, const Slot *slot);

#endif

/* What operand_match.c, which walks a row's places, shares with value_match.c. */
#ifndef ISA_OPERAND_MATCH_H
#define ISA_OPERAND_MATCH_H

#include "isa/signature.h"

typedef struct {
    Check *check;
    Misfit *best;
    size_t index;   /* of the operand being matched */
    unsigned depth; /* the items of it that have been entered or passed */
    Str wanted;     /* the choices being tried */
    bool address;   /* they are the first in brackets */
    bool in_braces; /* they are an item of a vector */
} OperandMatcher;

/* Notes a misfit, if it is the best so far, and returns false. */
bool misfit_at(OperandMatcher *m, MisfitKind kind, const Operand *operand);
/* Whether the slot names its own type, and not one of the instruction's. */
bool slot_is_fixed(const Slot *slot);

/* Whether a constant is among the slot's values. */
bool value_fits(OperandMatcher *m, const Slot *slot, Operand *operand);
bool scalar_fits(OperandMatcher *m, const Slot *slot, Operand *operand, ValueType type);
bool vector_fits(OperandMatcher *m, const Slot *slot, Operand *operand, ValueType type);
bool address_fits(OperandMatcher *m, Str space, const Operand *base);

#endif

/* Reads the rows of the opcode table. Their notation is described in src/isa/opcodes/all.def. */
#ifndef ISA_NOTATION_H
#define ISA_NOTATION_H

#include "base/str.h"

/* Takes the next row, less its ";", from `*rows`. Returns false at the end. */
bool row_next(const char **rows, Str *row);
Str row_opcode(Str row);

/* One place among a row's modifiers. */
typedef struct {
    Str words; /* "rn|rz|rm|rp" */
    bool optional;
    bool leading; /* it is in parentheses with the opcode */
} Group;

typedef struct {
    const char *at;
    bool leading;
} GroupReader;

GroupReader groups_of(Str row);
/* Returns false at the end, when `reader->at` is where the operands begin. */
bool group_next(GroupReader *reader, Group *group);

/* One place among a row's operands. */
typedef struct {
    Str choices;   /* slots, with "/" between them */
    Str condition; /* the pattern after "if"; empty if there is none */
    bool optional;
} OperandPlace;

/* Takes the next place from the front of `*operands`. Returns false at the end. */
bool place_next(Str *operands, OperandPlace *place);

typedef enum {
    SLOT_SOURCE,
    SLOT_DESTINATION,
    SLOT_REGISTER, /* %a */
    SLOT_CONSTANT, /* #a */
    SLOT_SINK,
    SLOT_BRACKETS,
    SLOT_BRACES,
} SlotKind;

/* One thing that may stand in a place. A Str that the row leaves out is empty. */
typedef struct {
    SlotKind kind;
    Str name; /* for brackets and braces, the places inside */
    Str type, length, values;
    Str trait;   /* with its "@" */
    Str partner; /* the slot after "|" */
    bool partner_optional;
    bool whole_values;                             /* "==": all 64 bits count */
    bool wider, symbol, special, decorated, sinks; /* + & ^ ~ ! */
} Slot;

static inline bool slot_is_odd(const Slot *slot)
{
    return str_is(slot->name, "odd");
}

/* Takes the next slot from the front of `*choices`. Returns false at the end. */
bool slot_next(Str *choices, Slot *slot);

/* One run of a slot's values: `low`, `low` + `step`, and so on up to `high`. */
typedef struct {
    int64_t low, high, step;
} Range;

/* Takes the next run from the front of `*values`. Returns false at the end. */
bool range_next(Str *values, Range *range);

#endif

/* The rows of instructions.def. Only instruction.c and its tests need them. */
#ifndef ISA_GATE_H
#define ISA_GATE_H

#include "isa/form.h"
#include "isa/instruction.h"

typedef enum {
    GATE_NEEDS,      /* exists only on `targets`, and only from `version` */
    GATE_LATER,      /* on `targets`, exists only from `version` */
    GATE_DEPRECATED, /* on `targets`, draws a warning from `version` */
    GATE_REMOVED,    /* on `targets`, is an error from `version` */
} GateKind;

typedef struct {
    const char *pattern; /* for form_has; NULL ends a list of gates */
    const char *shape;   /* for form_has_shape; NULL: any operands */
    const char *targets; /* as instructions.def describes */
    const char *advice;
    Version version;
    GateKind kind;
    bool manual_only; /* taken from the manual; no ptxas has confirmed it */
} Gate;

typedef struct {
    const char *name;      /* "%" stands for all special registers */
    const char *modifiers; /* each between two spaces */
    const Gate *gates;
} Opcode;

/* In strcmp order. */
extern const Opcode opcodes[];
extern const size_t opcode_count;

const Opcode *opcode_find(Str form);
bool gate_matches(const Gate *gate, const Form *form);
/* Adds what `gate` asks on `target` to `*need`. */
void gate_apply(const Gate *gate, const Target *target, Need *need);

#endif

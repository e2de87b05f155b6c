/* The opcode table, whose legend is in src/isa/opcodes/all.def. */
#ifndef ISA_OPCODE_TABLE_H
#define ISA_OPCODE_TABLE_H

#include "isa/form.h"
#include "isa/instruction.h"

typedef enum {
    GATE_END,        /* ends a list of gates */
    GATE_NEVER,      /* is an error everywhere */
    GATE_IGNORES,    /* names modifiers that ptxas passes over */
    GATE_NEEDS,      /* exists only on `targets`, and only from `version` */
    GATE_LATER,      /* on `targets`, exists only from `version` */
    GATE_DEPRECATED, /* on `targets`, draws a warning from `version` */
    GATE_REMOVED,    /* on `targets`, is an error from `version` */
} GateKind;

/* The texts are arrays, because each pointer in a table costs a relocation at start-up. */
typedef struct {
    GateKind kind;
    Version version;
    char pattern[120]; /* for form_has */
    char targets[32];
    const char *advice, *lacks; /* as in Need */
    bool recent;                /* older releases of ptxas do not have it */
} Gate;

struct Check;

typedef struct {
    char name[24];    /* "%" stands for all special registers */
    const char *rows; /* its signatures, each ended by ";" */
    const Gate *gates;
    /* Judges what the rows cannot say, once one of them fits; or NULL. See signature.h. */
    bool (*hook)(struct Check *);
} Opcode;

extern const Opcode opcodes[];
extern const size_t opcode_count;
/* Rows of any opcode that only an oversight in ptxas allows; see accidents.def. */
extern const char accident_rows[];

const Opcode *opcode_find(Str name);
/* Adds what `gate` asks on `target` to `*need`. */
void gate_apply(const Gate *gate, const Target *target, Need *need);

#endif

/* An instruction with its operands, as the parser reads it and the signatures judge it. */
#ifndef ISA_OPERAND_H
#define ISA_OPERAND_H

#include "isa/var_decl.h"

typedef enum {
    /* These have a `name`, and the first three a `decl`. */
    OPERAND_REGISTER, /* %r1, %v.x */
    OPERAND_SPECIAL,  /* %tid.x */
    OPERAND_VARIABLE, /* in any space but .reg: a parameter, an array, a texture */
    OPERAND_FUNCTION,
    OPERAND_KERNEL,
    OPERAND_LABEL, /* also any name that is not declared yet, since only a label can come later */
    OPERAND_BRANCH_TARGETS,
    OPERAND_CALL_TARGETS,
    OPERAND_PROTOTYPE,
    /* Constant expressions are folded into one of these. */
    OPERAND_INTEGER,
    OPERAND_SINGLE, /* 0f3F800000 */
    OPERAND_DOUBLE, /* 0d3FF0000000000000, 1.5 */
    OPERAND_SINK,   /* _ */
    /* These have `items`. */
    OPERAND_VECTOR,  /* {a, b} */
    OPERAND_ADDRESS, /* [a], [a+4], [64], [texture, {x, y}] */
    OPERAND_LIST,    /* (a, b) in a call */
    OPERAND_PAIR,    /* d|p, {a, b}|p */
    OPERAND_ELEMENT, /* array[i]: the array, and then the index */
} OperandKind;

typedef struct Operand {
    OperandKind kind;
    Span span, name_span, selector_span; /* the last two are zero if there is none */
    Str name;
    Str selector; /* what follows a name or a "]", less its dot: "x", "b0", "h10", "unified" */
    const VarDecl *decl;
    uint64_t value;     /* of an integer; the bits of a float; or the offset in name+offset */
    bool has_offset;    /* name+offset */
    bool inverted;      /* !name */
    bool negated;       /* -name */
    bool value_matters; /* set by whatever judges it, if another `value` could change the verdict */
    struct Operand *items;
    size_t count;
} Operand;

static inline bool operand_is_name(const Operand *operand)
{
    return operand->kind < OPERAND_INTEGER;
}

static inline bool operand_is_constant(const Operand *operand)
{
    return operand->kind == OPERAND_INTEGER || operand->kind == OPERAND_SINGLE ||
           operand->kind == OPERAND_DOUBLE;
}

/* It has no selector, offset or sign. */
static inline bool operand_is_plain(const Operand *operand)
{
    return !operand->selector.len && !operand->has_offset && !operand->inverted &&
           !operand->negated;
}

typedef struct {
    Span span;          /* from the guard, or else the mnemonic, to the ";" */
    Span mnemonic_span; /* up to the first blank, if there are any between the modifiers */
    Str mnemonic;       /* the opcode and its modifiers: "ld.global.f32" */
    Operand *guard;     /* NULL if there is none */
    Operand *operands;
    size_t count;
} Instruction;

static inline bool has_opcode(const Instruction *instruction, const char *opcode)
{
    Str mnemonic = instruction->mnemonic;
    size_t len = strlen(opcode);
    return str_starts(mnemonic, opcode) && (mnemonic.len == len || mnemonic.ptr[len] == '.');
}

#endif

/* Matching instruction forms against the patterns that instruction.h describes. */
#ifndef ISA_FORM_H
#define ISA_FORM_H

#include "base/str.h"

/* A form, taken apart once so that many patterns can be tried on it. */
typedef struct {
    Str opcode;    /* "ld", or "%tid" */
    Str modifiers; /* "global.f32"; a special register is its own only modifier */
    Str shape;     /* one character per operand; empty if the caller gave none */
    uint64_t seen; /* a bit for how each modifier begins: rules out most words without a search */
} Form;

Form form_split(Str text);
/* Whether the modifiers fit `pattern`, which here has no opcode word. "" fits every form. */
bool form_has(const Form *form, const char *pattern);
/*
 * Whether the operands fit one of `shapes`, which spaces separate. In them "?" is any operand, "s"
 * any but an address or a vector, and a final "*" any further ones.
 */
bool form_has_shape(const Form *form, const char *shapes);

#endif

/* Matching instruction forms against the patterns that instruction.h describes. */
#ifndef ISA_PATTERN_H
#define ISA_PATTERN_H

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
/* Whether the shape fits `pattern`, where "?" is any one operand and a final "*" any others. */
bool form_has_shape(const Form *form, const char *pattern);

#endif

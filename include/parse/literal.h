/* Numbers, as PTX writes them. */
#ifndef PARSE_LITERAL_H
#define PARSE_LITERAL_H

#include "isa/operand.h"

typedef struct {
    OperandKind kind; /* OPERAND_INTEGER, OPERAND_SINGLE or OPERAND_DOUBLE */
    uint64_t bits;    /* of the integer, or of the float in its own format */
    bool is_unsigned;
} Constant;

typedef enum { LITERAL_GOOD, LITERAL_MALFORMED, LITERAL_OVERFLOWS } LiteralStatus;

/* `text` is one token, and what follows it in memory cannot continue a number. */
LiteralStatus literal_parse(Str text, Constant *constant);
/* OPERAND_SINGLE for 0f3F800000, OPERAND_DOUBLE for its 0d form, and else OPERAND_INTEGER. */
OperandKind literal_hex_float_kind(Str text);

double constant_as_double(Constant constant);
Constant constant_of_double(double value);

#endif

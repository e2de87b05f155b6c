#include "parse/literal.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

enum { NOT_A_DIGIT = 16 };

static unsigned digit_value(char c)
{
    unsigned letter = (unsigned)(c | 32) - 'a';
    if (is_digit(c))
        return (unsigned)(c - '0');
    return letter < 6 ? 10 + letter : NOT_A_DIGIT;
}

/* Like ptxas, this wraps modulo 2^64, and objects only to a digit after the top bit is set. */
static LiteralStatus read_digits(Str digits, unsigned base, uint64_t *value)
{
    LiteralStatus status = LITERAL_GOOD;
    *value = 0;
    for (size_t i = 0; i < digits.len; i++) {
        unsigned digit = digit_value(digits.ptr[i]);
        if (digit >= base)
            return LITERAL_MALFORMED;
        if (*value > INT64_MAX)
            status = LITERAL_OVERFLOWS;
        *value = *value * base + digit;
    }
    return status;
}

static bool has_prefix(Str text, char letter)
{
    return text.len > 2 && text.ptr[0] == '0' && (text.ptr[1] | 32) == letter;
}

/* Eight bytes at once, with no branch on any of them. */
static bool are_hex_digits(const char *text)
{
    typedef unsigned char Bytes __attribute__((vector_size(8)));
    Bytes c;
    memcpy(&c, text, sizeof c);
    return (uint64_t)(((Bytes)(c - '0') < 10) | ((Bytes)((c | 32) - 'a') < 6)) == UINT64_MAX;
}

OperandKind literal_hex_float_kind(Str text)
{
    if (text.len == 2 + 8 && has_prefix(text, 'f') && are_hex_digits(text.ptr + 2))
        return OPERAND_SINGLE;
    if (text.len == 2 + 16 && has_prefix(text, 'd') && are_hex_digits(text.ptr + 2) &&
        are_hex_digits(text.ptr + 10))
        return OPERAND_DOUBLE;
    return OPERAND_INTEGER;
}

static LiteralStatus read_integer(Str text, Constant *constant)
{
    bool suffixed = text.ptr[text.len - 1] == 'U';
    text.len -= suffixed;
    unsigned base = text.ptr[0] == '0' ? 8 : 10;
    if (has_prefix(text, 'x') || has_prefix(text, 'b')) {
        base = has_prefix(text, 'x') ? 16 : 2;
        text = str_after(text, 2);
    }
    LiteralStatus status = read_digits(text, base, &constant->bits);
    constant->is_unsigned = suffixed || constant->bits > INT64_MAX;
    return status;
}

static LiteralStatus read_decimal_float(Str text, Constant *constant)
{
    if (has_prefix(text, 'x') || strspn(text.ptr, "0123456789") == text.len)
        return LITERAL_MALFORMED; /* strtod would take these, which are bad integers */
    char *end;
    errno = 0;
    double value = strtod(text.ptr, &end);
    if (end != text.ptr + text.len)
        return LITERAL_MALFORMED;
    *constant = constant_of_double(value);
    return errno == ERANGE && (value == 0 || isinf(value)) ? LITERAL_OVERFLOWS : LITERAL_GOOD;
}

LiteralStatus literal_parse(Str text, Constant *constant)
{
    *constant = (Constant){literal_hex_float_kind(text)};
    if (constant->kind != OPERAND_INTEGER)
        return read_digits(str_after(text, 2), 16, &constant->bits);
    LiteralStatus status = read_integer(text, constant);
    return status == LITERAL_MALFORMED ? read_decimal_float(text, constant) : status;
}

double constant_as_double(Constant constant)
{
    double value;
    float single;
    uint32_t low = (uint32_t)constant.bits;
    memcpy(&value, &constant.bits, sizeof value);
    memcpy(&single, &low, sizeof single);
    return constant.kind == OPERAND_SINGLE ? single : value;
}

Constant constant_of_double(double value)
{
    Constant constant = {OPERAND_DOUBLE};
    memcpy(&constant.bits, &value, sizeof value);
    return constant;
}

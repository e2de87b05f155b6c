/* Constant expressions, folded as they are read. They are C's, with integers of 64 bits. */
#include "parse/grammar.h"

enum { NESTING_MAX = 256 };

typedef enum {
    OP_OR_ELSE,
    OP_AND_ALSO,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_AT_MOST,
    OP_AT_LEAST,
    OP_OR,
    OP_XOR,
    OP_AND,
    OP_LESS,
    OP_GREATER,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_COUNT
} Operator;

/* The longer spellings come first. */
static const struct {
    char text[3];
    unsigned char precedence;
    bool takes_floats;
} operators[OP_COUNT] = {
    [OP_OR_ELSE] = {"||", 1},
    [OP_AND_ALSO] = {"&&", 2},
    [OP_SHIFT_LEFT] = {"<<", 8},
    [OP_SHIFT_RIGHT] = {">>", 8},
    [OP_EQUAL] = {"==", 6, true},
    [OP_UNEQUAL] = {"!=", 6, true},
    [OP_AT_MOST] = {"<=", 7, true},
    [OP_AT_LEAST] = {">=", 7, true},
    [OP_OR] = {"|", 3},
    [OP_XOR] = {"^", 4},
    [OP_AND] = {"&", 5},
    [OP_LESS] = {"<", 7, true},
    [OP_GREATER] = {">", 7, true},
    [OP_ADD] = {"+", 9, true},
    [OP_SUBTRACT] = {"-", 9, true},
    [OP_MULTIPLY] = {"*", 10, true},
    [OP_DIVIDE] = {"/", 10, true},
    [OP_REMAINDER] = {"%", 10},
};

static bool parse_expression(Parser *p, Constant *result, unsigned nesting);

static Constant integer(uint64_t bits, bool is_unsigned)
{
    return (Constant){OPERAND_INTEGER, bits, is_unsigned};
}

static bool refuse(Parser *p, uint64_t at, const char *message, const char *help)
{
    with_help(diagnose_at(&p->lex.in, RULE_INVALID_VALUE, at, "%s", message), "%s", help);
    return false;
}

static bool require_integer(Parser *p, uint64_t at, Constant constant)
{
    return constant.kind == OPERAND_INTEGER ||
           refuse(p, at, "expected an integer, found a floating-point number",
                  "write a whole number without a decimal point");
}

bool starts_constant(const Parser *p)
{
    int kind = p->lex.kind;
    if (kind == TOKEN_NAME)
        return is_warp_size(lex_text(&p->lex));
    return kind == TOKEN_NUMBER || (kind < TOKEN_END && strchr("(+-!~", kind));
}

static bool parse_literal(Parser *p, Constant *result)
{
    Lexer *lex = &p->lex;
    *result = integer(WARP_SIZE, false);
    if (lex->kind != TOKEN_NUMBER)
        return is_warp_size(lex_text(lex)) || expected(p, "a number");
    LiteralStatus status = literal_parse(lex_text(lex), result);
    if (status == LITERAL_OVERFLOWS)
        return refuse(p, lex->span.from, "this number does not fit in 64 bits",
                      "write a smaller one");
    if (status == LITERAL_MALFORMED)
        with_help(DIAGNOSE_TOKEN(p, RULE_SYNTAX, "'%.*s' is not a number", WORD_ARG(lex_text(lex))),
                  "write it as 42, 42U, 0x2a or 1.5, or as 0f with 8 hex digits or 0d with 16");
    return status == LITERAL_GOOD;
}

static bool parse_unary(Parser *p, Constant *result, unsigned nesting);

/* cast := "(" (".s64" | ".u64") ")" unary */
static bool parse_cast(Parser *p, Constant *result, unsigned nesting)
{
    Keyword type = p->lex.keyword;
    uint64_t at = p->lex.span.from;
    if (type != KW_S64 && type != KW_U64)
        return expected(p, "a number, or a cast to .s64 or .u64");
    if (!expect(p, ')'))
        return false;
    lex_next(&p->lex);
    if (!parse_unary(p, result, nesting) || !require_integer(p, at, *result))
        return false;
    result->is_unsigned = type == KW_U64;
    return true;
}

static bool apply_unary(Parser *p, uint64_t at, int sign, Constant *value)
{
    if (sign == '+')
        return true;
    if (sign == '-' && value->kind != OPERAND_INTEGER) {
        *value = constant_of_double(-constant_as_double(*value));
        return true;
    }
    if (!require_integer(p, at, *value))
        return false;
    if (sign == '-')
        value->bits = -value->bits;
    else
        *value = sign == '!' ? integer(!value->bits, false) : integer(~value->bits, true);
    return true;
}

/* unary := literal | "(" expression ")" | cast | ("+" | "-" | "!" | "~") unary */
static bool parse_unary(Parser *p, Constant *result, unsigned nesting)
{
    Lexer *lex = &p->lex;
    int kind = lex->kind;
    uint64_t at = lex->span.from;
    if (nesting++ > NESTING_MAX) {
        DIAGNOSE_TOKEN(p, RULE_LIMIT_EXCEEDED,
                       "this expression is nested deeper than the limit of %d", NESTING_MAX);
        return false;
    }
    if (kind >= TOKEN_END || !starts_constant(p)) {
        if (!parse_literal(p, result))
            return false;
        return result->kind != OPERAND_SINGLE ||
               refuse(p, at, "a 0f number cannot be part of an expression",
                      "write the bits of the result; for a negative number, set the top bit");
    }
    lex_next(lex);
    if (kind != '(')
        return parse_unary(p, result, nesting) && apply_unary(p, at, kind, result);
    if (lex->kind == TOKEN_KEYWORD)
        return parse_cast(p, result, nesting);
    return parse_expression(p, result, nesting) && expect(p, ')');
}

/* The operator that comes next, which is not taken yet; OP_COUNT if there is none. */
static Operator peek_operator(Parser *p)
{
    int c = lex_peek(&p->lex);
    const char *text = window_at(&p->lex.in, window_offset(&p->lex.in));
    if (c == ',' || c == ';' || c == TOKEN_END || (c == '%' && is_word(text[1])))
        return OP_COUNT;
    Operator op = 0;
    while (op < OP_COUNT && strncmp(text, operators[op].text, strlen(operators[op].text)) != 0)
        op++;
    return op;
}

/* `order` is below, at or above zero, as for strcmp. */
static bool comparison_holds(Operator op, int order)
{
    if (order == 0)
        return op == OP_EQUAL || op == OP_AT_MOST || op == OP_AT_LEAST;
    if (order < 0)
        return op == OP_UNEQUAL || op == OP_AT_MOST || op == OP_LESS;
    return op == OP_UNEQUAL || op == OP_AT_LEAST || op == OP_GREATER;
}

static Constant fold_floats(Operator op, double a, double b)
{
    switch (op) {
    case OP_ADD:
        return constant_of_double(a + b);
    case OP_SUBTRACT:
        return constant_of_double(a - b);
    case OP_MULTIPLY:
        return constant_of_double(a * b);
    case OP_DIVIDE:
        return constant_of_double(a / b);
    default:
        return integer(comparison_holds(op, (a > b) - (a < b)), false);
    }
}

static uint64_t signed_quotient(uint64_t a, uint64_t b)
{
    return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

static Constant fold_integers(Operator op, Constant left, Constant right)
{
    uint64_t a = left.bits, b = right.bits;
    bool is_unsigned = left.is_unsigned || right.is_unsigned;
    uint64_t sign = is_unsigned ? 0 : (uint64_t)1 << 63; /* flipping it orders signed numbers */
    switch (op) {
    case OP_OR_ELSE:
        return integer(a || b, false);
    case OP_AND_ALSO:
        return integer(a && b, false);
    case OP_SHIFT_LEFT:
        return integer(a << b % 64, left.is_unsigned);
    case OP_SHIFT_RIGHT:
        return integer(left.is_unsigned ? a >> b % 64 : (uint64_t)((int64_t)a >> b % 64),
                       left.is_unsigned);
    case OP_OR:
        return integer(a | b, true);
    case OP_XOR:
        return integer(a ^ b, true);
    case OP_AND:
        return integer(a & b, true);
    case OP_ADD:
        return integer(a + b, is_unsigned);
    case OP_SUBTRACT:
        return integer(a - b, is_unsigned);
    case OP_MULTIPLY:
        return integer(a * b, is_unsigned);
    case OP_DIVIDE:
        return integer(is_unsigned ? a / b : signed_quotient(a, b), is_unsigned);
    case OP_REMAINDER:
        return integer(a % b, true);
    default:
        return integer(comparison_holds(op, compare_numbers(a ^ sign, b ^ sign)), false);
    }
}

static bool apply_binary(Parser *p, uint64_t at, Operator op, Constant *left, Constant right)
{
    bool floats = left->kind != OPERAND_INTEGER;
    if (!operators[op].takes_floats &&
        !(require_integer(p, at, *left) && require_integer(p, at, right)))
        return false;
    if (floats != (right.kind != OPERAND_INTEGER))
        return refuse(p, at, "this expression mixes an integer with a floating-point number",
                      "give both a decimal point, or neither");
    bool by_zero = floats ? constant_as_double(right) == 0 : right.bits == 0;
    if (by_zero && (op == OP_DIVIDE || op == OP_REMAINDER))
        return refuse(p, at, "division by zero", "correct the divisor");
    *left = floats ? fold_floats(op, constant_as_double(*left), constant_as_double(right))
                   : fold_integers(op, *left, right);
    return true;
}

/* binary := unary {operator unary}, for operators that bind more tightly than `floor` */
static bool parse_binary(Parser *p, Constant *left, unsigned floor, unsigned nesting)
{
    if (!parse_unary(p, left, nesting))
        return false;
    for (Operator op; (op = peek_operator(p)) != OP_COUNT && operators[op].precedence > floor;) {
        uint64_t at = window_offset(&p->lex.in);
        lex_return_to(&p->lex, at + strlen(operators[op].text));
        lex_next(&p->lex);
        Constant right;
        if (!parse_binary(p, &right, operators[op].precedence, nesting) ||
            !apply_binary(p, at, op, left, right))
            return false;
    }
    return true;
}

static bool parse_choice(Parser *p, Constant *result, unsigned nesting)
{
    lex_next(&p->lex);
    uint64_t at = p->lex.span.from;
    return parse_expression(p, result, nesting + 1) && require_integer(p, at, *result);
}

/* expression := SINGLE | binary ["?" expression ":" expression] */
static bool parse_expression(Parser *p, Constant *result, unsigned nesting)
{
    uint64_t at = p->lex.span.from;
    if (literal_hex_float_kind(lex_text(&p->lex)) == OPERAND_SINGLE)
        return parse_literal(p, result);
    if (!parse_binary(p, result, 0, nesting))
        return false;
    if (!lex_accept(&p->lex, '?'))
        return true;
    Constant yes, no;
    if (!require_integer(p, at, *result) || !parse_choice(p, &yes, nesting) || !expect(p, ':') ||
        !parse_choice(p, &no, nesting))
        return false;
    *result = integer(result->bits ? yes.bits : no.bits, yes.is_unsigned || no.is_unsigned);
    return true;
}

bool parse_constant(Parser *p, Constant *constant)
{
    return parse_expression(p, constant, 0);
}

bool expect_integer_constant(Parser *p, uint64_t *value)
{
    Constant constant = {0};
    bool good = parse_choice(p, &constant, 0);
    *value = constant.bits;
    return good;
}

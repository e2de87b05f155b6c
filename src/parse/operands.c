/* Instructions, token by token. Operands are not checked. */
#include "parse/grammar.h"

enum { SHAPE_MAX = 16 };

/* Ordinary registers, such as %r1 and %rd12, are too short to be special ones. */
static void note_name(Parser *p)
{
    Str name = lex_text(&p->lex);
    if (name.ptr[0] != '%' || p->thorough)
        emit_name(p, EVENT_REFERENCE, 0);
    if (name.ptr[0] == '%' && name.len > 3 && (name.ptr[3] >= '_' || name.ptr[2] == 'm') &&
        forms_add(p->forms, form_key_of(name)))
        emit_token(p, EVENT_FORM, 0);
}

/* Follows the braces of vector operands. Returns false once the statement has ended. */
static bool goes_on(Parser *p, size_t *nest)
{
    int kind = p->lex.kind;
    if (kind == TOKEN_NAME)
        note_name(p);
    if (kind == TOKEN_END || (kind == '}' && !*nest))
        return expected(p, "';'");
    if (kind == ';' && *nest)
        DIAGNOSE_TOKEN(p, RULE_SYNTAX, "expected '}', found ';'");
    *nest += (size_t)(kind == '{') - (kind == '}');
    return kind != ';';
}

void skim_operands(Parser *p)
{
    size_t nest = 0;
    do
        skim(p, NULL);
    while (goes_on(p, &nest));
}

typedef struct {
    char shape[SHAPE_MAX]; /* see isa/instruction.h */
    size_t count;
    size_t tokens;
    uint64_t integer; /* the value of the last token; 0 if it is not an integer */
    Span first_name;  /* outside any bracket */
} Operands;

/* Registers have no types here, so a predicate is known by the name that compilers give it. */
static char shape_of(const Lexer *lex)
{
    Str text = lex_text(lex);
    if (lex->kind == '!' || str_is(text, "p") ||
        (str_starts(text, "%p") && (text.len == 2 || is_digit(text.ptr[2]))))
        return 'p';
    return (char)(lex->kind == TOKEN_NAME                             ? 'r'
                  : lex->kind < TOKEN_END && strchr("_[{", lex->kind) ? lex->kind
                                                                      : 'i');
}

static Operands walk_operands(Parser *p)
{
    Lexer *lex = &p->lex;
    Operands operands = {0};
    bool starting = true;
    for (size_t nest = 0, brackets = 0; lex_next(lex), goes_on(p, &nest); operands.tokens++) {
        int kind = lex->kind;
        bool outside = !brackets;
        operands.count += starting;
        if (operands.count <= SHAPE_MAX && (starting || (outside && kind == '|')))
            operands.shape[operands.count - 1] = (char)(starting ? shape_of(lex) : '|');
        if (kind == TOKEN_NAME && outside && !operands.first_name.to)
            operands.first_name = lex->span;
        if (kind == TOKEN_NAME && p->thorough)
            emit_token(p, EVENT_OPERAND, operands.count - 1);
        if (kind != TOKEN_NUMBER || !lex_integer(lex, &operands.integer))
            operands.integer = 0;
        brackets += kind == '(' || kind == '[' || kind == '{';
        brackets -= brackets && (kind == ')' || kind == ']' || kind == '}');
        starting = outside && kind == ',';
    }
    return operands;
}

static bool opcode_is(Str form, const char *name)
{
    return str_starts(form, name) && (form.len == strlen(name) || form.ptr[strlen(name)] == '.');
}

/* Gathers the opcode and its modifiers, which white space may separate, in p->name. */
static Span read_opcode(Parser *p)
{
    Lexer *lex = &p->lex;
    lex_extend_opcode(lex);
    Span first = lex->span;
    p->name.len = 0;
    for (;;) {
        buf_add(&p->name, lex_text(lex));
        if (lex_peek(lex) != '.')
            return first;
        if (lex_next(lex) != TOKEN_KEYWORD) {
            lex_back(lex);
            return first;
        }
        lex_extend_opcode(lex);
    }
}

/* instruction := NAME {MODIFIER} operands ";" */
void parse_instruction(Parser *p)
{
    Window *w = &p->lex.in;
    w->hold = p->lex.span.from;
    Span opcode = read_opcode(p);
    Str form = buf_str(&p->name);
    bool call = opcode_is(form, "call"), setmaxnreg = opcode_is(form, "setmaxnreg");
    bool shaped = instruction_wants_shape(form), whole = form.len == opcode.to - opcode.from;
    if (!call && !setmaxnreg && !shaped && !p->thorough) {
        if (!whole || forms_add(p->forms, form_key_of(window_text(w, opcode))))
            emit(p, &(Event){.kind = EVENT_FORM, .span = opcode, .text = form});
        w->hold = NO_HOLD;
        skim_operands(p);
        return;
    }
    if (p->thorough)
        emit(p, &(Event){.kind = EVENT_OPCODE, .span = opcode, .text = form});
    Operands operands = walk_operands(p);
    if (call && operands.first_name.to)
        emit(p, &(Event){.kind = EVENT_CALL,
                         .span = operands.first_name,
                         .text = window_text(w, operands.first_name)});
    if (setmaxnreg)
        emit(p, &(Event){.kind = EVENT_SETMAXNREG,
                         .span = opcode,
                         .text = form,
                         .number = operands.tokens == 1 ? operands.integer : 0});
    if (shaped && whole && p->lex.kind == ';') {
        Str text = window_text(w, (Span){opcode.to, p->lex.span.from});
        forms_add(p->forms, form_key_with(window_text(w, opcode), text));
    }
    if (shaped) {
        buf_char(&p->name, ' ');
        buf_add(&p->name, (Str){operands.shape, min_size(operands.count, SHAPE_MAX)});
    }
    emit(p, &(Event){.kind = EVENT_FORM, .span = opcode, .text = buf_str(&p->name)});
    w->hold = NO_HOLD;
}

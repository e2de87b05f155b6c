/* Instructions and their operands. Whether these suit the opcode is for the listener to judge. */
#include "isa/verdict.h"
#include "parse/grammar.h"
#include "parse/statement_cache.h"

/* Ends the list whose operands are open from `first` on. Returns where they now are. */
static size_t close_list(Parser *p, size_t first)
{
    size_t start = p->operands.len;
    for (size_t i = first; i < p->open_operands.len; i++)
        PUSH(p->scope, p->operands) = p->open_operands.at[i];
    p->open_operands.len = first;
    return start;
}

/* Until the statement ends, the operands can move, and `value` says where the items are. */
static void close_items(Parser *p, Operand *operand, OperandKind kind, size_t first)
{
    *operand = (Operand){
        kind, {operand->span.from, p->lex.span.to}, .count = p->open_operands.len - first};
    operand->value = close_list(p, first);
}

static void add_operand(Parser *p, const Operand *operand)
{
    PUSH(p->scope, p->open_operands) = *operand;
}

/* Only a plain number, with at most a minus before it, can stand for others of its kind. */
static bool is_plain_number(Str text)
{
    for (size_t i = str_starts(text, "-"); i < text.len; i++)
        if (!is_word(text.ptr[i]) && text.ptr[i] != '.')
            return false;
    return true;
}

static bool parse_number(Parser *p, Operand *operand)
{
    Constant constant;
    if (!parse_constant(p, &constant))
        return false;
    operand->kind = constant.kind;
    operand->value = constant.bits;
    operand->span.to = p->lex.span.to;
    operand->value_matters = !is_plain_number(window_text(&p->lex.in, operand->span));
    return true;
}

static bool parse_offset(Parser *p, Operand *operand)
{
    uint64_t start = p->lex.span.to;
    if (!expect_integer_constant(p, &operand->value))
        return false;
    operand->has_offset = true;
    operand->value_matters =
        !is_plain_number(str_trim(window_text(&p->lex.in, (Span){start, p->lex.span.to})));
    return true;
}

/* ".x" after a name, or ".unified" after an address. */
static void accept_selector(Parser *p, Operand *operand)
{
    Lexer *lex = &p->lex;
    if (lex_peek(lex) != '.')
        return;
    bool touches = window_offset(&lex->in) == lex->span.to;
    /* After a missing ";", the next line's directive is no selector. */
    if (lex_next(lex) != TOKEN_KEYWORD ||
        (!touches && lex->keyword != KW_NONE && lex->keyword != KW_UNIFIED))
        lex_back(lex);
    else
        operand->selector_span = (Span){lex->span.from + 1, lex->span.to};
}

/* named := NAME [SELECTOR | "+" constant] */
static bool parse_named(Parser *p, Operand *operand, bool offset_allowed)
{
    operand->kind = OPERAND_LABEL; /* until it is looked up */
    operand->name_span = p->lex.span;
    accept_selector(p, operand);
    if (offset_allowed && !operand->selector_span.to && lex_accept(&p->lex, '+') &&
        !parse_offset(p, operand))
        return false;
    operand->span.to = p->lex.span.to;
    return true;
}

static bool starts_named(const Parser *p)
{
    return p->lex.kind == TOKEN_NAME && !starts_constant(p);
}

/* Takes the name after a "!" or a "-", unless a constant follows. */
static bool accept_signed_name(Parser *p)
{
    Lexer *lex = &p->lex;
    Span sign = lex->span;
    lex_next(lex);
    if (starts_named(p))
        return true;
    lex_return_to(lex, sign.from);
    lex_next(lex);
    return false;
}

/* leaf := "_" | ["!" | "-"] named | constant */
static bool parse_leaf(Parser *p, Operand *operand, bool offset_allowed)
{
    int kind = p->lex.kind;
    *operand = (Operand){OPERAND_SINK, p->lex.span};
    if (kind == '_')
        return true;
    if ((kind == '!' || kind == '-') && accept_signed_name(p)) {
        operand->inverted = kind == '!';
        operand->negated = kind == '-';
        return parse_named(p, operand, false);
    }
    if (starts_named(p))
        return parse_named(p, operand, offset_allowed);
    return starts_constant(p) ? parse_number(p, operand) : expected(p, "an operand");
}

static bool expect_closer(Parser *p, char closer)
{
    if (lex_accept(&p->lex, closer))
        return true;
    lex_next(&p->lex);
    return expected(p, closer == '}' ? "',' or '}'" : "',' or ')'");
}

/* vector := "{" leaf {"," leaf} "}";  list := "(" [leaf {"," leaf}] ")" */
static bool parse_leaves(Parser *p, Operand *operand, OperandKind kind, char closer)
{
    size_t first = p->open_operands.len;
    operand->span = p->lex.span;
    p->open_braces = kind == OPERAND_VECTOR;
    if (kind == OPERAND_VECTOR || lex_peek(&p->lex) != closer)
        do {
            Operand item;
            lex_next(&p->lex);
            if (!parse_leaf(p, &item, false))
                return false;
            add_operand(p, &item);
        } while (lex_accept(&p->lex, ','));
    if (!expect_closer(p, closer))
        return false;
    p->open_braces = 0;
    close_items(p, operand, kind, first);
    return true;
}

/* location := named | constant */
static bool add_location(Parser *p)
{
    lex_next(&p->lex);
    Operand item = {.span = p->lex.span};
    if (!starts_named(p) && !starts_constant(p))
        return expected(p, "a register, a variable or a number");
    if (!(starts_named(p) ? parse_named(p, &item, true) : parse_number(p, &item)))
        return false;
    add_operand(p, &item);
    return true;
}

/* address := "[" location {"," (vector | location)} "]" [SELECTOR] */
static bool parse_address(Parser *p, Operand *operand)
{
    Lexer *lex = &p->lex;
    size_t first = p->open_operands.len;
    operand->span = lex->span;
    if (!add_location(p))
        return false;
    while (lex_accept(lex, ',')) {
        Operand vector;
        if (!lex_accept(lex, '{')) {
            if (!add_location(p))
                return false;
        } else if (parse_leaves(p, &vector, OPERAND_VECTOR, '}')) {
            add_operand(p, &vector);
        } else {
            return false;
        }
    }
    if (!expect(p, ']'))
        return false;
    close_items(p, operand, OPERAND_ADDRESS, first);
    accept_selector(p, operand);
    operand->span.to = lex->span.to;
    return true;
}

/* element := NAME "[" location "]" */
static bool parse_element(Parser *p, Operand *array)
{
    size_t first = p->open_operands.len;
    add_operand(p, array);
    if (!add_location(p) || !expect(p, ']'))
        return false;
    close_items(p, array, OPERAND_ELEMENT, first);
    return true;
}

/* pair := (leaf | vector) "|" leaf */
static bool parse_pair(Parser *p, Operand *left)
{
    size_t first = p->open_operands.len;
    Operand right;
    lex_next(&p->lex);
    if (!parse_leaf(p, &right, false))
        return false;
    add_operand(p, left);
    add_operand(p, &right);
    close_items(p, left, OPERAND_PAIR, first);
    return true;
}

/* operand := address | list | element | pair | vector | leaf; only a call has lists */
static bool parse_operand(Parser *p, Operand *operand, bool call)
{
    Lexer *lex = &p->lex;
    if (lex->kind == '[')
        return parse_address(p, operand);
    if (lex->kind == '(' && call)
        return parse_leaves(p, operand, OPERAND_LIST, ')');
    if (!(lex->kind == '{' ? parse_leaves(p, operand, OPERAND_VECTOR, '}')
                           : parse_leaf(p, operand, true)))
        return false;
    if (operand->name_span.to == lex->span.to && lex_accept(lex, '['))
        return parse_element(p, operand);
    return !lex_accept(lex, '|') || parse_pair(p, operand);
}

/* operands := [operand {"," operand}] */
static bool parse_operands(Parser *p, bool call)
{
    int next = lex_peek(&p->lex);
    if (next == ';' || next == '}' || next == '@' || next == TOKEN_END)
        return true;
    do {
        Operand operand;
        lex_next(&p->lex);
        if (!parse_operand(p, &operand, call))
            return false;
        add_operand(p, &operand);
    } while (lex_accept(&p->lex, ','));
    return true;
}

/* guard := "@" ["!"] NAME. It becomes the first of p->operands. */
static bool parse_guard(Parser *p)
{
    Lexer *lex = &p->lex;
    bool inverted = lex_accept(lex, '!');
    lex_next(lex);
    if (!starts_named(p))
        return expected(p, "a predicate");
    PUSH(p->scope, p->operands) =
        (Operand){OPERAND_LABEL, lex->span, .name_span = lex->span, .inverted = inverted};
    return lex_next(lex) == TOKEN_NAME || expected(p, "an instruction");
}

/* The start of ".2d" is a number to the lexer. */
static bool accept_modifier(Lexer *lex)
{
    if (lex_peek(lex) != '.')
        return false;
    if (lex_next(lex) == TOKEN_KEYWORD ||
        (lex->kind == TOKEN_NUMBER && is_word(*window_at(&lex->in, lex->span.to))))
        return true;
    lex_back(lex);
    return false;
}

/* To ptxas "mul.lo" is one word. The current token is a modifier that does not touch the last. */
static void check_gap(Parser *p)
{
    Buf *joined = &p->mnemonic;
    size_t len = joined->len;
    buf_add(joined, lex_text(&p->lex));
    if (is_compound_opcode(buf_str(joined)))
        with_help(DIAGNOSE_TOKEN(p, RULE_SYNTAX, "'%.*s' is one word", WORD_ARG(buf_str(joined))),
                  "remove the white space before '%.*s'", WORD_ARG(lex_text(&p->lex)));
    joined->len = len;
}

/* mnemonic := NAME {MODIFIER}. White space may separate them, so they are joined in p->mnemonic. */
static Span parse_mnemonic(Parser *p)
{
    Lexer *lex = &p->lex;
    lex_extend_opcode(lex);
    Span first = lex->span;
    p->mnemonic.len = 0;
    for (;;) {
        buf_add(&p->mnemonic, lex_text(lex));
        if (!accept_modifier(lex))
            return first;
        check_gap(p);
        lex_extend_opcode(lex);
    }
}

static void resolve(Parser *p, Operand *operand, bool call)
{
    operand->name = window_text(&p->lex.in, operand->name_span);
    Name name = name_from(operand->name);
    const Declaration *found = names_resolve(p->names, &name);
    Declaration declaration = found ? *found : (Declaration){0};
    if (found) {
        operand->kind = found->type->kind;
        operand->decl = found->type->decl.space ? &found->type->decl : NULL;
    }
    use_name(p, &name, &declaration, operand->name_span.from, call);
}

/* Now that neither the window nor the operands will move, points at them, and looks up names. */
static void complete_operands(Parser *p, bool call)
{
    EACH (Operand, operand, p->operands) {
        if (operand->kind >= OPERAND_VECTOR) {
            operand->items = p->operands.at + operand->value;
            operand->value = 0;
        }
        if (operand->selector_span.to)
            operand->selector = window_text(&p->lex.in, operand->selector_span);
        if (operand->name_span.to)
            resolve(p, operand, call);
    }
}

static bool calls_indirectly(const Instruction *call)
{
    for (size_t i = 0; i < call->count; i++)
        if (call->operands[i].kind == OPERAND_REGISTER)
            return true;
    return false;
}

static void deliver(Parser *p, Instruction *instruction, bool call)
{
    const Listener *listener = &p->listener;
    Answer answer = {.reusable = true};
    if (listener->instruction)
        answer = listener->instruction(listener->context, &p->lex.in, instruction);
    if (answer.tag)
        emit(p, &(Event){EVENT_TAGGED, .span = instruction->mnemonic_span, .tag = answer.tag});
    if (call && calls_indirectly(instruction))
        symbol_at(p->names, p->function.symbol)->calls_indirectly = true;
    else if (answer.reusable && p->cache && p->lex.kind == ';')
        cache_learn(p, instruction, answer.tag, call);
}

/* To ptxas, an opcode such as cp.async.wait_all is a name, and so can be a label. */
static bool accept_dotted_label(Parser *p, const Instruction *instruction)
{
    if (lex_peek(&p->lex) != ':' || !is_compound_opcode(instruction->mnemonic))
        return false;
    lex_next(&p->lex);
    with_help(DIAGNOSE_TOKEN(p, RULE_DUBIOUS_CODE, "this ':' makes '%.*s' a label",
                             WORD_ARG(instruction->mnemonic)),
              "end an instruction with ';'");
    return true;
}

/* instruction := [guard] mnemonic operands ";" */
void parse_instruction(Parser *p)
{
    Lexer *lex = &p->lex;
    Instruction instruction = {.span = lex->span};
    bool guarded = lex->kind == '@';
    p->operands.len = p->open_operands.len = 0;
    if (guarded && !parse_guard(p)) {
        recover(p);
        return;
    }
    instruction.mnemonic_span = parse_mnemonic(p);
    instruction.mnemonic = buf_str(&p->mnemonic);
    if (!guarded && accept_dotted_label(p, &instruction))
        return;
    bool call = has_opcode(&instruction, "call");
    if (!parse_operands(p, call) || !expect_semicolon(p, "',' or ';'")) {
        recover(p);
        return;
    }
    instruction.span.to = lex->span.to;
    instruction.count = p->open_operands.len;
    size_t first = close_list(p, 0);
    complete_operands(p, call);
    instruction.guard = guarded ? p->operands.at : NULL;
    instruction.operands = instruction.count ? p->operands.at + first : NULL;
    deliver(p, &instruction, call);
}

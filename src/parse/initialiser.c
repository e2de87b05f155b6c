/* The initial values of a variable, against its type and its sizes. They may take megabytes. */
#include "parse/grammar.h"

#include <inttypes.h>

enum { DIMENSIONS_MAX = 64 };

typedef struct {
    Parser *parser;
    SymbolId variable;
    VarDecl decl;
    size_t open_braces;
    uint64_t outer_count; /* of the elements in the outermost braces */
} Initialiser;

#define REFUSE(init, at, ...) \
    diagnose_at(&(init)->parser->lex.in, RULE_INVALID_INITIALISER, at, __VA_ARGS__)

static bool takes_constant(Keyword type, OperandKind kind)
{
    if (type == KW_F16 || type == KW_F16X2)
        return false;
    return kind == OPERAND_INTEGER ? !type_is_float(type) : !type_is_integer(type);
}

static bool check_constant(const Initialiser *init, uint64_t at, Constant constant)
{
    Keyword type = init->decl.type;
    if (takes_constant(type, constant.kind))
        return true;
    bool integer = constant.kind == OPERAND_INTEGER;
    Finding *finding =
        REFUSE(init, at, "%s cannot initialise a %s variable",
               integer ? "an integer" : "a floating-point number", keyword_name(type));
    if (type == KW_F16 || type == KW_F16X2)
        with_help(finding, "declare it with a .b type, and give its bits");
    else
        with_help(finding, "%s",
                  integer ? "write a decimal point, as in 1.0"
                          : "write an integer, or change the type");
    return false;
}

/* How an address is used. */
typedef struct {
    bool masked, generic, has_offset;
} AddressUse;

/* One with a linkage may have been declared before, as .extern. An offset may be another file's. */
static bool is_in_same_list(const Initialiser *init, const Declaration *target)
{
    const Parser *p = init->parser;
    return !in_body(p) && p->item.several && !init->decl.linkage &&
           target->type->kind == OPERAND_VARIABLE && target->line >= p->item.line &&
           target->offset > p->item.after && target->offset < p->lex.span.from;
}

static const char *address_fault(const Initialiser *init, const Declaration *target, AddressUse use)
{
    Keyword type = init->decl.type, space = target->type->decl.space;
    bool function = type_is_function(target->type);
    if (target->symbol == init->variable)
        return "a variable cannot hold its own address";
    if (is_in_same_list(init, target))
        return "a variable of the same list has no address yet; declare it apart, before this";
    if (!function && space != KW_GLOBAL && space != KW_CONST && space != KW_TEX)
        return "only a function, or a .global or .const variable, has an address that is known "
               "here";
    if (function && (use.generic || use.has_offset))
        return "a function's address takes no offset and no generic()";
    if (type != KW_U32 && type != KW_U64 && !(use.masked && type == KW_U8))
        return "an address can initialise only a .u64 or .u32, or with a mask a .u8";
    return NULL;
}

static Syntax syntax_of_address(OperandKind kind)
{
    if (kind == OPERAND_KERNEL)
        return SYNTAX_KERNEL_ADDRESS;
    return kind == OPERAND_FUNCTION ? SYNTAX_INITIAL_FUNCTION : SYNTAX_INITIAL_ADDRESS;
}

static bool use_address(const Initialiser *init, Span span, AddressUse use)
{
    Parser *p = init->parser;
    Name name = name_from(window_text(&p->lex.in, span));
    const Declaration *target = names_resolve(p->names, &name);
    if (!target) {
        use_undeclared(p, init->variable,
                       &(UndeclaredName){name.text, window_place(&p->lex.in, span.from), true});
        return true;
    }
    const char *fault = address_fault(init, target, use);
    if (fault) {
        REFUSE(init, span.from, "%s", fault);
        return false;
    }
    Syntax syntax = syntax_of_address(target->type->kind);
    edge_add(p->names, init->variable, target->symbol, EDGE_TAKES_ADDRESS);
    emit_feature_at(p, &syntaxes[syntax], span.from);
    return true;
}

/* address := (NAME | "generic" "(" NAME ")") ["+" constant] */
static bool parse_address(const Initialiser *init, bool masked)
{
    Parser *p = init->parser;
    Lexer *lex = &p->lex;
    Span name = lex->span;
    AddressUse use = {masked, str_is(lex_text(lex), "generic") && lex_accept(lex, '(')};
    if (use.generic) {
        emit_feature_at(p, &syntaxes[SYNTAX_INITIAL_GENERIC], name.from);
        if (!expect_name(p, "a variable"))
            return false;
        name = lex->span;
        if (!expect(p, ')'))
            return false;
    }
    uint64_t offset;
    use.has_offset = lex_accept(lex, '+');
    return (!use.has_offset || expect_integer_constant(p, &offset)) && use_address(init, name, use);
}

static bool starts_address(const Parser *p)
{
    return p->lex.kind == TOKEN_NAME && !starts_constant(p);
}

static bool is_byte_mask(Constant mask)
{
    uint64_t bits = mask.bits;
    while (bits && !(bits & 0xff))
        bits >>= 8;
    return mask.kind == OPERAND_INTEGER && bits == 0xff;
}

/* masked := INT "(" (address | constant) ")", entered at the "(" */
static bool parse_masked(const Initialiser *init, uint64_t at, Constant mask)
{
    Parser *p = init->parser;
    if (!is_byte_mask(mask)) {
        with_help(REFUSE(init, at, "a mask must choose one byte"),
                  "write 0xff, 0xff00, 0xff0000 and so on");
        return false;
    }
    lex_next(&p->lex);
    bool of_address = starts_address(p);
    emit_feature_at(p, &syntaxes[of_address ? SYNTAX_INITIAL_MASK : SYNTAX_INITIAL_MASK_INT], at);
    Constant value;
    bool good = of_address ? parse_address(init, true)
                           : parse_constant(p, &value) && check_constant(init, at, mask);
    return good && expect(p, ')');
}

/* scalar := address | masked | constant */
static bool parse_scalar(const Initialiser *init)
{
    Parser *p = init->parser;
    uint64_t at = p->lex.span.from;
    if (starts_address(p))
        return parse_address(init, false);
    if (!starts_constant(p))
        return expected(p, init->open_braces ? "a number or '}'" : "a value");
    Constant constant;
    if (!parse_constant(p, &constant))
        return false;
    return lex_accept(&p->lex, '(') ? parse_masked(init, at, constant)
                                    : check_constant(init, at, constant);
}

/* Takes a short decimal and its comma, if they are next and surely in the window. */
static bool accept_listed_decimal(Lexer *lex)
{
    const Window *w = &lex->in;
    uint64_t value;
    if (!lex_skip_space(lex) || !lex_accept_decimal(lex, &value))
        return false;
    bool listed = w->text[w->pos] == ',' && w->pos < w->limit;
    if (listed)
        lex_take(lex, ',', 1);
    else
        lex_back(lex);
    return listed;
}

/* Passes over up to `room` plain integers, each with its comma, and returns how many. */
static uint64_t skip_integers(const Initialiser *init, uint64_t room)
{
    Window *w = &init->parser->lex.in;
    uint64_t count = 0;
    if (init->parser->uncached || w->pos >= w->limit ||
        !takes_constant(init->decl.type, OPERAND_INTEGER))
        return 0;
    /* Each takes two bytes or more. */
    size_t len = min_size(w->limit - w->pos, 2 * min_size(room, UINT32_MAX));
    w->pos += w->scan->skip_decimals(w->text + w->pos, len, false, &count);
    /* The scanner takes only whole blocks. */
    for (size_t i = 0;
         i < SCAN_BLOCK / 2 && count < room && accept_listed_decimal(&init->parser->lex); i++)
        count++;
    return count;
}

/* The levels of braces are the array's dimensions, and then its vector. */
static size_t level_count(const Initialiser *init)
{
    return init->parser->dimensions.len + (init->decl.lanes > 1);
}

static bool parse_value(Initialiser *init, size_t level);

/* list := "{" [value {"," value}] "}" */
static bool parse_list(Initialiser *init, size_t level)
{
    Parser *p = init->parser;
    bool vector = level == p->dimensions.len;
    uint64_t size = vector ? init->decl.lanes : p->dimensions.at[level];
    uint64_t room = size ? size : UINT64_MAX, count = 0;
    init->open_braces++;
    for (bool more = lex_peek(&p->lex) != '}'; more; more = lex_accept(&p->lex, ',')) {
        if (level + 1 == level_count(init))
            count += skip_integers(init, room - count);
        lex_begin(&p->lex);
        if (count++ == room && p->lex.kind != '}') {
            with_help(REFUSE(init, p->lex.span.from,
                             "more than the %" PRIu64 " element%s that the %s has", size,
                             plural(size), vector ? "vector" : "array"),
                      "remove those that are too many, or declare more");
            lex_back(&p->lex);
            return false;
        }
        if (!parse_value(init, level + 1))
            return false;
    }
    if (!lex_accept(&p->lex, '}')) {
        lex_next(&p->lex);
        return expected(p, "',' or '}'");
    }
    init->open_braces--;
    init->outer_count = count;
    if (vector ? count == size : count || size)
        return true;
    REFUSE(init, p->lex.span.from, "%s",
           vector ? "a vector needs a value for each element"
                  : "an array without a size needs at least one element");
    return false;
}

/* value := list | scalar */
static bool parse_value(Initialiser *init, size_t level)
{
    Parser *p = init->parser;
    bool braces = level < level_count(init);
    if (braces && p->lex.kind == '{')
        return parse_list(init, level);
    if (!braces && p->lex.kind != '{')
        return parse_scalar(init);
    if (braces && !starts_constant(p) && !starts_address(p))
        return expected(p, "'{'");
    with_help(
        REFUSE(init, p->lex.span.from, "expected %s",
               braces ? "a list in braces, found a single value" : "a single value, found a list"),
        "give one level of braces for each dimension, and one for a vector");
    lex_back(&p->lex);
    return false;
}

static bool is_listed(Str name, Strings list)
{
    EACH (const char *, listed, list)
        if (str_is(name, *listed))
            return true;
    return false;
}

static bool is_opaque_field(Str name)
{
    return is_listed(name, STRINGS("width", "height", "depth", "channel_data_type", "channel_order",
                                   "normalized_coords", "filter_mode", "addr_mode_0", "addr_mode_1",
                                   "addr_mode_2", "array_size", "num_mipmap_levels", "num_samples",
                                   "force_unnormalized_coords", "memory_layout"));
}

static bool is_opaque_mode(Str name)
{
    return is_listed(name, STRINGS("nearest", "linear", "wrap", "mirror", "clamp_ogl",
                                   "clamp_to_edge", "clamp_to_border"));
}

/* fields := "{" [field {"," field}] "}";  field := NAME "=" (NAME | constant) */
static bool parse_fields(Initialiser *init)
{
    Parser *p = init->parser;
    Lexer *lex = &p->lex;
    if (lex->kind != '{')
        return expected(p, "'{'");
    init->open_braces = 1;
    for (bool more = lex_peek(lex) != '}'; more; more = lex_accept(lex, ',')) {
        Constant constant;
        if (lex_begin(lex) != TOKEN_NAME || !(p->newer || is_opaque_field(lex_text(lex))))
            return expected(p, "a field such as filter_mode");
        if (!expect(p, '='))
            return false;
        lex_next(lex);
        if (starts_address(p) && !p->newer && !is_opaque_mode(lex_text(lex)))
            return expected(p, "a number, or a mode such as nearest or wrap");
        if (!starts_address(p) && !parse_constant(p, &constant))
            return false;
    }
    return expect(p, '}');
}

/* An array that left its size open has as many elements as it was given. */
static void complete_array(const Initialiser *init)
{
    Parser *p = init->parser;
    VarDecl decl = init->decl;
    decl.count = init->outer_count;
    for (size_t i = 1; i < p->dimensions.len; i++)
        decl.count *= p->dimensions.at[i];
    const Type *type = type_of_variable(&p->names->types, &decl);
    Symbol *symbol = symbol_at(p->names, init->variable);
    if (symbol_is(symbol, OPERAND_VARIABLE))
        symbol->declaration.type = type;
}

bool parse_initialiser(Parser *p, SymbolId variable, VarDecl decl)
{
    Initialiser init = {p, variable, decl};
    lex_begin(&p->lex);
    if (p->dimensions.len > DIMENSIONS_MAX) {
        DIAGNOSE_TOKEN(p, RULE_LIMIT_EXCEEDED,
                       "an initialiser for more dimensions than the limit of %d", DIMENSIONS_MAX);
        return false;
    }
    bool opaque = keywords[decl.type].opaque && !decl.array;
    if (!(opaque ? parse_fields(&init) : parse_value(&init, 0))) {
        p->open_braces = init.open_braces;
        return false;
    }
    if (!decl.count)
        complete_array(&init);
    return true;
}

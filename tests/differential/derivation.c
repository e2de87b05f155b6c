#include "differential/derivation.h"

#include "io/file.h"
#include "support/support.h"

#include <stdlib.h>

typedef struct {
    Str variable;
    uint64_t bound;
    bool below, strict;
} Condition;

typedef struct {
    uint32_t weight;
    bool odd;
    VEC(Condition) conditions;
    VEC(Str) tokens;
} Alternative;

typedef struct Production {
    Str name;
    VEC(Alternative) alternatives;
} Production;

typedef struct Variable {
    Str name, value;
} Variable;

static uint64_t digits_of(Str text)
{
    uint64_t number = 0;
    for (size_t i = 0; i < text.len; i++)
        if (is_digit(text.ptr[i]))
            number = number * 10 + (uint64_t)(text.ptr[i] - '0');
    return number;
}

static Condition read_condition(Str word)
{
    size_t marks = strspn(word.ptr, "?"), len = strcspn(word.ptr + marks, "<>");
    Str test = str_after(word, marks + len);
    return (Condition){{word.ptr + marks, len}, digits_of(test), test.ptr[0] == '<', marks > 1};
}

static bool read_mark(Scope *scope, Alternative *alternative, Str word)
{
    if (str_is(word, "!"))
        alternative->odd = true;
    else if (str_starts(word, "?"))
        PUSH(scope, alternative->conditions) = read_condition(word);
    else if (is_digit(word.ptr[0]) && str_ends(word, "*"))
        alternative->weight = (uint32_t)digits_of(word);
    else
        return false;
    return true;
}

static void read_alternatives(Scope *scope, Production *production, Str line)
{
    Alternative alternative = {.weight = 1};
    while ((line = str_trim(line)).len) {
        bool quoted = line.ptr[0] == '`';
        line = str_after(line, quoted);
        Str word = str_cut(&line, quoted ? '`' : ' ');
        if (str_is(word, "|")) {
            PUSH(scope, production->alternatives) = alternative;
            alternative = (Alternative){.weight = 1};
        } else if (quoted || alternative.tokens.len || !read_mark(scope, &alternative, word)) {
            PUSH(scope, alternative.tokens) = str_is(word, "~") ? STR("") : word;
        }
    }
    PUSH(scope, production->alternatives) = alternative;
}

void grammar_load(Scope *scope, Grammar *grammar, const char *path)
{
    for (Str text = file_read(scope, path, 1 << 20); text.len;) {
        Str line = str_cut(&text, '\n');
        if (!str_trim(line).len || str_starts(str_trim(line), "#"))
            continue;
        if (line.ptr[0] != ' ' || !grammar->len)
            PUSH(scope, *grammar) = (Production){str_cut(&line, ':')};
        if (str_trim(line).len)
            read_alternatives(scope, &grammar->at[grammar->len - 1], line);
    }
}

static Variable *find_variable(const Derivation *derivation, Str name)
{
    EACH (Variable, variable, derivation->variables)
        if (str_equal(variable->name, name))
            return variable;
    return NULL;
}

void derivation_set(Derivation *derivation, Str name, Str value)
{
    Variable *variable = find_variable(derivation, name);
    if (!variable)
        variable = &PUSH(derivation->scope, derivation->variables);
    *variable = (Variable){name, value};
}

uint64_t derivation_number(const Derivation *derivation, Str name)
{
    const Variable *variable = find_variable(derivation, name);
    return variable ? digits_of(variable->value) : 0;
}

typedef enum { USUAL, ODD, BARRED } Standing;

static Standing standing_of(const Derivation *derivation, const Alternative *alternative)
{
    Standing standing = alternative->odd ? ODD : USUAL;
    EACH (const Condition, condition, alternative->conditions) {
        if ((derivation_number(derivation, condition->variable) < condition->bound) ==
            condition->below)
            continue;
        if (condition->strict)
            return BARRED;
        standing = ODD;
    }
    return standing;
}

static const Alternative *choose(Derivation *derivation, const Production *production)
{
    const Alternative *chosen = NULL;
    uint32_t total = 0;
    EACH (const Alternative, alternative, production->alternatives) {
        Standing standing = standing_of(derivation, alternative);
        if (standing == ODD && ++derivation->odd_offered == derivation->odd_choice)
            return alternative;
        if (standing != USUAL)
            continue;
        total += alternative->weight;
        if (random_below(&derivation->seed, total) < alternative->weight)
            chosen = alternative;
    }
    if (!chosen)
        fail("no alternative of '%.*s' fits", STR_ARG(production->name));
    return chosen;
}

static void put_reference(Derivation *derivation, Buf *out, Str reference)
{
    Str name = str_cut(&reference, '=');
    const Variable *variable = find_variable(derivation, name);
    if (reference.len)
        derivation_set(derivation, name, derive(derivation, reference));
    else if (str_is(name, "n"))
        buf_uint(out, ++derivation->numbers);
    else
        buf_add(out, variable ? variable->value : derive(derivation, name));
}

static void put_token(Derivation *derivation, Buf *out, Str token)
{
    while (token.len) {
        if (token.len > 2 && token.ptr[0] == '<' && token.ptr[1] >= 'a' && token.ptr[1] <= 'z') {
            put_reference(derivation, out, str_after(str_cut(&token, '>'), 1));
        } else if (str_starts(token, "\\x") && token.len >= 4) {
            buf_char(out, (char)strtol((char[]){token.ptr[2], token.ptr[3], 0}, NULL, 16));
            token = str_after(token, 4);
        } else if (str_starts(token, "\\n")) {
            buf_char(out, '\n');
            token = str_after(token, 2);
        } else {
            buf_char(out, token.ptr[0]);
            token = str_after(token, 1);
        }
    }
}

static const Production *find_production(const Derivation *derivation, Str name)
{
    EACH (const Production, production, *derivation->grammar)
        if (str_equal(production->name, name))
            return production;
    fail("the grammar has no rule '%.*s'", STR_ARG(name));
}

Str derive(Derivation *derivation, Str rule)
{
    Buf out = {.scope = derivation->scope};
    bool pending = derivation->odd_offered < derivation->odd_choice;
    const Alternative *alternative = choose(derivation, find_production(derivation, rule));
    bool odd = pending && derivation->odd_offered == derivation->odd_choice;
    EACH (const Str, token, alternative->tokens) {
        if (out.len)
            buf_char(&out, TOKEN_BREAK);
        put_token(derivation, &out, *token);
    }
    if (odd)
        derivation->oddity =
            str_of(format(derivation->scope, "%.*s: %s", STR_ARG(rule), buf_text(&out)));
    return buf_str(&out);
}

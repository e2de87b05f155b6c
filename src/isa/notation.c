#include "isa/notation.h"

#include <stdlib.h>

static bool is_name_char(char c)
{
    return (unsigned)((c | ' ') - 'a') < 26 || is_digit(c) || c == '_';
}

static bool is_group_char(char c)
{
    return is_name_char(c) || c == '|' || c == ':';
}

static Str between(const char *from, const char *to)
{
    return (Str){from, (size_t)(to - from)};
}

bool row_next(const char **rows, Str *row)
{
    const char *start = *rows + (**rows == ' '), *end = strchr(start, ';');
    if (!end)
        return false;
    *row = between(start, end);
    *rows = end + 1;
    return true;
}

GroupReader groups_of(Str row)
{
    GroupReader reader = {.leading = row.ptr[0] == '('};
    for (reader.at = row.ptr + reader.leading; is_name_char(*reader.at);)
        reader.at++;
    return reader;
}

Str row_opcode(Str row)
{
    GroupReader reader = groups_of(row);
    return between(row.ptr + reader.leading, reader.at);
}

/* group := "." words | "{." words "}" */
bool group_next(GroupReader *reader, Group *group)
{
    const char *p = reader->at;
    for (; *p == ' ' || *p == ')'; p++)
        reader->leading = reader->leading && *p != ')';
    reader->at = p;
    bool optional = *p == '{';
    if (p[optional] != '.')
        return false;
    const char *start = p += optional + 1;
    while (is_group_char(*p))
        p++;
    *group = (Group){between(start, p), optional, reader->leading};
    reader->at = p + optional;
    return true;
}

/* Where the bracket or brace at `open` is closed. */
static const char *closer_of(const char *open)
{
    for (int depth = 0;; open++) {
        depth += (*open == '[' || *open == '{') - (*open == ']' || *open == '}');
        if (depth == 0)
            return open;
    }
}

/* The first "," or "{," outside brackets and braces. */
static const char *place_end(const char *p, const char *end)
{
    for (; p < end && *p != ',' && !(*p == '{' && p[1] == ','); p++)
        if (*p == '[' || *p == '{')
            p = closer_of(p);
    return p;
}

/* place := [","] choices | "{," choices [" if " pattern] "}" */
bool place_next(Str *operands, OperandPlace *place)
{
    const char *p = operands->ptr, *end = p + operands->len;
    while (p < end && (*p == ' ' || *p == ','))
        p++;
    if (p == end)
        return false;
    bool optional = p[0] == '{' && p[1] == ',';
    const char *stop = optional ? closer_of(p) : place_end(p, end);
    *place = (OperandPlace){between(p, stop), .optional = optional};
    *operands = between(stop + optional, end);
    if (!optional)
        return true;
    place->choices = str_trim(str_after(place->choices, strlen("{,")));
    const char *word = str_find(place->choices, " if ");
    if (word && word < place_end(place->choices.ptr, stop)) {
        place->condition = between(word + strlen(" if "), stop);
        place->choices = between(place->choices.ptr, word);
    }
    return true;
}

static Str read_name(const char **at)
{
    const char *start = *at;
    while (is_name_char(**at) || **at == '?')
        ++*at;
    return between(start, *at);
}

/* A "|" before a letter is a partner's, not another value. */
static Str read_values(const char **at)
{
    const char *start = *at, *p = start;
    while (is_digit(*p) || *p == '.' || *p == '-' || *p == '%' ||
           (*p == '|' && (is_digit(p[1]) || p[1] == '-')))
        p++;
    return between(start, *at = p);
}

static bool is_destination(Str name)
{
    bool lettered = name.len == 1 || (name.len == 2 && is_digit(name.ptr[1]));
    return lettered && (name.ptr[0] == 'd' || name.ptr[0] == 'p' || name.ptr[0] == 'q');
}

/* body := "[" places "]" | "{" places "}" | "_" | ["#" | "%"] name */
static const char *read_body(const char *p, Slot *slot)
{
    if (*p == '[' || *p == '{') {
        const char *closer = closer_of(p);
        slot->kind = *p == '[' ? SLOT_BRACKETS : SLOT_BRACES;
        slot->name = between(p + 1, closer);
        return closer + 1;
    }
    if (*p == '#' || *p == '%')
        slot->kind = *p++ == '#' ? SLOT_CONSTANT : SLOT_REGISTER;
    slot->name = read_name(&p);
    if (slot->name.ptr[0] == '_')
        slot->kind = SLOT_SINK;
    if (slot->kind == SLOT_SOURCE && is_destination(slot->name)) {
        slot->kind = SLOT_DESTINATION;
        slot->type = slot->name.ptr[0] == 'd' ? STR("") : STR("pred");
    }
    return p;
}

/* Reads one of the things that may follow a body, and returns where it ends. */
static const char *read_attribute(const char *p, Slot *slot)
{
    const char *start = p++;
    switch (*start) {
    case ':':
        slot->type = read_name(&p);
        break;
    case '*':
        slot->length = read_name(&p);
        break;
    case '=':
        slot->whole_values = *p == '=';
        p += slot->whole_values;
        slot->values = read_values(&p);
        break;
    case '@':
        slot->trait = (Str){start, read_name(&p).len + 1};
        break;
    case '{':
        p = closer_of(start) + 1;
        slot->partner = between(start + strlen("{|"), p - 1);
        slot->partner_optional = true;
        break;
    default:
        slot->wider |= *start == '+';
        slot->symbol |= *start == '&';
        slot->special |= *start == '^';
        slot->decorated |= *start == '~';
        slot->sinks |= *start == '!';
    }
    return p;
}

bool slot_next(Str *choices, Slot *slot)
{
    const char *p = choices->ptr, *end = p + choices->len;
    while (p < end && (*p == ' ' || *p == '/'))
        p++;
    if (p == end)
        return false;
    *slot = (Slot){SLOT_SOURCE};
    for (p = read_body(p, slot); p < end && *p != '/' && *p != '|';)
        p = read_attribute(p, slot);
    *choices = between(p, end);
    if (p < end && *p == '|') {
        *choices = str_after(*choices, 1);
        slot->partner = str_cut(choices, '/');
    }
    return true;
}

/* range := low [".." high ["%" step]] */
bool range_next(Str *values, Range *range)
{
    if (values->len == 0)
        return false;
    char *p;
    range->low = strtoll(str_cut(values, '|').ptr, &p, 10);
    range->high = *p == '.' ? strtoll(p + strlen(".."), &p, 10) : range->low;
    range->step = *p == '%' ? strtoll(p + 1, &p, 10) : 1;
    return true;
}

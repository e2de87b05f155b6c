#include "isa/form.h"

#include "isa/instruction.h"

static uint64_t bit_of(char first, char second)
{
    return (uint64_t)1 << (((unsigned char)first * 7u + (unsigned char)second) & 63);
}

static uint64_t beginnings(Str modifiers)
{
    uint64_t seen = 0;
    for (size_t i = 0; i + 1 < modifiers.len; i++)
        if (i == 0 || modifiers.ptr[i - 1] == '.')
            seen |= bit_of(modifiers.ptr[i], modifiers.ptr[i + 1]);
    return seen;
}

Form form_split(Str text)
{
    Form form = {.shape = text};
    form.modifiers = str_cut(&form.shape, ' ');
    form.opcode = str_cut(&form.modifiers, '.');
    if (str_starts(form.opcode, "%"))
        form.modifiers = form.opcode;
    form.seen = beginnings(form.modifiers);
    return form;
}

/* `name` may span several of the dotted `parts`: "f32.bf16" tells a cvt from its reverse. */
static bool has_part(Str parts, Str name)
{
    bool open = name.len > 0 && name.ptr[name.len - 1] == '*';
    size_t len = name.len - open;
    if (len == 0)
        return open && parts.len > 0;
    for (size_t i = 0; i + len <= parts.len; i++) {
        if (parts.ptr[i] != name.ptr[0] || (i > 0 && parts.ptr[i - 1] != '.'))
            continue;
        bool ends = open || i + len == parts.len || parts.ptr[i + len] == '.';
        if (ends && memcmp(parts.ptr + i, name.ptr, len) == 0)
            return true;
    }
    return false;
}

static bool may_have(uint64_t seen, Str name)
{
    return name.len < 2 || name.ptr[1] == '*' || (seen & bit_of(name.ptr[0], name.ptr[1]));
}

/* word := ["!"] name {"|" name}. Moves `*pattern` to the next word. */
static bool word_holds(const char **pattern, Str parts, uint64_t seen)
{
    const char *p = *pattern;
    bool negated = *p == '!', found = false;
    p += negated;
    for (;; p++) {
        const char *start = p;
        while (*p > ' ' && *p != '|')
            p++;
        Str name = {start, (size_t)(p - start)};
        found = found || (may_have(seen, name) && has_part(parts, name));
        if (*p != '|')
            break;
    }
    *pattern = p + (*p != '\0');
    return found != negated;
}

bool form_has(const Form *form, const char *pattern)
{
    while (*pattern)
        if (!word_holds(&pattern, form->modifiers, form->seen))
            return false;
    return true;
}

static bool operand_fits(char wanted, char operand)
{
    return wanted == '?' || wanted == operand ||
           (wanted == 's' && operand != '[' && operand != '{');
}

static bool shape_fits(Str wanted, Str shape)
{
    bool open = str_ends(wanted, "*");
    size_t count = wanted.len - open;
    if (open ? shape.len < count : shape.len != count)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!operand_fits(wanted.ptr[i], shape.ptr[i]))
            return false;
    return true;
}

bool form_has_shape(const Form *form, const char *shapes)
{
    for (Str rest = str_of(shapes); rest.len > 0;)
        if (shape_fits(str_cut(&rest, ' '), form->shape))
            return true;
    return false;
}

bool instruction_matches(const char *pattern, Str text)
{
    Form form = form_split(text);
    return word_holds(&pattern, form.opcode, UINT64_MAX) && form_has(&form, pattern);
}

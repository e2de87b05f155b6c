#include "isa/form.h"

#include "isa/instruction.h"

/* The flags that ptxas lets an instruction repeat. */
#define REPEATABLE "sat|sync|uni|approx|full|cc|NaN|relu|shiftamt|satfinite"

static bool is_named(Str word, Str name)
{
    if (name.len > 0 && name.ptr[name.len - 1] == '*')
        return word.len >= name.len - 1 && memcmp(word.ptr, name.ptr, name.len - 1) == 0;
    return str_equal(word, name);
}

bool word_is_among(Str word, Str names)
{
    while (names.len > 0)
        if (is_named(word, str_cut(&names, '|')))
            return true;
    return false;
}

/* The index of the first word from `from` on that `name` stands for, or else their count. */
static unsigned find_word(const Form *form, Str name, unsigned from)
{
    while (from < form->count && !is_named(form->words[from], name))
        from++;
    return from;
}

static void add_word(Form *form, Str word)
{
    uint64_t bit = word_bit(word);
    if ((form->seen & bit) && find_word(form, word, 0) < form->count &&
        word_is_among(word, STR(REPEATABLE)))
        return;
    if (form->count == FORM_WORDS_MAX) {
        form->overlong = true;
        return;
    }
    form->words[form->count++] = word;
    form->seen |= bit;
}

static size_t word_end(Str text, size_t at)
{
    while (at < text.len && text.ptr[at] != '.' && text.ptr[at] != ' ')
        at++;
    return at;
}

void form_split(Form *form, Str text)
{
    size_t end = word_end(text, 0);
    form->opcode = str_first(text, end);
    form->count = 0;
    form->overlong = false;
    form->seen = 0;
    if (end > 0 && text.ptr[0] == '%')
        add_word(form, form->opcode);
    while (end < text.len) {
        size_t start = end + 1;
        end = word_end(text, start);
        add_word(form, (Str){text.ptr + start, end - start});
    }
}

bool form_drop(Form *form, unsigned index, Str names)
{
    if (!word_is_among(form->words[index], names))
        return false;
    form->count--;
    memmove(&form->words[index], &form->words[index + 1], (form->count - index) * sizeof(Str));
    return true;
}

/* `names` is one name, or several that must come in order: "f32.bf16" is not "bf16.f32". */
static bool has_in_order(const Form *form, Str names)
{
    for (unsigned at = 0; names.len > 0; at++) {
        at = find_word(form, str_cut(&names, '.'), at);
        if (at == form->count)
            return false;
    }
    return true;
}

/* False only if no word of the form starts with the same two letters. */
static bool may_have(const Form *form, Str name)
{
    return name.len < 2 || name.ptr[1] == '*' || name.ptr[1] == '.' ||
           (form->seen & word_bit(name));
}

/* word := ["!"] name {"|" name}. Moves `*pattern` to the next word. */
static bool word_holds(const Form *form, const char **pattern, const char *end)
{
    const char *p = *pattern;
    bool negated = *p == '!', found = false;
    for (p += negated;; p++) {
        const char *start = p;
        while (p < end && *p != ' ' && *p != '|')
            p++;
        Str name = {start, (size_t)(p - start)};
        found = found || (may_have(form, name) && has_in_order(form, name));
        if (p == end || *p != '|')
            break;
    }
    *pattern = p + (p < end);
    return found != negated;
}

bool form_fits(const Form *form, Str pattern)
{
    for (const char *p = pattern.ptr, *end = p + pattern.len; p < end;)
        if (!word_holds(form, &p, end))
            return false;
    return true;
}

Str form_find(const Form *form, Str names)
{
    for (unsigned i = 0; i < form->count; i++)
        if (word_is_among(form->words[i], names))
            return form->words[i];
    return (Str){"", 0};
}

bool instruction_matches(const char *pattern, Str text)
{
    Str modifiers = str_of(pattern), opcodes = str_cut(&modifiers, ' ');
    if (!word_is_among(str_first(text, word_end(text, 0)), opcodes))
        return false;
    Form form;
    form_split(&form, text);
    return form_fits(&form, modifiers);
}

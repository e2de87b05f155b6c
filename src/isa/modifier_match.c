/* ptxas takes modifiers in any order, except that those of one series keep theirs. */
#include "isa/signature.h"

typedef enum { SERIES_NONE, SERIES_TYPE, SERIES_SPACE, SERIES_LAYOUT } Series;

static bool is_space(Str word)
{
    return str_is(word, "global") || str_starts(word, "shared") || str_starts(word, "param") ||
           str_is(word, "local") || str_is(word, "const");
}

static Series series_of(Str word)
{
    ValueType type;
    if (value_type_find(word, &type))
        return SERIES_TYPE;
    if (is_space(word))
        return SERIES_SPACE;
    return str_is(word, "row") || str_is(word, "col") ? SERIES_LAYOUT : SERIES_NONE;
}

static Str nth_of(const Form *form, Series series, unsigned n)
{
    for (unsigned i = 0; i < form->count; i++)
        if (series_of(form->words[i]) == series && n-- == 0)
            return form->words[i];
    return STR("");
}

Str nth_type(const Form *form, unsigned n)
{
    return nth_of(form, SERIES_TYPE, n);
}

Str nth_space(const Form *form, unsigned n)
{
    return nth_of(form, SERIES_SPACE, n);
}

/* Whether taking word `index` would pass over one that has to be taken first. */
static bool jumps_queue(const Form *form, const Group *group, unsigned index, uint32_t taken)
{
    uint32_t passed = ~taken & ((1u << index) - 1);
    if (!passed || group->leading)
        return passed != 0;
    Series series = series_of(form->words[index]);
    for (unsigned i = 0; series != SERIES_NONE && i < index; i++)
        if ((passed >> i & 1) && series_of(form->words[i]) == series)
            return true;
    return false;
}

unsigned group_take(const Form *form, const Group *group, uint32_t taken)
{
    const char *p = group->words.ptr, *end = p + group->words.len;
    for (; p < end; p++) {
        const char *start = p;
        while (p < end && *p != '|')
            p++;
        Str word = {start, (size_t)(p - start)};
        if (!(form->seen & word_bit(word)))
            continue;
        for (unsigned i = 0; i < form->count; i++)
            if (!(taken >> i & 1) && str_equal(form->words[i], word) &&
                !jumps_queue(form, group, i, taken))
                return i;
    }
    return form->count;
}

static bool leads_with_all(const Form *form, Str row)
{
    GroupReader reader = groups_of(row);
    Group group;
    for (unsigned i = 0; i < form->count; i++)
        if (!group_next(&reader, &group) || !group.leading ||
            !word_is_among(form->words[i], group.words))
            return false;
    return true;
}

bool is_compound_opcode(Str mnemonic)
{
    Form form;
    form_split(&form, mnemonic);
    const Opcode *opcode = form.count && !str_find(mnemonic, ":") ? opcode_find(form.opcode) : NULL;
    Str row;
    for (const char *rows = opcode ? opcode->rows : ""; row_next(&rows, &row);)
        if (leads_with_all(&form, row))
            return true;
    return false;
}

bool modifiers_fit(const Form *form, Str row, Str *operands)
{
    uint32_t taken = 0, all = (1u << form->count) - 1;
    GroupReader reader = groups_of(row);
    for (Group group; group_next(&reader, &group);) {
        unsigned index = taken == all ? form->count : group_take(form, &group, taken);
        if (index < form->count)
            taken |= 1u << index;
        else if (!group.optional)
            return false;
    }
    *operands = str_after(row, (size_t)(reader.at - row.ptr));
    return taken == all;
}

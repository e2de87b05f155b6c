#include "isa/gate.h"

#include <stdlib.h>

/* clang-format off */
#define OPCODE(name, ...)           LISTED(name, __VA_ARGS__, {0})
#define LISTED(name, words, ...)    {name, " " words " ", (const Gate[]){__VA_ARGS__}},
#define NEEDS(pattern, v, on)       {pattern, NULL, on, NULL, v, GATE_NEEDS, false}
#define MANUAL(pattern, v, on)      {pattern, NULL, on, NULL, v, GATE_NEEDS, true}
#define LATER(pattern, v, on)       {pattern, NULL, on, NULL, v, GATE_LATER, false}
#define SHAPE(pattern, shape, v, on)    {pattern, shape, on, NULL, v, GATE_NEEDS, false}
#define WARNS(pattern, v, on, advice)   {pattern, NULL, on, advice, v, GATE_DEPRECATED, false}
#define GONE(pattern, v, on, advice)    {pattern, NULL, on, advice, v, GATE_REMOVED, false}
/* clang-format on */

const Opcode opcodes[] = {
#include "instructions.def"
};
const size_t opcode_count = COUNT(opcodes);

enum { LONGEST_MODIFIER = 61 };

/* Orders the opcode that `key`, a form, begins with against a table entry. */
static int compare_opcode(const void *key, const void *entry)
{
    const Str *form = key;
    const char *name = ((const Opcode *)entry)->name;
    for (size_t i = 0;; i++) {
        bool ended = i == form->len || form->ptr[i] == '.' || form->ptr[i] == ' ';
        if (ended || !name[i])
            return !ended - (name[i] != '\0');
        if (form->ptr[i] != name[i])
            return (unsigned char)form->ptr[i] - (unsigned char)name[i];
    }
}

const Opcode *opcode_find(Str form)
{
    Str key = str_starts(form, "%") ? STR("%") : form;
    return bsearch(&key, opcodes, opcode_count, sizeof opcodes[0], compare_opcode);
}

static bool is_listed(const char *list, Str modifier)
{
    char word[LONGEST_MODIFIER + sizeof "  "] = " ";
    if (modifier.len == 0 || modifier.len > LONGEST_MODIFIER)
        return false;
    memcpy(word + 1, modifier.ptr, modifier.len);
    word[modifier.len + 1] = ' ';
    return !memchr(modifier.ptr, '\0', modifier.len) && strstr(list, word);
}

static bool all_listed(const char *list, Str modifiers)
{
    while (modifiers.len > 0)
        if (!is_listed(list, str_cut(&modifiers, '.')))
            return false;
    return true;
}

/* sm_101 became sm_110; the table uses the new name. */
static unsigned renamed(unsigned sm)
{
    return sm == 101 ? 110 : sm;
}

static bool is_member(const Target *target, unsigned sm, char mark)
{
    unsigned own = renamed(target->sm);
    switch (mark) {
    case '+':
        return target->sm >= sm;
    case 'a':
        return target->suffix == 'a' && own == sm;
    case 'f':
        return target->suffix && own >= sm && own / 10 == sm / 10;
    default:
        return own == sm;
    }
}

static bool is_among(const Target *target, const char *set)
{
    while (*set) {
        unsigned sm = 0;
        while (is_digit(*set))
            sm = sm * 10 + (unsigned)(*set++ - '0');
        if (is_member(target, sm, *set))
            return true;
        while (*set && !is_digit(*set))
            set++;
    }
    return false;
}

static Version earliest(Version known, Version other)
{
    return known && known < other ? known : other;
}

bool gate_matches(const Gate *gate, const Form *form)
{
    return form_has(form, gate->pattern) && (!gate->shape || form_has_shape(form, gate->shape));
}

void gate_apply(const Gate *gate, const Target *target, Need *need)
{
    bool among = is_among(target, gate->targets);
    if (gate->kind == GATE_NEEDS)
        need->on_target = need->on_target && among;
    else if (!among)
        return;
    if (gate->kind == GATE_DEPRECATED)
        need->deprecated = earliest(need->deprecated, gate->version);
    else if (gate->kind == GATE_REMOVED)
        need->removed = earliest(need->removed, gate->version);
    else
        need->since = version_max(need->since, gate->version);
    if (gate->advice)
        need->advice = gate->advice;
}

Need instruction_need(Str text, const Target *target)
{
    Need need = {.on_target = true};
    const Opcode *opcode = opcode_find(text);
    if (!opcode)
        return need;
    Form form = form_split(text);
    need.known = all_listed(opcode->modifiers, form.modifiers);
    /* Some other %name is the program's own register, however much it looks like a special one. */
    if (!need.known && opcode->name[0] == '%')
        return need;
    for (const Gate *gate = opcode->gates; gate->pattern; gate++)
        if (gate_matches(gate, &form))
            gate_apply(gate, target, &need);
    return need;
}

bool instruction_wants_shape(Str text)
{
    const Opcode *opcode = opcode_find(text);
    if (!opcode)
        return false;
    /* Gates with a shape come first, so most opcodes are done after one look. */
    for (const Gate *gate = opcode->gates; gate->shape; gate++) {
        Form form = form_split(text);
        if (form_has(&form, gate->pattern))
            return true;
    }
    return false;
}

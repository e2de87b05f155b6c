#include "isa/opcode_table.h"

#include "isa/special.h"

/* `mark` is what follows `sm` in a gate's targets, such as "80+ 90a 100f". */
static bool is_member(const Target *target, unsigned sm, char mark)
{
    unsigned own = target_current_sm(target);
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
    if (gate->advice) {
        need->advice = gate->advice;
        need->lacks = gate->lacks;
    }
}

/* All special registers have their gates under the opcode "%". */
static const Opcode *gates_holder(Str name)
{
    if (!str_starts(name, "%"))
        return opcode_find(name);
    return special_register(name) ? opcode_find(STR("%")) : NULL;
}

static Need need_by_gates(Str text, const Target *target, bool recent_too)
{
    Form form;
    form_split(&form, text);
    const Opcode *opcode = gates_holder(form.opcode);
    Need need = {.known = opcode, .on_target = true};
    for (const Gate *gate = opcode ? opcode->gates : NULL; gate && gate->kind != GATE_END; gate++)
        if (gate->kind >= GATE_NEEDS && (recent_too || !gate->recent) &&
            form_has(&form, gate->pattern))
            gate_apply(gate, target, &need);
    return need;
}

Need instruction_need(Str text, const Target *target)
{
    return need_by_gates(text, target, true);
}

Need instruction_least_need(Str text, const Target *target)
{
    return need_by_gates(text, target, false);
}

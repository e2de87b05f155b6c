#include "support/sample.h"

#include "isa/signature.h"
#include "support/support.h"

#include <inttypes.h>

enum { OPEN_VECTORS_MAX = 8, LENGTH_MAX = 128 };

typedef struct {
    Buf out;
    uint64_t seed;
    Form form;
    /* The vectors whose lengths the row leaves to a hook. */
    unsigned open_count, lengths[OPEN_VECTORS_MAX];
    size_t starts[OPEN_VECTORS_MAX];
} Sampler;

static void put_places(Sampler *s, Str places, bool address);

static bool one_in(Sampler *s, uint32_t n)
{
    return random_below(&s->seed, n) == 0;
}

static Str pick(uint64_t *seed, Str list, char separator)
{
    Str picked = str_cut(&list, separator);
    for (uint32_t seen = 2; list.len > 0; seen++) {
        Str next = str_cut(&list, separator);
        if (random_below(seed, seen) == 0)
            picked = next;
    }
    return picked;
}

static void put_constant(Sampler *s, Str values)
{
    Range range = {0, 1, 1};
    Str run = pick(&s->seed, values.len ? values : STR("1"), '|');
    range_next(&run, &range);
    buf_printf(&s->out, "%" PRId64, one_in(s, 2) ? range.low : range.high);
}

static const char *register_for(Sampler *s, ValueType type)
{
    static const char *const untyped[] = {"c", "h", "r", "d", "q"};
    static const char *const integers[] = {"c", "u16", "u32", "u64", "q"};
    static const char *const floats[] = {"c", "f16", "f32", "f64", "q"};
    if (type.class == CLASS_PREDICATE)
        return "p";
    size_t size = type.bits <= 8 ? 0 : (size_t)__builtin_ctz(type.bits / 8);
    if (type.class == CLASS_INTEGER && one_in(s, 2))
        return integers[size];
    return type.class == CLASS_FLOAT && one_in(s, 2) ? floats[size] : untyped[size];
}

static unsigned vector_length(Sampler *s, const Slot *slot)
{
    unsigned length = slot_length(&s->form, slot);
    if (length != ANY_LENGTH)
        return length;
    assert_true(s->open_count < OPEN_VECTORS_MAX);
    s->starts[s->open_count] = s->out.len;
    return 1 + s->lengths[s->open_count++];
}

static void put_value(Sampler *s, const Slot *slot, ValueType type)
{
    unsigned length = vector_length(s, slot);
    bool integer = type.class == CLASS_INTEGER && slot->kind == SLOT_SOURCE && !length;
    const char *name = register_for(s, type);
    buf_puts(&s->out, length ? "{" : "");
    for (unsigned i = 0; i == 0 || i < length; i++) {
        buf_puts(&s->out, i ? ", " : "");
        if (slot->kind == SLOT_CONSTANT || (integer && one_in(s, slot->values.len ? 2 : 6)))
            put_constant(s, slot->values);
        else
            buf_puts(&s->out, name);
    }
    buf_puts(&s->out, length ? "}" : "");
}

static const char *name_for(Str type)
{
    if (str_is(type, "label"))
        return "start";
    if (str_is(type, "targets"))
        return "places";
    if (str_ends(type, "ref"))
        return str_is(type, "surfref") ? "surface" : "texture";
    return "r";
}

static void put_choice(Sampler *s, Str choices, bool address)
{
    Slot slot = {0}, next;
    for (uint32_t seen = 0; slot_next(&choices, &next);)
        if (!seen || !slot_is_odd(&next))
            slot = one_in(s, ++seen) ? next : slot;
    ValueType type = {CLASS_INTEGER, 32};
    if (slot.kind == SLOT_BRACKETS || slot.kind == SLOT_BRACES) {
        buf_char(&s->out, slot.kind == SLOT_BRACKETS ? '[' : '{');
        put_places(s, slot.name, slot.kind == SLOT_BRACKETS);
        buf_char(&s->out, slot.kind == SLOT_BRACKETS ? ']' : '}');
    } else if (slot.kind == SLOT_SINK) {
        buf_char(&s->out, '_');
    } else if (address && slot_space(&s->form, &slot).len) {
        buf_puts(&s->out, str_is(slot_space(&s->form, &slot), "tmem") ? "r" : "d");
    } else if (slot_type(&s->form, &slot, &type) || slot.kind == SLOT_CONSTANT) {
        put_value(s, &slot, type);
    } else {
        buf_puts(&s->out, name_for(slot.type));
    }
    if (slot.partner.len && (!slot.partner_optional || one_in(s, 2))) {
        buf_char(&s->out, '|');
        put_choice(s, slot.partner, false);
    }
}

/* The probes' modules have no texmode_independent, and so no samplers. */
static bool is_left_out(Sampler *s, const OperandPlace *place)
{
    if (place->condition.len)
        return !form_fits(&s->form, place->condition);
    return place->optional && (str_find(place->choices, "samplerref") || one_in(s, 2));
}

static void put_places(Sampler *s, Str places, bool address)
{
    bool first = true;
    for (OperandPlace place; place_next(&places, &place);) {
        if (is_left_out(s, &place))
            continue;
        buf_puts(&s->out, first ? "" : ", ");
        put_choice(s, place.choices, address && first);
        first = false;
    }
}

static const char *instantiate(Sampler *s, const Opcode *opcode, Str row)
{
    s->out = (Buf){.scope = s->out.scope};
    s->open_count = 0;
    buf_puts(&s->out, opcode->name);
    GroupReader reader = groups_of(row);
    for (Group group; group_next(&reader, &group);) {
        Str word = pick(&s->seed, group.words, '|');
        if (!group.optional || one_in(s, 3))
            buf_printf(&s->out, ".%.*s", STR_ARG(word));
    }
    form_split(&s->form, str_of(copy_str(s->out.scope, buf_str(&s->out))));
    buf_char(&s->out, ' ');
    put_places(s, str_after(row, (size_t)(reader.at - row.ptr)), false);
    return buf_text(&s->out);
}

/* If the fault is in a vector of open length, makes that longer. */
static bool lengthen(Sampler *s, const Probe *probe)
{
    for (unsigned i = 0; probe->fault && i < s->open_count; i++)
        if (s->starts[i] == probe->fault_at)
            return ++s->lengths[i] < LENGTH_MAX;
    return false;
}

Probe sample_of(Scope *scope, const Opcode *opcode, Str row, uint64_t *seed)
{
    Sampler s = {.out.scope = scope};
    Probe probe;
    do {
        s.seed = *seed;
        probe = probe_read(scope, instantiate(&s, opcode, row));
    } while (lengthen(&s, &probe));
    *seed = s.seed;
    return probe;
}

static const char *splice(Scope *scope, const char *text, Str old, const char *before, Str new)
{
    return format(scope, "%.*s%s%.*s%s", (int)(old.ptr - text), text, before, STR_ARG(new),
                  old.ptr + old.len);
}

static Str modifiers_of(const char *text)
{
    Str rest = str_of(text), mnemonic = str_cut(&rest, ' ');
    return str_after(mnemonic, strcspn(text, ". "));
}

/* One of them with its dot; or, if there is none, the empty place after the opcode. */
static Str pick_modifier(uint64_t *seed, const char *text)
{
    Str all = modifiers_of(text);
    if (all.len == 0)
        return all;
    Str word = pick(seed, str_after(all, 1), '.');
    return (Str){word.ptr - 1, word.len + 1};
}

static const char *change_modifier(Scope *scope, const char *text, const char *donor,
                                   uint64_t *seed)
{
    Str word = pick_modifier(seed, text), all = modifiers_of(text), end = str_after(all, all.len);
    switch (random_below(seed, 4)) {
    case 0:
        return splice(scope, text, word, "", STR(""));
    case 1:
        return splice(scope, text, word, "", pick_modifier(seed, donor));
    case 2:
        return splice(scope, text, end, "", pick_modifier(seed, donor));
    default: /* moves it to the end */
        return format(scope, "%.*s%.*s%.*s%s", (int)(word.ptr - text), text,
                      (int)(end.ptr - word.ptr - (ptrdiff_t)word.len), word.ptr + word.len,
                      STR_ARG(word), end.ptr);
    }
}

/* A name or a number among the operands; empty if there is none. */
static Str pick_token(uint64_t *seed, const char *operands)
{
    static const char punctuation[] = " ,[]{}|";
    Str picked = {operands, 0};
    uint32_t seen = 0;
    for (const char *p = operands; *(p += strspn(p, punctuation)); p += strcspn(p, punctuation))
        if (random_below(seed, ++seen) == 0)
            picked = (Str){p, strcspn(p, punctuation)};
    return picked;
}

static const char *change_operand(Scope *scope, const char *text, uint64_t *seed)
{
    Str other = pick(seed,
                     STR("p c h r d q u16 u32 u64 f16 f16x2 f32 f64 pair r.b0 0 3 300 -1 1.5 "
                         "0f3F800000 %tid.x %clock64 table buffer argument start !p k"),
                     ' ');
    const char *operands = text + strcspn(text, " "), *comma = strrchr(text, ',');
    Str end = str_after(str_of(text), strlen(text)), token = pick_token(seed, operands);
    uint32_t kind = random_below(seed, 6);
    if (kind == 0 || token.len == 0)
        return splice(scope, text, end, token.len ? ", " : " ", other);
    if (kind == 1 && comma && !strpbrk(comma, "]}"))
        return splice(scope, text, str_of(comma), "", STR(""));
    return splice(scope, text, token, "", other);
}

Probe near_miss_of(Scope *scope, const char *text, const char *donor, uint64_t *seed)
{
    return probe_read(scope, random_below(seed, 2) ? change_modifier(scope, text, donor, seed)
                                                   : change_operand(scope, text, seed));
}

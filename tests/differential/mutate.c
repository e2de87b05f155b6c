#include "differential/mutate.h"

#include "support/support.h"

/* Lists to choose from, with spaces between their entries. */
#define REGISTER_TYPES \
    ".pred .b8 .b16 .b32 .b64 .b128 .u8 .u16 .u32 .u64 .s8 .s16 .s32 .s64 .f16 .f16x2 .f32 .f64"
#define TYPES REGISTER_TYPES " .bf16 .bf16x2 .tf32 .e4m3 .e5m2 .e4m3x2 .s4 .u4 .b1 .u16x2 .s16x2"
#define COMMON_MODIFIERS                                                                           \
    ".global .shared .local .const .param .reg .shared::cta .shared::cluster .v2 .v4 .v8 .rn .rz " \
    ".rni .ftz .sat .lo .hi .wide .approx .sync .aligned .uni .relaxed .acquire .volatile .cta "   \
    ".gpu .sys .extern .visible .weak .x .w"
#define NUMBERS                                                                                  \
    "0 1 2 3 4 5 7 8 15 16 17 24 31 32 33 64 128 255 256 257 1024 65536 -1 -2 0x7fffffff "       \
    "4294967296 0xffffffffffffffff 1U 010 09 0b11 1.5 1e3 0f3F800000 0f3F80 0d3FF0000000000000 " \
    "(1+2) (1<<4) (1/0) !0 ~0 WARP_SZ"
#define ODD_OPERANDS "_ %tid.x %tid %laneid %clock64 %is_explicit_cluster %envreg3 undeclared"
#define MARKS ", ; [ ] { } ( ) + - ! | @ : < > = ."

typedef struct {
    const Donors *donors;
    Scope *scope;
    Words words;
    const char *preamble; /* a declaration that goes before the statement */
} Mutation;

/* Of words; empty if there is none to be had. */
typedef struct {
    size_t from, to;
} Range;

static size_t below(const Mutation *m, size_t bound)
{
    return random_below(m->donors->seed, (uint32_t)bound);
}

static Str one_of(const Mutation *m, const char *list)
{
    Str rest = str_of(list);
    for (size_t skip = below(m, count_byte(rest, ' ') + 1); skip; skip--)
        str_cut(&rest, ' ');
    return str_cut(&rest, ' ');
}

static Range any_word(const Mutation *m, Words words, WordKind kind)
{
    Range chosen = {0};
    for (size_t i = 0, seen = 0; i < words.len; i++)
        if (words.at[i].kind == kind && below(m, ++seen) == 0)
            chosen = (Range){i, i + 1};
    return chosen;
}

static Str text_of(const Mutation *m, Words words, Range range)
{
    Buf text = {.scope = m->scope};
    if (range.to)
        words_write(&text, (Words){words.at + range.from, range.to - range.from});
    return buf_str(&text);
}

static Str word_from(const Mutation *m, Str donor, WordKind kind)
{
    Words words = words_of(m->scope, donor);
    return text_of(m, words, any_word(m, words, kind));
}

static void replace(Mutation *m, Range range, Str text)
{
    for (size_t i = range.from; i < range.to; i++) {
        m->words.at[i].text = i == range.from ? text : STR("");
        m->words.at[i].spaced &= i == range.from;
    }
}

static void surround(Mutation *m, Range range, Str before, Str after)
{
    Str text = text_of(m, m->words, range);
    replace(
        m, range,
        str_of(format(m->scope, "%.*s%.*s%.*s", STR_ARG(before), STR_ARG(text), STR_ARG(after))));
}

static size_t opcode_at(Words words)
{
    size_t at = 0;
    if (words.len > 3 && word_is_mark(words.at[0], "@"))
        at = word_is_mark(words.at[1], "!") ? 3 : 2;
    return at;
}

static size_t operands_at(Words words)
{
    size_t at = opcode_at(words) + 1;
    while (at < words.len && words.at[at].kind == WORD_DOTTED)
        at++;
    return at;
}

/* The operand or item that starts at `from`: up to a comma or a bracket that closes around it. */
static Range item_at(Words words, size_t from)
{
    size_t to = from;
    for (int depth = 0; to < words.len; to++) {
        if (!depth && word_is_mark(words.at[to], ",;)]}"))
            break;
        depth += word_is_mark(words.at[to], "([{") - word_is_mark(words.at[to], ")]}");
    }
    return to > from ? (Range){from, to} : (Range){0};
}

/* An operand, or less often an item within one; a long vector weighs no more than a short one. */
static Range any_item(const Mutation *m, Words words)
{
    Range chosen = {0};
    size_t seen = 0;
    for (Range item = item_at(words, operands_at(words)); item.to;
         item = item_at(words, item.to + 1))
        if (below(m, ++seen) == 0)
            chosen = item;
    if (below(m, 2))
        return chosen;
    Range outer = chosen;
    seen = 0;
    for (size_t i = outer.from; i < outer.to; i++)
        if (word_is_mark(words.at[i], "([{,|=") && below(m, ++seen) == 0)
            chosen = item_at(words, i + 1);
    return chosen;
}

static Range any_name(const Mutation *m)
{
    Range item = m->donors->is_instruction ? any_item(m, m->words) : (Range){0, m->words.len};
    Range name = any_word(m, (Words){m->words.at + item.from, item.to - item.from}, WORD_NAME);
    return name.to ? (Range){item.from + name.from, item.from + name.to} : name;
}

static Range any_modifier(const Mutation *m)
{
    return any_word(m, m->words, WORD_DOTTED);
}

static Str new_modifier(const Mutation *m)
{
    switch (below(m, 6)) {
    case 0:
        return word_from(m, m->donors->stranger, WORD_DOTTED);
    case 1:
        return one_of(m, COMMON_MODIFIERS);
    default:
        return word_from(m, m->donors->relative, WORD_DOTTED);
    }
}

static void change_modifier(Mutation *m)
{
    replace(m, any_modifier(m), new_modifier(m));
}

static void add_modifier(Mutation *m)
{
    size_t opcode = opcode_at(m->words);
    size_t at = opcode + below(m, operands_at(m->words) - opcode);
    surround(m, (Range){at, at + 1}, STR(""), new_modifier(m));
}

static void drop_modifier(Mutation *m)
{
    replace(m, any_modifier(m), STR(""));
}

static void swap(Mutation *m, Range a, Range b)
{
    if (!a.to || !b.to || (a.from < b.to && b.from < a.to))
        return;
    Str first = text_of(m, m->words, a);
    replace(m, a, text_of(m, m->words, b));
    replace(m, b, first);
}

static void swap_modifiers(Mutation *m)
{
    Range first = any_modifier(m);
    swap(m, first, any_modifier(m));
}

static void change_type(Mutation *m)
{
    Range range = any_modifier(m);
    if (word_listed(text_of(m, m->words, range), TYPES))
        replace(m, range, one_of(m, TYPES));
}

static void change_opcode(Mutation *m)
{
    Words other = words_of(m->scope, m->donors->stranger);
    size_t at = opcode_at(m->words);
    replace(m, (Range){at, at + 1}, other.at[opcode_at(other)].text);
}

/* Doubles or drops one character. */
static void misspell(Mutation *m)
{
    Range range = any_word(m, m->words, below(m, 2) ? WORD_NAME : WORD_DOTTED);
    Str word = text_of(m, m->words, range);
    if (!word.len)
        return;
    size_t at = below(m, word.len);
    Str head = str_first(word, at + below(m, 2) * 2), tail = str_after(word, at + 1);
    replace(m, range, str_of(format(m->scope, "%.*s%.*s", STR_ARG(head), STR_ARG(tail))));
}

static void change_name(Mutation *m)
{
    Range range = any_name(m);
    replace(m, range, word_from(m, m->donors->module, WORD_NAME));
}

static void lengthen_name(Mutation *m)
{
    Range range = any_name(m);
    surround(m, range, STR(""), one_of(m, "0 9 999 .x .w .b0 .h1 +4 [1]"));
}

static void retype_register(Mutation *m)
{
    if (!m->donors->is_instruction)
        return;
    Range range = below(m, 4) ? any_name(m) : any_item(m, m->words);
    if (!range.to)
        return;
    Str lanes = below(m, 12) ? STR("") : one_of(m, ".v2 .v4"), type = one_of(m, REGISTER_TYPES);
    m->preamble = format(m->scope, ".reg %.*s%.*s %%other; ", STR_ARG(lanes), STR_ARG(type));
    replace(m, range, STR("%other"));
}

static void change_number(Mutation *m)
{
    Range range = any_word(m, m->words, WORD_NUMBER);
    replace(m, range, one_of(m, NUMBERS));
}

static void change_item(Mutation *m)
{
    Range range = any_item(m, m->words);
    Words other = words_of(m->scope, m->donors->relative);
    if (below(m, 6))
        replace(m, range, one_of(m, below(m, 3) ? NUMBERS : ODD_OPERANDS));
    else
        replace(m, range, text_of(m, other, any_item(m, other)));
}

static void drop_item(Mutation *m)
{
    Range range = any_item(m, m->words);
    if (range.from && word_is_mark(m->words.at[range.from - 1], ","))
        range.from--;
    else if (range.to && range.to < m->words.len && word_is_mark(m->words.at[range.to], ","))
        range.to++;
    replace(m, range, STR(""));
}

static void add_item(Mutation *m)
{
    Range range = any_item(m, m->words);
    Str item = below(m, 4) ? text_of(m, m->words, any_item(m, m->words)) : one_of(m, NUMBERS);
    surround(m, range, STR(""), str_of(format(m->scope, ", %.*s", STR_ARG(item))));
}

static void swap_items(Mutation *m)
{
    Range first = any_item(m, m->words);
    swap(m, first, any_item(m, m->words));
}

static void wrap_item(Mutation *m)
{
    static const char *const wrappings[][2] = {{"[", "]"}, {"{", "}"}, {"(", ")"}, {"!", ""},
                                               {"-", ""},  {"", "|_"}, {"", "+1"}};
    const char *const *pair = wrappings[below(m, COUNT(wrappings))];
    surround(m, any_item(m, m->words), str_of(pair[0]), str_of(pair[1]));
}

static void unwrap_item(Mutation *m)
{
    Range range = any_item(m, m->words);
    if (range.to > range.from + 2 && word_is_mark(m->words.at[range.from], "([{"))
        replace(m, range, text_of(m, m->words, (Range){range.from + 1, range.to - 1}));
}

static void change_mark(Mutation *m)
{
    Range range = any_word(m, m->words, WORD_MARK);
    replace(m, range, below(m, 2) ? STR(" ") : one_of(m, MARKS));
}

static void add_mark(Mutation *m)
{
    size_t at = below(m, m->words.len);
    surround(m, (Range){at, at + 1}, STR(""), one_of(m, MARKS));
}

static void add_guard(Mutation *m)
{
    Str name = text_of(m, m->words, any_name(m));
    surround(m, (Range){0, 1}, str_of(format(m->scope, "@%.*s ", STR_ARG(name))), STR(""));
}

static void drop_or_repeat_statement(Mutation *m)
{
    Range all = {0, m->words.len};
    if (m->donors->is_instruction)
        return;
    if (below(m, 2))
        replace(m, all, STR(""));
    else
        surround(m, all, text_of(m, m->words, all), STR(""));
}

static const struct {
    void (*apply)(Mutation *);
    unsigned weight;
} mutations[] = {
    {change_modifier, 10}, {add_modifier, 8},   {drop_modifier, 8},
    {swap_modifiers, 3},   {change_type, 14},   {change_opcode, 2},
    {misspell, 3},         {change_name, 6},    {lengthen_name, 3},
    {retype_register, 16}, {change_number, 12}, {change_item, 12},
    {drop_item, 5},        {add_item, 5},       {swap_items, 4},
    {wrap_item, 5},        {unwrap_item, 4},    {change_mark, 3},
    {add_mark, 2},         {add_guard, 1},      {drop_or_repeat_statement, 8},
};

static void apply_one(Mutation *m)
{
    size_t total = 0, row = 0;
    for (size_t i = 0; i < COUNT(mutations); i++)
        total += mutations[i].weight;
    for (size_t draw = below(m, total); draw >= mutations[row].weight; row++)
        draw -= mutations[row].weight;
    mutations[row].apply(m);
}

Str mutate(const Donors *donors, Str statement)
{
    for (;;) {
        Mutation m = {donors, donors->scope, words_of(donors->scope, statement), ""};
        apply_one(&m);
        Buf line = {.scope = donors->scope};
        buf_puts(&line, m.preamble);
        words_write(&line, m.words);
        if (!str_equal(buf_str(&line), statement))
            return buf_str(&line);
    }
}

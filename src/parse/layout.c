#include "parse/layout.h"

enum {
    HASH_BITS_SMALL = 9,
    HASH_BITS_LARGE = 15,
    CAP_SMALL = 256,
    CAP_LARGE = 8192,
    /* Statements that differ only in fixed digits share a hash. */
    CHAIN_MAX = 6,
    /* A layout with a longer name would most likely be of use only once. */
    NAME_LENGTH_MAX = 16,
};

_Static_assert(sizeof(Layout) == (size_t)2 * PHRASE_SIZE, "a layout fills two cache lines");

static size_t hash_count(const Layouts *table)
{
    return (size_t)1 << (PHRASE_HASH_BITS - table->shift);
}

/* The room for all is taken at once, since pages that are never touched cost nothing. */
void layouts_init(Layouts *table, Scope *scope, bool large)
{
    release(table->first);
    release(table->memory);
    *table =
        (Layouts){scope, .shift = PHRASE_HASH_BITS - (large ? HASH_BITS_LARGE : HASH_BITS_SMALL),
                  .cap = large ? CAP_LARGE : CAP_SMALL};
    table->first = alloc(scope, hash_count(table) * sizeof *table->first);
    table->memory = resize(scope, NULL, (table->cap + 1) * sizeof(Layout));
    table->at = (void *)(table->memory + -(uintptr_t)table->memory % sizeof(Layout));
    table->at[0] = (Layout){"not digits", .digits = UINT64_MAX};
}

void layouts_clear(Layouts *table)
{
    if (table->count)
        memset(table->first, 0, hash_count(table) * sizeof *table->first);
    table->count = 0;
}

/*
 * A new layout goes last in its chain, since what comes early in a module tends to be common. If
 * the example has one already, that was for names of other types, and the new one takes its place.
 */
static void add(Layouts *table, const Example *example, Layout *layout)
{
    if (table->count + 1 == table->cap)
        layouts_init(table, table->scope, true);
    uint16_t *link = &table->first[example->phrase.hash >> table->shift];
    size_t chain = 0;
    for (; *link; chain++) {
        Layout *old = &table->at[*link];
        if (old->digits == layout->digits && text_fits(old, example->text)) {
            layout->next = old->next;
            *old = *layout;
            return;
        }
        link = &old->next;
    }
    if (chain < CHAIN_MAX) {
        table->at[++table->count] = *layout;
        *link = (uint16_t)table->count;
    }
}

static void begin(Layout *layout, const Example *example, LayoutKind kind)
{
    const Phrase *phrase = &example->phrase;
    *layout = (Layout){.digits = phrase->digits, .kind = (uint8_t)kind, .braces = example->braces};
    memcpy(layout->text, example->text, phrase_stop(phrase) + 1 - phrase->at);
}

static LayoutWord word_in(const Example *example, Str word)
{
    Str cut = example->place.cut;
    size_t offset = (size_t)(word.ptr - example->place.start) - (word.ptr > cut.ptr ? cut.len : 0);
    return (LayoutWord){(uint8_t)offset, (uint8_t)(word.ptr == cut.ptr ? 0 : word.len)};
}

/* Lets the digits of a word vary. */
static LayoutWord open_word(Layout *layout, const Example *example, Str text)
{
    LayoutWord word = word_in(example, text);
    for (size_t i = word.offset; i < (size_t)word.offset + word.len; i++)
        if (layout->digits >> i & 1)
            layout->text[i] = 0;
    return word;
}

/* Both return false if the layout has no room for it. */
static bool add_register(Layout *layout, const Example *example, const Hole *hole)
{
    Str prefix;
    uint32_t index;
    if (layout->register_count == LAYOUT_REGISTERS_MAX || !hole->slot->steady)
        return false;
    name_split(hole->text, &prefix, &index);
    LayoutWord digits = open_word(layout, example, str_after(hole->text, prefix.len));
    size_t i = layout->register_count++;
    layout->registers.offsets[i] = digits.offset;
    layout->registers.shifts[i] = (uint8_t)(64 - 8 * digits.len);
    layout->registers.ranges[i] = (uint8_t)hole->slot->steady;
    return true;
}

static bool add_name(Layout *layout, const Example *example, Str name, uint32_t class)
{
    if (layout->name_count == LAYOUT_NAMES_MAX || word_in(example, name).len > NAME_LENGTH_MAX ||
        class > UINT16_MAX)
        return false;
    layout->names[layout->name_count] = open_word(layout, example, name);
    layout->classes[layout->name_count++] = (uint16_t) class;
    return true;
}

static bool add_hole(Layout *layout, const Example *example, const Hole *hole)
{
    if (is_digit(hole->text.ptr[0])) {
        open_word(layout, example, hole->text);
        return true;
    }
    return (hole->slot && add_register(layout, example, hole)) ||
           add_name(layout, example, hole->text, hole->class);
}

static bool is_branch(const Layout *layout, const Example *example)
{
    return !layout->note && layout->name_count == 1 && layout->classes[0] == label_type.number &&
           !example->place.cut.len &&
           is_block_name((Str){example->text + layout->names[0].offset, layout->names[0].len});
}

void layouts_add_instruction(Layouts *table, const Example *example, const Match *match)
{
    if (match->hole_count > HOLES_KEPT)
        return;
    Layout layout;
    begin(&layout, example, LAYOUT_PLAIN);
    for (size_t i = 0; i < match->hole_count; i++)
        if (!add_hole(&layout, example, &match->holes[i]))
            return;
    layout.note = match->note;
    layout.mnemonic = word_in(example, match->mnemonic);
    if (layout.note || layout.name_count)
        layout.kind = is_branch(&layout, example) ? LAYOUT_BRANCH : LAYOUT_NAMES;
    add(table, example, &layout);
}

void layouts_add_block(Layouts *table, const Example *example, Str label)
{
    Layout layout;
    begin(&layout, example, LAYOUT_BLOCK);
    if (add_name(&layout, example, label, label_type.number))
        add(table, example, &layout);
}

void layouts_add_declaration(Layouts *table, const Example *example, const Declared *declared)
{
    Layout layout;
    begin(&layout, example, LAYOUT_DECLARATION);
    for (size_t i = 0; i < declared->name_count; i++)
        if (!add_name(&layout, example, declared->names[i], declared->type->number))
            return;
    if (declared->range_count.len)
        layout.count = open_word(&layout, example, declared->range_count);
    add(table, example, &layout);
}

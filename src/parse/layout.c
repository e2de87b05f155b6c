#include "parse/layout.h"

enum {
    HASH_BITS_SMALL = 9,
    HASH_BITS_LARGE = 14,
    /* Statements that differ only in fixed digits share a hash. */
    CHAIN_MAX = 6,
    /* A longer name is most likely a parameter's, and its layout of use only once. */
    NAME_LENGTH_MAX = 14,
};

static size_t hash_count(const Layouts *table)
{
    return (size_t)1 << (64 - table->shift);
}

static size_t capacity(const Layouts *table)
{
    return hash_count(table) / 2;
}

/* The room for all is taken at once, since pages that are never touched cost nothing. */
void layouts_init(Layouts *table, Scope *scope, bool large)
{
    release(table->first);
    release(table->at);
    *table = (Layouts){scope, .shift = 64 - (large ? HASH_BITS_LARGE : HASH_BITS_SMALL)};
    table->first = alloc(scope, hash_count(table) * sizeof *table->first);
    table->at = resize(scope, NULL, capacity(table) * sizeof *table->at);
}

void layouts_clear(Layouts *table)
{
    if (table->count)
        memset(table->first, 0, hash_count(table) * sizeof *table->first);
    table->count = 0;
}

static LayoutName name_in(Str statement, Str word, uint32_t class)
{
    return (LayoutName){(uint8_t)(word.ptr - statement.ptr), (uint8_t)word.len, (uint16_t) class};
}

static bool add_register(Layout *layout, Str statement, const Hole *hole)
{
    Str prefix;
    uint32_t index;
    if (layout->register_count == LAYOUT_REGISTERS_MAX || !hole->slot->steady)
        return false;
    name_split(hole->text, &prefix, &index);
    size_t number = layout->register_count++, len = hole->text.len - prefix.len,
           offset = (size_t)(prefix.ptr + prefix.len - statement.ptr);
    layout->ranges[number] = (uint8_t)hole->slot->steady;
    layout->registers[number] =
        (LayoutRegister){(uint8_t)offset, (uint8_t)(64 - 8 * len), layout->ranges[number]};
    for (size_t i = 0; i < len; i++)
        layout->number_bytes[number * sizeof(uint64_t) + i] = (uint8_t)(offset + len - 1 - i);
    return true;
}

/* Lets the digits of a hole vary. Returns false if the layout has no room for its test. */
static bool open_hole(Layout *layout, Str statement, const Hole *hole)
{
    LayoutName word = name_in(statement, hole->text, hole->class);
    for (size_t i = word.offset; i < (size_t)word.offset + word.len; i++)
        if (layout->digits >> i & 1)
            layout->fixed[i] = 0;
    if (is_digit(hole->text.ptr[0]) || (hole->slot && add_register(layout, statement, hole)))
        return true;
    if (layout->name_count == LAYOUT_NAMES_MAX)
        return false;
    layout->names[layout->name_count++] = word;
    return true;
}

static bool make_layout(Layout *layout, Str statement, const Match *match)
{
    memcpy(layout->text, statement.ptr, statement.len);
    memset(layout->fixed, 0xff, statement.len);
    memset(layout->number_bytes, LAYOUT_SIZE - 1, LAYOUT_SIZE);
    for (size_t i = 0; i < match->hole_count; i++)
        if (!open_hole(layout, statement, &match->holes[i]))
            return false;
    layout->note = match->note;
    layout->mnemonic = name_in(statement, match->mnemonic, 0);
    if (layout->note || layout->name_count)
        layout->blocks_needed = SIZE_MAX;
    return true;
}

static bool is_worth_a_layout(const Match *match)
{
    for (size_t i = 0; i < match->hole_count; i++)
        if (i == HOLES_KEPT ||
            (match->holes[i].text.len > NAME_LENGTH_MAX && !is_digit(match->holes[i].text.ptr[0])))
            return false;
    return true;
}

/* A new layout goes last in its chain, since what comes early in a module tends to be common. */
void layouts_add(Layouts *table, Str statement, uint64_t digit_bits, Braces braces,
                 const Match *match)
{
    if (!is_worth_a_layout(match))
        return;
    if (table->count + 1 == capacity(table))
        layouts_init(table, table->scope, true);
    uint64_t digits = layout_digits(statement, digit_bits);
    uint16_t *link = &table->first[layout_hash(statement, digits) >> table->shift];
    size_t chain = 0;
    for (; *link; chain++)
        link = &table->at[*link].next;
    if (chain == CHAIN_MAX)
        return;
    Layout *layout = &table->at[table->count + 1];
    *layout = (Layout){.digits = digits,
                       .blocks_needed = braces.closes,
                       .blocks_added = (ptrdiff_t)braces.opens - (ptrdiff_t)braces.closes};
    if (make_layout(layout, statement, match))
        *link = (uint16_t)++table->count;
}

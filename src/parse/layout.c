#include "parse/layout.h"

enum {
    HASH_BITS_SMALL = 10,
    HASH_BITS_LARGE = 14,
    /* Statements that differ only in fixed digits share a hash. */
    CHAIN_MAX = 6,
};

void layouts_init(Layouts *table, Scope *scope, bool large)
{
    unsigned bits = large ? HASH_BITS_LARGE : HASH_BITS_SMALL;
    release(table->first);
    release(table->layouts.at);
    *table = (Layouts){scope, .shift = 64 - bits};
    table->first = alloc(scope, sizeof *table->first << bits);
    PUSH(scope, table->layouts) = (Layout){.next = 0};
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
        if (i == HOLES_KEPT || !open_hole(layout, statement, &match->holes[i]))
            return false;
    layout->note = match->note;
    layout->mnemonic = name_in(statement, match->mnemonic, 0);
    if (layout->note || layout->name_count)
        layout->blocks_needed = SIZE_MAX;
    return true;
}

/* A new layout goes last in its chain, since what comes early in a module tends to be common. */
void layouts_add(Layouts *table, Str statement, uint64_t digit_bits, Braces braces,
                 const Match *match)
{
    uint64_t digits = layout_digits(statement, digit_bits);
    uint16_t *link = &table->first[layout_hash(statement, digits) >> table->shift];
    size_t chain = 0, most = (size_t)1 << (63 - table->shift);
    for (; *link; chain++)
        link = &table->layouts.at[*link].next;
    if (chain == CHAIN_MAX || table->layouts.len == most)
        return;
    Layout layout = {.digits = digits,
                     .blocks_needed = braces.closes,
                     .blocks_added = (ptrdiff_t)braces.opens - (ptrdiff_t)braces.closes};
    if (!make_layout(&layout, statement, match))
        return;
    *link = (uint16_t)table->layouts.len;
    PUSH(table->scope, table->layouts) = layout;
}

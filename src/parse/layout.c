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
    PUSH(scope, table->layouts) = (Layout){0};
}

void layout_begin(Layout *layout, Str statement, uint64_t digits)
{
    *layout = (Layout){digits};
    memcpy(layout->text, statement.ptr, statement.len);
    memset(layout->fixed, 0xff, statement.len);
}

void layout_open_digits(Layout *layout, size_t offset, size_t len)
{
    for (size_t i = offset; i < offset + len; i++)
        if (layout->digits >> i & 1)
            layout->fixed[i] = 0;
}

bool layout_open_register(Layout *layout, size_t offset, size_t len, size_t slot)
{
    if (layout->register_count == LAYOUT_REGISTERS_MAX)
        return false;
    layout_open_digits(layout, offset, len);
    layout->registers[layout->register_count++] =
        (LayoutRegister){(uint8_t)offset, (uint8_t)(64 - 8 * len), (uint8_t)slot};
    return true;
}

bool layouts_have_room(const Layouts *table, uint64_t hash)
{
    size_t chain = 0;
    for (size_t number = table->first[hash >> table->shift]; number;
         number = table->layouts.at[number].next)
        chain++;
    return chain < CHAIN_MAX && table->layouts.len < (size_t)1 << (63 - table->shift);
}

/* It goes last in its chain, since what comes early in a module tends to be common. */
void layouts_add(Layouts *table, uint64_t hash, const Layout *layout)
{
    PUSH(table->scope, table->layouts) = *layout;
    uint16_t *link = &table->first[hash >> table->shift];
    while (*link)
        link = &table->layouts.at[*link].next;
    *link = (uint16_t)(table->layouts.len - 1);
}

#include "differential/cubin.h"

#include "base/buf.h"

/* A field of a 64-bit, little-endian ELF record. Not every system has <elf.h>. */
typedef struct {
    unsigned offset, size;
} Field;

static const Field table_offset = {0x28, 8}, entry_size = {0x3a, 2}, entry_count = {0x3c, 2},
                   names_index = {0x3e, 2};
static const Field section_name = {0, 4}, section_offset = {0x18, 8}, section_size = {0x20, 8};

static Str part(Str whole, uint64_t offset, uint64_t size)
{
    if (offset > whole.len || size > whole.len - offset)
        fail("ptxas wrote a damaged cubin");
    return (Str){whole.ptr + offset, (size_t)size};
}

static uint64_t get(Str record, Field field)
{
    Str bytes = part(record, field.offset, field.size);
    uint64_t value = 0;
    while (bytes.len)
        value = value << 8 | (unsigned char)bytes.ptr[--bytes.len];
    return value;
}

static Str section(Str cubin, uint64_t index)
{
    uint64_t size = get(cubin, entry_size);
    return part(cubin, get(cubin, table_offset) + index * size, size);
}

static Str content(Str cubin, Str header)
{
    return part(cubin, get(header, section_offset), get(header, section_size));
}

Str cubin_code(Scope *scope, Str cubin)
{
    Buf code = {.scope = scope};
    Str names = content(cubin, section(cubin, get(cubin, names_index)));
    for (uint64_t i = 0; i < get(cubin, entry_count); i++) {
        Str header = section(cubin, i);
        Str name = str_of(part(names, get(header, section_name), 1).ptr);
        if (str_starts(name, ".text.")) {
            buf_add(&code, name);
            buf_add(&code, content(cubin, header));
        }
    }
    return buf_str(&code);
}

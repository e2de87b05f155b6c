/* Offsets of fields are those of Elf64_Ehdr, Elf64_Shdr, Elf64_Sym, Elf64_Rela and Elf64_Dyn. */
#include "binary/elf.h"

enum { HEADER_SIZE = 64, SECTION_HEADER_SIZE = 64, SYMBOL_SIZE = 24, DYNAMIC_ENTRY_SIZE = 16 };
enum { CLASS_64 = 2, LITTLE_ENDIAN_DATA = 1, DYNAMIC_NEEDED = 1, REREADS_MAX = 4 };
enum {
    SECTION_SYMBOLS = 2,
    SECTION_RELA = 4,
    SECTION_DYNAMIC = 6,
    SECTION_NO_BITS = 8,
    SECTION_REL = 9,
    SECTION_DYNAMIC_SYMBOLS = 11,
    SECTION_SYMBOL_INDEXES = 18,
};
enum { INDEX_RESERVED = 0xff00, INDEX_ELSEWHERE = 0xffff };

/* It ends at its last NUL, so that any offset inside it starts a whole string. */
static Str string_table(const Elf *elf, size_t index)
{
    ElfSection section = elf_section(elf, index);
    Str table = elf_bytes(elf, &section);
    while (table.len && table.ptr[table.len - 1])
        table.len--;
    return table;
}

static const char *string_at(const Elf *elf, Str table, uint64_t offset)
{
    if (offset >= table.len)
        damaged(elf->file.name, "a name lies outside its string table");
    return table.ptr + offset;
}

/* Numbers too large for the file's header are kept in the header of section 0. */
static void read_section_table(Elf *elf, const char *header)
{
    const char *what = "its section table";
    char first[SECTION_HEADER_SIZE];
    uint64_t offset = le64(header + 40);
    extent_copy(elf->file, offset, first, sizeof first, what);
    uint64_t count = le16(header + 60) ? le16(header + 60) : le32(first + 32);
    uint32_t names = le16(header + 62) == INDEX_ELSEWHERE ? le32(first + 40) : le16(header + 62);
    elf->headers =
        extent_bytes(elf->scope, extent_part(elf->file, offset, count * sizeof first, what));
    elf->section_count = (size_t)count;
    elf->section_names = string_table(elf, names);
}

Elf elf_open(Scope *scope, Extent file)
{
    char header[HEADER_SIZE];
    extent_copy(file, 0, header, sizeof header, "its ELF header");
    if (!str_starts((Str){header, sizeof header}, ELF_MAGIC))
        damaged(file.name, "it is not an ELF file");
    if (header[4] != CLASS_64 || header[5] != LITTLE_ENDIAN_DATA)
        fail("cannot read '%s': it is a 32-bit or big-endian ELF file", file.name);
    if (!le64(header + 40))
        fail("cannot read '%s': its section table has been removed", file.name);
    Elf elf = {.scope = scope,
               .file = file,
               .abi_version = (uint8_t)header[8],
               .type = le16(header + 16),
               .machine = le16(header + 18),
               .version = le32(header + 20),
               .flags = le32(header + 48)};
    elf.allowance = alloc(scope, sizeof *elf.allowance);
    *elf.allowance = REREADS_MAX * file.size;
    read_section_table(&elf, header);
    return elf;
}

ElfSection elf_section(const Elf *elf, size_t index)
{
    if (index >= elf->section_count)
        damaged(elf->file.name, "it refers to section %zu, and has %zu", index, elf->section_count);
    const char *at = elf->headers.ptr + index * SECTION_HEADER_SIZE;
    bool named = elf->section_names.ptr != NULL; /* not while the names themselves are found */
    return (ElfSection){.name = named ? string_at(elf, elf->section_names, le32(at)) : "",
                        .type = le32(at + 4),
                        .flags = le64(at + 8),
                        .offset = le64(at + 24),
                        .size = le64(at + 32),
                        .link = le32(at + 40),
                        .info = le32(at + 44)};
}

Extent elf_extent(const Elf *elf, const ElfSection *section)
{
    if (section->type == SECTION_NO_BITS)
        return extent_part(elf->file, 0, 0, "a section");
    Extent extent = extent_part(elf->file, section->offset, section->size, "a section");
    if (extent.size > *elf->allowance)
        damaged(elf->file.name, "its sections overlap");
    *elf->allowance -= extent.size;
    return extent;
}

Str elf_bytes(const Elf *elf, const ElfSection *section)
{
    return extent_bytes(elf->scope, elf_extent(elf, section));
}

/* The first section of `type`; returns its index, or 0. */
static size_t find_section(const Elf *elf, uint32_t type, ElfSection *section)
{
    for (size_t i = 1; i < elf->section_count; i++)
        if ((*section = elf_section(elf, i)).type == type)
            return i;
    return 0;
}

ElfSymbols elf_symbols(const Elf *elf)
{
    ElfSymbols symbols = {elf};
    ElfSection section;
    size_t index = find_section(elf, SECTION_SYMBOLS, &section);
    if (!index)
        index = find_section(elf, SECTION_DYNAMIC_SYMBOLS, &section);
    if (!index)
        return symbols;
    symbols.entries = elf_bytes(elf, &section);
    symbols.count = symbols.entries.len / SYMBOL_SIZE;
    symbols.names = string_table(elf, section.link);
    if (find_section(elf, SECTION_SYMBOL_INDEXES, &section) && section.link == index)
        symbols.sections = elf_bytes(elf, &section);
    return symbols;
}

static uint32_t section_of(const ElfSymbols *symbols, size_t index, uint16_t stated)
{
    if (stated == INDEX_ELSEWHERE && index < symbols->sections.len / sizeof(uint32_t))
        return le32(symbols->sections.ptr + index * sizeof(uint32_t));
    return stated < INDEX_RESERVED ? stated : 0;
}

ElfSymbol elf_symbol(const ElfSymbols *symbols, size_t index)
{
    const char *at = symbols->entries.ptr + index * SYMBOL_SIZE;
    return (ElfSymbol){.name = string_at(symbols->elf, symbols->names, le32(at)),
                       .type = at[4] & 0xf,
                       .other = (uint8_t)at[5],
                       .section = section_of(symbols, index, le16(at + 6)),
                       .value = le64(at + 8),
                       .size = le64(at + 16)};
}

bool is_relocations(const ElfSection *section)
{
    return section->type == SECTION_REL || section->type == SECTION_RELA;
}

ElfRelocations elf_relocations(const Elf *elf, const ElfSection *section)
{
    return (ElfRelocations){elf_bytes(elf, section), section->type == SECTION_RELA};
}

bool elf_next_relocation(ElfRelocations *relocations, ElfRelocation *relocation)
{
    const char *at = relocations->rest.ptr;
    size_t size = relocations->has_addends ? 24 : 16;
    if (relocations->rest.len < size)
        return false;
    *relocation =
        (ElfRelocation){le64(at), relocations->has_addends ? le64(at + 16) : 0, le32(at + 12)};
    relocations->rest = str_after(relocations->rest, size);
    return true;
}

Strings elf_needed(const Elf *elf)
{
    Strings needed = {0};
    ElfSection section;
    if (!find_section(elf, SECTION_DYNAMIC, &section))
        return needed;
    Str names = string_table(elf, section.link);
    for (Str rest = elf_bytes(elf, &section); rest.len >= DYNAMIC_ENTRY_SIZE;
         rest = str_after(rest, DYNAMIC_ENTRY_SIZE))
        if (le64(rest.ptr) == DYNAMIC_NEEDED) {
            const char *name = string_at(elf, names, le64(rest.ptr + 8));
            PUSH(elf->scope, needed) = name;
        }
    return needed;
}

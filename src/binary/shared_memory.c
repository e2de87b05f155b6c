/*
 * A function's shared memory is the size of its section .nv.shared.NAME. But under -rdc, the
 * variables of templates and those at file scope are only symbols, which nvlink places. Its result
 * is certain only for a function that has one variable, and has it to itself.
 */
#include "binary/shared_memory.h"

#include "isa/resources.h"

enum { SYMBOL_SPACE = 0xe0, SYMBOL_SPACE_SHARED = 0x40 };
/* From sm_90 on, a linked kernel's section begins with memory that the driver reserves. */
enum { RESERVES_SINCE = 90, RESERVED = 1024 };

typedef struct {
    const Elf *elf;
    const ElfSymbols *symbols;
    unsigned *bytes;    /* by section */
    uint32_t *variable; /* by section: the first unplaced variable that its code refers to */
    uint32_t *user;     /* by symbol: the first section that refers to it */
} SharedReader;

static bool is_function_shared(const ElfSection *section)
{
    return strncmp(section->name, ".nv.shared.", strlen(".nv.shared.")) == 0;
}

static bool is_unplaced(const Elf *elf, const ElfSymbol *symbol)
{
    if ((symbol->other & SYMBOL_SPACE) != SYMBOL_SPACE_SHARED)
        return false;
    ElfSection section = elf_section(elf, symbol->section);
    return !is_function_shared(&section);
}

static unsigned as_figure(uint64_t size)
{
    return size < UNKNOWN ? (unsigned)size : UNKNOWN;
}

/* Dynamic shared memory is a variable of no size, whose alignment may pad the others. */
static void add_use(const SharedReader *reader, uint32_t code, uint32_t index, uint64_t size)
{
    if (reader->variable[code] == index)
        return;
    bool has_others = reader->bytes[code] > 0 || (reader->variable[code] && size);
    reader->bytes[code] = has_others ? UNKNOWN : as_figure(size);
    if (!reader->variable[code])
        reader->variable[code] = index;
    if (!reader->user[index])
        reader->user[index] = code;
    if (size && reader->user[index] != code)
        reader->bytes[code] = reader->bytes[reader->user[index]] = UNKNOWN;
}

static void read_uses(const SharedReader *reader, const ElfSection *section)
{
    ElfSection target = elf_section(reader->elf, section->info);
    if (strncmp(target.name, ".text.", strlen(".text.")) != 0)
        return;
    ElfRelocations relocations = elf_relocations(reader->elf, section);
    for (ElfRelocation relocation; elf_next_relocation(&relocations, &relocation);) {
        if (relocation.symbol >= reader->symbols->count)
            continue;
        ElfSymbol symbol = elf_symbol(reader->symbols, relocation.symbol);
        if (is_unplaced(reader->elf, &symbol))
            add_use(reader, section->info, relocation.symbol, symbol.size);
    }
}

static void add_unplaced(SharedReader *reader)
{
    const Elf *elf = reader->elf;
    reader->variable = alloc(elf->scope, elf->section_count * sizeof *reader->variable);
    reader->user = alloc(elf->scope, reader->symbols->count * sizeof *reader->user);
    for (size_t i = 1; i < elf->section_count; i++) {
        ElfSection section = elf_section(elf, i);
        if (is_relocations(&section))
            read_uses(reader, &section);
    }
}

const unsigned *shared_memory_by_section(const ElfSymbols *symbols, unsigned sm)
{
    const Elf *elf = symbols->elf;
    bool linked = elf->type != ELF_RELOCATABLE;
    SharedReader reader = {elf, symbols, alloc(elf->scope, elf->section_count * sizeof(unsigned))};
    for (size_t i = 1; i < elf->section_count; i++) {
        ElfSection section = elf_section(elf, i);
        bool has_reserve = linked && sm >= RESERVES_SINCE && section.size >= RESERVED;
        if (is_function_shared(&section) && section.info < elf->section_count)
            reader.bytes[section.info] = as_figure(section.size - (has_reserve ? RESERVED : 0));
    }
    if (!linked)
        add_unplaced(&reader);
    return reader.bytes;
}

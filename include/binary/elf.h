/* The sections and symbols of a 64-bit little-endian ELF file: a host's, or a cubin. */
#ifndef BINARY_ELF_H
#define BINARY_ELF_H

#include "binary/extent.h"

#define ELF_MAGIC "\177ELF"

enum { ELF_RELOCATABLE = 1, ELF_MACHINE_CUDA = 190 };
enum { SYMBOL_FUNCTION = 2 };

typedef struct {
    Scope *scope; /* owns the tables that are read */
    Extent file;
    unsigned abi_version, type, machine;
    uint32_t version, flags;
    size_t section_count;
    Str headers, section_names;
    uint64_t *allowance; /* the bytes of sections that may still be handed out */
} Elf;

typedef struct {
    const char *name;
    uint32_t type, link, info;
    uint64_t flags, offset, size;
} ElfSection;

typedef struct {
    const char *name;
    unsigned type, other;
    uint32_t section; /* 0 if it is undefined, or in none */
    uint64_t value, size;
} ElfSymbol;

typedef struct {
    const Elf *elf;
    size_t count;
    Str entries, names;
    Str sections; /* of a file with more than 65,279 sections: each symbol's */
} ElfSymbols;

typedef struct {
    uint64_t offset, addend;
    uint32_t symbol;
} ElfRelocation;

typedef struct {
    Str rest;
    bool has_addends; /* if not, each is stored at the relocation's offset */
} ElfRelocations;

Elf elf_open(Scope *scope, Extent file);
/* Fails if there is no such section. */
ElfSection elf_section(const Elf *elf, size_t index);
/*
 * Empty for a section that takes no room in the file. Fails once far more has been asked for than
 * the file holds, which only sections that overlap can bring about.
 */
Extent elf_extent(const Elf *elf, const ElfSection *section);
Str elf_bytes(const Elf *elf, const ElfSection *section);
/* Of a stripped file, the dynamic ones. */
ElfSymbols elf_symbols(const Elf *elf);
ElfSymbol elf_symbol(const ElfSymbols *symbols, size_t index);
bool is_relocations(const ElfSection *section);
ElfRelocations elf_relocations(const Elf *elf, const ElfSection *section);
/* Returns false at the end. */
bool elf_next_relocation(ElfRelocations *relocations, ElfRelocation *relocation);
/* The names of the shared libraries that it needs. */
Strings elf_needed(const Elf *elf);

#endif

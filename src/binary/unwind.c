/*
 * The section is 64-bit DWARF call frame information. Each function has a description: u32
 * 0xffffffff, u64 length, u64 offset of the common entry, u64 address, u64 size, then instructions.
 * Only the relocation of its address says which function that is.
 */
#include "binary/unwind.h"

#include <limits.h>

enum { LENGTH_AT = 4, LENGTH_END = 12, ADDRESS_AT = 20, INSTRUCTIONS_AT = 36 };
enum { CFA_OFFSET_EXTENDED = 0x05, CFA_DEF_CFA = 0x0c, REGISTER_SIZE = 4 };

/* By opcode. A digit is an operand of so many bytes, 'u' a LEB128 number, 'b' a counted block. */
static const char *const operands_of[] = {
    [0x00] = "",   /* nop */
    [0x02] = "1",  /* advance_loc1 */
    [0x03] = "2",  /* advance_loc2 */
    [0x04] = "4",  /* advance_loc4 */
    [0x05] = "uu", /* offset_extended */
    [0x06] = "u",  /* restore_extended */
    [0x07] = "u",  /* undefined */
    [0x08] = "u",  /* same_value */
    [0x09] = "uu", /* register */
    [0x0c] = "uu", /* def_cfa */
    [0x10] = "ub", /* expression */
    [0x16] = "ub", /* val_expression */
};

static bool take_number(Str *code, uint64_t *number)
{
    *number = 0;
    for (unsigned shift = 0; code->len && shift < 64; shift += 7) {
        uint8_t byte = (uint8_t)code->ptr[0];
        *code = str_after(*code, 1);
        *number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

/* Fills `numbers` with the LEB128 operands, of which there are at most two. */
static bool take_operands(Str *code, const char *operands, uint64_t *numbers)
{
    for (; *operands; operands++) {
        uint64_t skipped = 0;
        if (is_digit(*operands))
            skipped = (uint64_t)(*operands - '0');
        else if (!take_number(code, *operands == 'b' ? &skipped : numbers++))
            return false;
        if (skipped > code->len)
            return false;
        *code = str_after(*code, (size_t)skipped);
    }
    return true;
}

/* Before CUDA 13, later spills of a saved register are described too. Those are marked as well. */
static bool run_instructions(Str code, UnwindRecord *record)
{
    bool saved[UINT8_MAX + 1] = {0};
    while (code.len) {
        uint8_t opcode = (uint8_t)code.ptr[0];
        uint64_t numbers[2] = {0}; /* a register, and an offset */
        code = str_after(code, 1);
        if (opcode >= COUNT(operands_of) || !operands_of[opcode] ||
            !take_operands(&code, operands_of[opcode], numbers) || numbers[1] >= UINT_MAX)
            return false;
        if (opcode == CFA_OFFSET_EXTENDED && !saved[(uint8_t)numbers[0]]) {
            saved[(uint8_t)numbers[0]] = true;
            record->saved_bytes += REGISTER_SIZE;
        }
        if (opcode == CFA_DEF_CFA && numbers[1] > record->frame)
            record->frame = (unsigned)numbers[1];
    }
    return true;
}

/* The description whose address is at `offset`; empty if the relocation is of something else. */
static Str description_at(Str frames, uint64_t offset)
{
    if (offset < ADDRESS_AT || offset > frames.len)
        return STR("");
    Str entry = str_after(frames, (size_t)offset - ADDRESS_AT);
    uint64_t length = le64(entry.ptr + LENGTH_AT);
    bool fits = length <= entry.len - LENGTH_END && LENGTH_END + length >= INSTRUCTIONS_AT;
    return le32(entry.ptr) == UINT32_MAX && fits ? str_first(entry, LENGTH_END + length) : STR("");
}

static void read_relocations(const Elf *elf, const ElfSection *section, UnwindRecords *records)
{
    ElfSection target = elf_section(elf, section->info);
    Str frames = elf_bytes(elf, &target);
    ElfRelocations relocations = elf_relocations(elf, section);
    size_t unread = frames.len; /* descriptions do not overlap, so no byte is read twice */
    for (ElfRelocation address; elf_next_relocation(&relocations, &address);) {
        Str entry = description_at(frames, address.offset);
        if (!entry.len || entry.len > unread)
            continue;
        unread -= entry.len;
        UnwindRecord record = {address.symbol, relocations.has_addends
                                                   ? address.addend
                                                   : le64(entry.ptr + ADDRESS_AT)};
        if (run_instructions(str_after(entry, INSTRUCTIONS_AT), &record))
            PUSH(elf->scope, *records) = record;
    }
}

UnwindRecords unwind_records(const Elf *elf)
{
    UnwindRecords records = {0};
    for (size_t i = 1; i < elf->section_count; i++) {
        ElfSection section = elf_section(elf, i);
        if (is_relocations(&section) && (strcmp(section.name, ".rel.debug_frame") == 0 ||
                                         strcmp(section.name, ".rela.debug_frame") == 0))
            read_relocations(elf, &section, &records);
    }
    return records;
}

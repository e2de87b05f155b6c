/*
 * .nv.info, and .nv.info.NAME for each function, are lists of records: u8 format, u8 attribute, u16
 * value. With format 4, the value is the length of a payload that follows.
 */
#include "binary/functions.h"

#include "binary/shared_memory.h"
#include "binary/unwind.h"

#include <stdlib.h>

enum { SECTION_INFO = 0x70000000, SECTION_CALL_GRAPH = 0x70000001 };
enum { SYMBOL_IS_KERNEL = 0x10 };
enum { FUNCTIONS_MAX = 1 << 18, INSTRUCTION_SIZE = 16 };
enum { RECORD_HEADER_SIZE = 4, FORMAT_PAYLOAD = 4, WORD = 4, PAIR = 8 };
enum {
    INFO_MAX_THREADS = 0x05,
    INFO_REQUIRED_THREADS = 0x10,
    INFO_FRAME = 0x11,
    INFO_TOTAL_STACK = 0x12,
    INFO_REGISTER_CAP = 0x1b,
    INFO_REGISTERS = 0x2f,
    INFO_TOOLKIT = 0x37,
    INFO_CLUSTER_SIZE = 0x3d,
    INFO_EXPLICIT_CLUSTER = 0x3e,
    INFO_MAX_CLUSTER_RANK = 0x3f,
    INFO_BARRIERS = 0x4c,
    INFO_ANNOTATIONS = 0x55,
    INFO_BLOCKS_ARE_CLUSTERS = 0x5b,
};

static const struct {
    unsigned attribute;
    Keyword keyword;
} directives[] = {
    {INFO_MAX_THREADS, KW_MAXNTID},
    {INFO_REQUIRED_THREADS, KW_REQNTID},
    {INFO_CLUSTER_SIZE, KW_REQNCTAPERCLUSTER},
    {INFO_EXPLICIT_CLUSTER, KW_EXPLICITCLUSTER},
    {INFO_MAX_CLUSTER_RANK, KW_MAXCLUSTERRANK},
    {INFO_BLOCKS_ARE_CLUSTERS, KW_BLOCKSARECLUSTERS},
};

typedef struct {
    const Elf *elf;
    CubinFunctions functions;
    ElfSymbols symbols;
    const unsigned *shared;                  /* by section */
    CubinFunction **by_symbol, **by_section; /* NULL where there is none; the latter gives owners */
} FunctionReader;

typedef struct {
    unsigned attribute, value;
    Str payload;
} Record;

/* Takes the first record off `rest`. */
static Record next_record(const Elf *elf, Str *rest)
{
    bool has_payload = rest->len >= RECORD_HEADER_SIZE && rest->ptr[0] == FORMAT_PAYLOAD;
    size_t len = has_payload ? le16(rest->ptr + 2) : 0;
    if (rest->len < RECORD_HEADER_SIZE + len)
        damaged(elf->file.name, "a record of .nv.info is cut short");
    Record record = {(uint8_t)rest->ptr[1], le16(rest->ptr + 2),
                     (Str){rest->ptr + RECORD_HEADER_SIZE, len}};
    *rest = str_after(*rest, RECORD_HEADER_SIZE + len);
    return record;
}

/* Zero past the end. */
static uint32_t word_at(Str words, size_t index)
{
    return index < words.len / WORD ? le32(words.ptr + index * WORD) : 0;
}

static CubinFunction *function_of(const FunctionReader *reader, uint32_t symbol)
{
    return symbol < reader->symbols.count ? reader->by_symbol[symbol] : NULL;
}

static CubinFunction *owner_of(const FunctionReader *reader, uint32_t section)
{
    return section < reader->elf->section_count ? reader->by_section[section] : NULL;
}

static void read_symbols(FunctionReader *reader)
{
    Scope *scope = reader->elf->scope;
    ElfSymbols symbols = reader->symbols;
    size_t count = 0;
    for (size_t i = 0; i < symbols.count; i++)
        count += elf_symbol(&symbols, i).type == SYMBOL_FUNCTION;
    if (count > FUNCTIONS_MAX)
        fail("'%s' is too large: it has more than %d functions", reader->elf->file.name,
             FUNCTIONS_MAX);
    reader->functions.all.at = alloc(scope, count * sizeof(CubinFunction));
    reader->by_symbol = alloc(scope, symbols.count * sizeof(CubinFunction *));
    for (size_t i = 0; i < symbols.count; i++) {
        ElfSymbol symbol = elf_symbol(&symbols, i);
        if (symbol.type != SYMBOL_FUNCTION)
            continue;
        reader->by_symbol[i] = &reader->functions.all.at[reader->functions.all.len++];
        *reader->by_symbol[i] =
            (CubinFunction){symbol,
                            .is_kernel = symbol.section && (symbol.other & SYMBOL_IS_KERNEL),
                            .registers = UNKNOWN,
                            .frame = UNKNOWN,
                            .total_stack = UNKNOWN,
                            .saved_bytes = UNKNOWN,
                            .register_cap = UNKNOWN};
    }
}

/* Older toolkits keep the registers and barriers in the header of the code's section. */
static void claim_section(FunctionReader *reader, CubinFunction *function)
{
    ElfSection code = elf_section(reader->elf, function->symbol.section);
    reader->by_section[function->symbol.section] = function;
    function->shared = reader->shared[function->symbol.section];
    function->barriers = code.flags >> 20 & 0x7f;
    if (code.info >> 24)
        function->registers = code.info >> 24;
}

static int by_address(const void *a, const void *b)
{
    uint64_t left = (*(CubinFunction *const *)a)->symbol.value;
    uint64_t right = (*(CubinFunction *const *)b)->symbol.value;
    return compare_numbers(left, right);
}

static void group_by_section(FunctionReader *reader)
{
    Scope *scope = reader->elf->scope;
    reader->by_section = alloc(scope, reader->elf->section_count * sizeof(CubinFunction *));
    EACH (CubinFunction, function, reader->functions.all)
        if (function->symbol.section && !function->symbol.value &&
            !owner_of(reader, function->symbol.section))
            claim_section(reader, function);
    EACH (CubinFunction, function, reader->functions.all) {
        function->owner = owner_of(reader, function->symbol.section);
        if (function->owner && function->symbol.value)
            PUSH(scope, function->owner->helpers) = function;
    }
    EACH (CubinFunction, function, reader->functions.all)
        if (function->helpers.len)
            qsort(function->helpers.at, function->helpers.len, sizeof(CubinFunction *), by_address);
}

/* The function whose code is at `offset` in the section of `owner`. */
static CubinFunction *function_at(CubinFunction *owner, uint64_t offset)
{
    size_t low = 0, high = owner->helpers.len;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (owner->helpers.at[middle]->symbol.value <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? owner->helpers.at[low - 1] : owner;
}

/* From sm_70 on an instruction has 128 bits: the opcode in 0-11, and a width in 73-75. */
static bool count_spill(CubinFunction *function, const char *instruction)
{
    enum { STL = 0x387, STL_UNIFORM = 0x987, LDL = 0x983 };
    static const unsigned widths[] = {1, 1, 2, 2, 4, 8, 16, UNKNOWN};
    unsigned opcode = le16(instruction) & 0xfff, width = widths[instruction[9] >> 1 & 7];
    if (opcode == STL || opcode == STL_UNIFORM)
        function->spill_stores = figure_sum(function->spill_stores, width);
    else if (opcode == LDL)
        function->spill_loads = figure_sum(function->spill_loads, width);
    else
        return false;
    return true;
}

/* Pairs of a kind and an offset in the code. */
static void read_annotations(const Elf *elf, CubinFunction *owner, Str pairs)
{
    enum { SPILL = 1 };
    ElfSection section = elf_section(elf, owner->symbol.section);
    Extent code = extent_part(elf->file, section.offset, section.size, "a section");
    for (; pairs.len >= PAIR && !owner->spills_unreadable; pairs = str_after(pairs, PAIR)) {
        char instruction[INSTRUCTION_SIZE];
        uint32_t offset = word_at(pairs, 1);
        bool readable = word_at(pairs, 0) == SPILL && offset + sizeof instruction <= code.size;
        if (readable)
            extent_copy(code, offset, instruction, sizeof instruction, "an instruction");
        owner->spills_unreadable =
            !readable || !count_spill(function_at(owner, offset), instruction);
    }
}

static void read_directive(const Elf *elf, CubinFunction *owner, Keyword keyword, Str operands)
{
    if (!owner->tuning)
        owner->tuning = alloc(elf->scope, sizeof *owner->tuning);
    Setting setting = {keyword, keywords[keyword].operands, {1, 1, 1}};
    for (size_t i = 0; i < setting.count; i++)
        setting.value[i] = word_at(operands, i);
    while (setting.count > 1 && setting.value[setting.count - 1] == 1)
        setting.count--;
    owner->tuning->of[keyword] = setting;
}

static void read_own_record(const Elf *elf, CubinFunction *owner, const Record *record)
{
    if (record->attribute == INFO_REGISTER_CAP)
        owner->register_cap = record->value;
    else if (record->attribute == INFO_BARRIERS)
        owner->barriers = record->value & 0xff;
    else if (record->attribute == INFO_TOOLKIT)
        owner->toolkit = word_at(record->payload, 0);
    else if (record->attribute == INFO_ANNOTATIONS)
        read_annotations(elf, owner, record->payload);
    for (size_t i = 0; i < COUNT(directives); i++)
        if (record->attribute == directives[i].attribute)
            read_directive(elf, owner, directives[i].keyword, record->payload);
}

/* Its payload is a symbol's index and a figure. */
static void read_module_record(const FunctionReader *reader, const Record *record)
{
    CubinFunction *function = function_of(reader, word_at(record->payload, 0));
    if (!function || record->payload.len < PAIR)
        return;
    if (record->attribute == INFO_REGISTERS)
        function->registers = word_at(record->payload, 1);
    else if (record->attribute == INFO_FRAME)
        function->frame = word_at(record->payload, 1);
    else if (record->attribute == INFO_TOTAL_STACK)
        function->total_stack = word_at(record->payload, 1);
}

static void read_info(const FunctionReader *reader, const ElfSection *section)
{
    CubinFunction *owner = owner_of(reader, section->info);
    for (Str rest = elf_bytes(reader->elf, section); rest.len;) {
        Record record = next_record(reader->elf, &rest);
        if (owner)
            read_own_record(reader->elf, owner, &record);
        else if (!section->info)
            read_module_record(reader, &record);
    }
}

/* Lists of pairs, each list begun by (0, -N). The first of a pair is a symbol's index. */
static void read_call_graph(FunctionReader *reader, const ElfSection *section)
{
    enum { CALLS = 1, ADDRESSES_TAKEN = 2, INDIRECT_CALLS = 3 };
    uint32_t list = CALLS;
    for (Str rest = elf_bytes(reader->elf, section); rest.len >= PAIR;
         rest = str_after(rest, PAIR)) {
        CubinFunction *function = function_of(reader, word_at(rest, 0));
        CubinFunction *callee = function_of(reader, word_at(rest, 1));
        if (!word_at(rest, 0))
            list = 0 - word_at(rest, 1);
        else if (function && list == CALLS && callee)
            PUSH(reader->elf->scope, function->callees) = callee;
        else if (function && list == ADDRESSES_TAKEN)
            PUSH(reader->elf->scope, reader->functions.address_taken) = function;
        else if (function && list == INDIRECT_CALLS)
            function->calls_indirectly = true;
    }
}

/* From sm_90 on, .nv.info gives every helper a frame of 0, and only these records have it. */
static void read_unwind_records(const FunctionReader *reader)
{
    UnwindRecords records = unwind_records(reader->elf);
    EACH (const UnwindRecord, record, records) {
        const CubinFunction *base = function_of(reader, record->symbol);
        if (!base || !base->owner)
            continue;
        uint64_t address = base->symbol.value + record->offset;
        CubinFunction *function = function_at(base->owner, address);
        if (function->symbol.value != address)
            continue;
        function->saved_bytes = record->saved_bytes;
        if (function != function->owner)
            function->frame = record->frame;
    }
}

/* The N of "R1 = R1 - N" in its own code: an add of a negative immediate, in bits 32-63. */
static unsigned frame_in_prologue(const Elf *elf, const CubinFunction *owner)
{
    enum { STACK_POINTER = 1, OPERAND_FORM = 0xe00, FORM_IMMEDIATE = 0x800 };
    ElfSection section = elf_section(elf, owner->symbol.section);
    Str code = str_first(elf_bytes(elf, &section), (size_t)owner->helpers.at[0]->symbol.value);
    for (; code.len >= INSTRUCTION_SIZE; code = str_after(code, INSTRUCTION_SIZE))
        if ((le16(code.ptr) & OPERAND_FORM) == FORM_IMMEDIATE && code.ptr[2] == STACK_POINTER &&
            code.ptr[3] == STACK_POINTER && le32(code.ptr + 4) > INT32_MAX)
            return 0 - le32(code.ptr + 4);
    return 0;
}

/* Where helpers have frames of their own, .nv.info may add those to the kernel's. */
static void separate_frame(const Elf *elf, CubinFunction *owner, bool decodable)
{
    bool helper_has_frame = false;
    EACH (CubinFunction *, helper, owner->helpers)
        helper_has_frame |= (*helper)->frame > 0;
    if (helper_has_frame && owner->frame)
        owner->frame = decodable ? frame_in_prologue(elf, owner) : UNKNOWN;
}

CubinFunctions cubin_functions(const Elf *elf, unsigned sm)
{
    FunctionReader reader = {elf, .symbols = elf_symbols(elf)};
    reader.shared = shared_memory_by_section(&reader.symbols, sm);
    read_symbols(&reader);
    group_by_section(&reader);
    for (size_t i = 1; i < elf->section_count; i++) {
        ElfSection section = elf_section(elf, i);
        if (section.type == SECTION_INFO)
            read_info(&reader, &section);
        else if (section.type == SECTION_CALL_GRAPH)
            read_call_graph(&reader, &section);
    }
    read_unwind_records(&reader);
    EACH (CubinFunction, function, reader.functions.all)
        separate_frame(elf, function, sm >= ENCODING_KNOWN_SINCE);
    return reader.functions;
}

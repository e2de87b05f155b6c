/*
 * LLVM and nvcc name the blocks of a function by number: $L__BB7_1, $L__BB7_2 and so on. These are
 * a tenth of all statements, so they are kept in an array, without hashing. That holds for the
 * function's outermost block, and until any other name starts like theirs. From then on such names
 * are ordinary locals, and those in the array are only looked up.
 */
#ifndef NAMES_BLOCK_LABELS_H
#define NAMES_BLOCK_LABELS_H

#include "diag/finding.h"
#include "names/type.h"

enum { BLOCK_STEM_MAX = 16, BLOCK_NAME_READ = BLOCK_STEM_MAX + 8, BLOCK_NUMBERS = 1 << 16 };

/* Where a label was used that is not declared yet. */
typedef struct {
    SourceLine source_line;
    Place *kept; /* NULL while the use is in the window */
} ForwardPlace;

typedef struct {
    Declaration declaration; /* it has no type until the label is declared */
    uint64_t used;           /* the offset of its first use, if that came before; or else 0 */
    ForwardPlace place;      /* of that use */
} BlockLabel;

typedef struct {
    Scope *scope;
    uint64_t stem[2], stem_mask[2]; /* "$L__BB7_", padded with zeros */
    size_t stem_len;
    BlockLabel *at;      /* by number */
    uint16_t *mentioned; /* the numbers, in the order of their first mention */
    size_t cap, count;
    bool closed; /* to new labels, for the rest of the function */
    bool barred; /* for the rest of the module */
} BlockLabels;

static inline bool is_block_name(Str name)
{
    return name.ptr[0] == '$' && str_starts(name, "$L__BB");
}

/* BLOCK_NUMBERS unless the name is the stem and a number. BLOCK_NAME_READ bytes are read. */
static inline size_t block_number(const BlockLabels *labels, Str name)
{
    const uint64_t zeros = 0x3030303030303030, high = 0xf0f0f0f0f0f0f0f0;
    uint64_t words[2], digits;
    size_t count = name.len - labels->stem_len;
    memcpy(words, name.ptr, sizeof words);
    memcpy(&digits, name.ptr + labels->stem_len, sizeof digits);
    bool octal = ((digits & 0xff) == '0') & (count > 1);
    digits = (digits ^ zeros) << (64 - 8 * count) % 64;
    if (((words[0] ^ labels->stem[0]) & labels->stem_mask[0]) |
        ((words[1] ^ labels->stem[1]) & labels->stem_mask[1]) | (digits & high) | (count - 1 >= 8) |
        octal)
        return BLOCK_NUMBERS;
    /* Each step joins neighbours: digits into pairs, pairs into fours, and the two fours. */
    digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
    digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffff;
    return min_size((uint32_t)(digits * 10000 + (digits >> 32)), BLOCK_NUMBERS);
}

static inline BlockLabel *block_mention(BlockLabels *labels, size_t number)
{
    BlockLabel *label = &labels->at[number];
    labels->mentioned[labels->count] = (uint16_t)number;
    labels->count += !(label->used | (uintptr_t)label->declaration.type);
    return label;
}

/* The label of this name, for the caller to use or declare. NULL if it cannot be one of these. */
BlockLabel *block_labels_enter(BlockLabels *labels, Str name);
/* NULL if it was neither used nor declared. */
BlockLabel *block_labels_find(const BlockLabels *labels, Str name);
/* Of the label that was mentioned as the `index`th. The text belongs to `scope`. */
char *block_label_name(Scope *scope, const BlockLabels *labels, size_t index);
void block_labels_clear(BlockLabels *labels);

#endif

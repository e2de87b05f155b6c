#include "names/block_labels.h"

enum { FIRST_CAP = 16 };

static size_t number_of(const BlockLabels *labels, Str name)
{
    char padded[BLOCK_NAME_READ] = {0};
    if (!labels->stem_len || name.len > sizeof padded)
        return BLOCK_NUMBERS;
    return block_number(labels, (Str){memcpy(padded, name.ptr, name.len), name.len});
}

static void take_stem(BlockLabels *labels, Str name)
{
    while (is_digit(name.ptr[name.len - 1]))
        name.len--;
    if (name.len > BLOCK_STEM_MAX)
        return;
    memset(labels->stem, 0, sizeof labels->stem);
    memset(labels->stem_mask, 0, sizeof labels->stem_mask);
    memcpy(labels->stem, name.ptr, name.len);
    memset(labels->stem_mask, 0xff, name.len);
    labels->stem_len = name.len;
}

static void grow(BlockLabels *labels, size_t number)
{
    size_t cap = max_size(labels->cap, FIRST_CAP);
    while (cap <= number)
        cap *= 2;
    labels->at = resize(labels->scope, labels->at, cap * sizeof *labels->at);
    memset(labels->at + labels->cap, 0, (cap - labels->cap) * sizeof *labels->at);
    labels->mentioned =
        resize(labels->scope, labels->mentioned, (cap + 1) * sizeof *labels->mentioned);
    labels->cap = cap;
}

BlockLabel *block_labels_enter(BlockLabels *labels, Str name)
{
    if (labels->closed || !is_block_name(name))
        return NULL;
    if (!labels->count)
        take_stem(labels, name);
    size_t number = number_of(labels, name);
    if (number == BLOCK_NUMBERS)
        return NULL;
    if (number >= labels->cap)
        grow(labels, number);
    return block_mention(labels, number);
}

BlockLabel *block_labels_find(const BlockLabels *labels, Str name)
{
    size_t number = labels->count && is_block_name(name) ? number_of(labels, name) : BLOCK_NUMBERS;
    BlockLabel *label = number < labels->cap ? &labels->at[number] : NULL;
    return label && (label->used || label->declaration.type) ? label : NULL;
}

char *block_label_name(Scope *scope, const BlockLabels *labels, size_t index)
{
    return format(scope, "%.*s%u", (int)labels->stem_len, (const char *)labels->stem,
                  labels->mentioned[index]);
}

void block_labels_clear(BlockLabels *labels)
{
    for (size_t i = 0; i < labels->count; i++)
        labels->at[labels->mentioned[i]] = (BlockLabel){0};
    labels->count = 0;
    labels->closed = labels->barred;
}

/*
 * The opcode spellings that the parser has already reported. A module has millions of statements
 * but a few hundred spellings, so nearly every statement is one look-up here and a skip.
 */
#ifndef PARSE_FORMS_H
#define PARSE_FORMS_H

#include "base/str.h"

enum { FORM_LEN_MAX = 32, FORM_BITS = 11, FORMS_MAX = 512 };

typedef struct {
    uint64_t words[FORM_LEN_MAX / 8];
} FormKey;

/* Zeroed is empty. */
typedef struct {
    uint16_t slots[1 << FORM_BITS]; /* open addressing: 0 is free, otherwise an index in `keys` */
    size_t count;
    FormKey keys[FORMS_MAX + 1];
} Forms;

/* `text` must be readable for FORM_LEN_MAX bytes, and `len` at most that. */
static inline FormKey form_key(const char *text, size_t len)
{
    static const uint64_t masks[2 * FORM_LEN_MAX / 8] = {UINT64_MAX, UINT64_MAX, UINT64_MAX,
                                                         UINT64_MAX};
    FormKey key, mask;
    memcpy(&key, text, sizeof key);
    memcpy(&mask, (const char *)masks + FORM_LEN_MAX - len, sizeof mask);
    return (FormKey){{key.words[0] & mask.words[0], key.words[1] & mask.words[1],
                      key.words[2] & mask.words[2], key.words[3] & mask.words[3]}};
}

/* The slot that holds `key`, or the free one where it would go. */
static inline uint16_t *forms_slot(Forms *forms, FormKey key)
{
    const uint64_t *a = key.words;
    uint64_t hash = (a[0] + a[2]) * 0x9e3779b97f4a7c15 + (a[1] + a[3]) * 0xd6e8feb86659fd93;
    for (size_t i = hash >> (64 - FORM_BITS);; i = (i + 1) % COUNT(forms->slots)) {
        const uint64_t *b = forms->keys[forms->slots[i]].words;
        if (!((a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2]) | (a[3] ^ b[3])) || !forms->slots[i])
            return &forms->slots[i];
    }
}

static inline void forms_clear(Forms *forms)
{
    memset(forms->slots, 0, sizeof forms->slots);
    forms->keys[0] = (FormKey){{0}};
    forms->count = 0;
}

/* Returns false if `form`, which is in the window, was there already. */
static inline bool forms_add(Forms *forms, Str form)
{
    if (form.len > FORM_LEN_MAX)
        return true;
    if (forms->count == FORMS_MAX)
        forms_clear(forms);
    FormKey key = form_key(form.ptr, form.len);
    uint16_t *slot = forms_slot(forms, key);
    if (*slot)
        return false;
    *slot = (uint16_t)++forms->count;
    forms->keys[*slot] = key;
    return true;
}

#endif

/*
 * The opcode spellings that the parser has already reported. A module has millions of statements
 * but a few hundred spellings, so nearly every statement is one look-up here and a skip.
 */
#ifndef PARSE_FORMS_H
#define PARSE_FORMS_H

#include "base/str.h"

enum { FORM_LEN_MAX = 32, FORM_BITS = 12, FORMS_MAX = 512 };

typedef uint64_t FormHalf __attribute__((vector_size(FORM_LEN_MAX / 2)));

/* A spelling, padded with zeros. */
typedef struct {
    FormHalf first, second;
} FormKey;

/* Start with forms_clear. */
typedef struct {
    uint16_t slots[1 << FORM_BITS]; /* open addressing: 0 is free, otherwise an index in `keys` */
    size_t count;
    FormKey keys[FORMS_MAX + 1];
} Forms;

static inline FormHalf form_half(const char *text)
{
    FormHalf half;
    memcpy(&half, text, sizeof half);
    return half;
}

/* `text` must be readable for FORM_LEN_MAX bytes, and `len` at most that. */
static inline FormKey form_key(const char *text, size_t len)
{
    static const uint64_t masks[2 * FORM_LEN_MAX / 8] = {UINT64_MAX, UINT64_MAX, UINT64_MAX,
                                                         UINT64_MAX};
    const char *mask = (const char *)masks + FORM_LEN_MAX - len;
    return (FormKey){form_half(text) & form_half(mask),
                     form_half(text + sizeof(FormHalf)) & form_half(mask + sizeof(FormHalf))};
}

/* The slot that holds `key`, or the free one where it would go. */
static inline uint16_t *forms_slot(Forms *forms, FormKey key)
{
    FormHalf sum = key.first + key.second;
    uint64_t hash = sum[0] * 0x9e3779b97f4a7c15 + sum[1] * 0xd6e8feb86659fd93;
    for (size_t i = hash >> (64 - FORM_BITS);; i = (i + 1) % COUNT(forms->slots)) {
        const FormKey *other = &forms->keys[forms->slots[i]];
        FormHalf difference = (key.first ^ other->first) | (key.second ^ other->second);
        if (__builtin_expect(!(difference[0] | difference[1]), 1) || !forms->slots[i])
            return &forms->slots[i];
    }
}

void forms_clear(Forms *forms);
/* Returns false if the key was there already. */
bool forms_add(Forms *forms, FormKey key);
/* For a spelling of any length, which is in the window. */
FormKey form_key_of(Str spelling);
/* For an opcode whose needs depend on its operands: equal keys mean equal shapes. */
FormKey form_key_with(Str opcode, Str operands);

#endif

/*
 * The opcode spellings that the parser has already reported. A module has millions of statements
 * but a few hundred spellings, so nearly every statement is one look-up here and a skip.
 */
#ifndef PARSE_FORMS_H
#define PARSE_FORMS_H

#include "base/str.h"

#define LIKELY(condition) __builtin_expect(!!(condition), 1)

enum { FORM_LEN_MAX = 32, OPENING_LEN_MAX = 21, FORM_BITS = 12, FORMS_MAX = 1024 };

/* A spelling padded with zeros, an opening or a digest; each has bytes that the others lack. */
typedef struct {
    uint64_t a, b, c, d;
} FormKey;

/* Start with forms_clear. */
typedef struct {
    uint16_t slots[1 << FORM_BITS]; /* open addressing: 0 is free, otherwise an index in `keys` */
    size_t count;
    FormKey keys[FORMS_MAX + 1];
} Forms;

static inline uint64_t form_word(const char *text)
{
    uint64_t word;
    memcpy(&word, text, sizeof word);
    return word;
}

/* `text` must be readable for FORM_LEN_MAX bytes, and `len` at most that. */
static inline FormKey form_key(const char *text, size_t len)
{
    static const uint64_t masks[2 * FORM_LEN_MAX / 8] = {UINT64_MAX, UINT64_MAX, UINT64_MAX,
                                                         UINT64_MAX};
    const char *mask = (const char *)masks + FORM_LEN_MAX - len;
    return (FormKey){form_word(text) & form_word(mask), form_word(text + 8) & form_word(mask + 8),
                     form_word(text + 16) & form_word(mask + 16),
                     form_word(text + 24) & form_word(mask + 24)};
}

/*
 * An opening is an opcode of `len` bytes, at most OPENING_LEN_MAX, with the three after it, which
 * show that no modifier follows. Three loads overlap to cover it, and so need no masks; for a short
 * opcode they take in up to five bytes before it.
 */
static inline FormKey form_key_opening(const char *opcode, size_t len)
{
    return (FormKey){form_word(opcode), form_word(opcode + len / 2 - 2),
                     form_word(opcode + len - 5), len};
}

static inline bool form_key_is(const FormKey *kept, FormKey key)
{
    return LIKELY(kept->a == key.a) && LIKELY(kept->b == key.b) && LIKELY(kept->c == key.c) &&
           LIKELY(kept->d == key.d);
}

static inline size_t forms_home(FormKey key)
{
    return (key.a + key.b + 2 * key.c) * 0x9e3779b97f4a7c15 >> (64 - FORM_BITS);
}

static inline bool forms_has(const Forms *forms, FormKey key)
{
    for (size_t i = forms_home(key);; i = (i + 1) % COUNT(forms->slots)) {
        size_t index = forms->slots[i];
        if (!LIKELY(index))
            return false;
        if (form_key_is(&forms->keys[index], key))
            return true;
    }
}

void forms_clear(Forms *forms);
/* Returns false if the key was there already. */
bool forms_add(Forms *forms, FormKey key);
/* For a spelling of any length, which is in the window. */
FormKey form_key_of(Str spelling);
/* For an opcode whose needs depend on its operands, likewise: equal keys mean equal shapes. */
FormKey form_key_with(Str opcode, Str operands);

#endif

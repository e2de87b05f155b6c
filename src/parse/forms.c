#include "parse/forms.h"

#include "base/map.h"

void forms_clear(Forms *forms)
{
    memset(forms->slots, 0, sizeof forms->slots);
    forms->count = 0;
}

bool forms_add(Forms *forms, FormKey key)
{
    if (forms_has(forms, key))
        return false;
    if (forms->count == FORMS_MAX)
        forms_clear(forms);
    size_t i = forms_home(key);
    while (forms->slots[i])
        i = (i + 1) % COUNT(forms->slots);
    forms->slots[i] = (uint16_t)++forms->count;
    forms->keys[forms->count] = key;
    return true;
}

static FormKey digest_key(Digest digest)
{
    return (FormKey){UINT64_MAX, digest.low, digest.high};
}

FormKey form_key_of(Str spelling)
{
    return spelling.len <= FORM_LEN_MAX ? form_key(spelling.ptr, spelling.len)
                                        : digest_key(digest_of(spelling));
}

/* Eight bytes, with all digits (and the six signs after them in ASCII) alike. */
static uint64_t without_digits(uint64_t word)
{
    const uint64_t each = 0x0101010101010101, high = 0xf0 * each;
    uint64_t others = ((((word ^ '0' * each) & high) >> 4) + 0x0f * each) & 0x10 * each;
    return word & (high | (others - (others >> 4)));
}

FormKey form_key_with(Str opcode, Str operands)
{
    Digest digest = digest_with(digest_of(opcode), operands.len);
    for (size_t i = 0; i < operands.len; i += sizeof(uint64_t)) {
        size_t beyond = sizeof(uint64_t) - min_size(operands.len - i, sizeof(uint64_t));
        digest = digest_with(digest, without_digits(form_word(operands.ptr + i)) << 8 * beyond);
    }
    return digest_key(digest);
}

#include "parse/forms.h"

#include "base/map.h"
#include "parse/scan.h"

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

/* How an operand starts, with all numbers alike and all registers but predicates alike. */
static uint64_t operand_start(const char *c)
{
    while (*c == ' ' || *c == '\t')
        c++;
    bool percent = *c == '%';
    if (c[percent] == 'p' || *c == '_')
        return (uint64_t)c[0] | (uint64_t)(1 + is_word(c[1 + percent]) + is_digit(c[1 + percent]))
                                    << 8;
    return is_digit(*c) ? '0' : (unsigned char)*c;
}

FormKey form_key_with(Str opcode, Str operands)
{
    Digest digest = digest_with(digest_of(opcode), operand_start(operands.ptr));
    for (const char *c = operands.ptr; c < operands.ptr + operands.len; c++)
        if (*c == ',' || *c == '|' || *c == ']' || *c == '}' || *c == ')' || *c == '\n')
            digest = digest_with(digest, operand_start(c + 1) << 8 | (unsigned char)*c);
    return digest_key(digest);
}

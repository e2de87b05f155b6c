/* Matching instruction forms against the patterns that instruction.h describes. */
#ifndef ISA_FORM_H
#define ISA_FORM_H

#include "base/str.h"

enum { FORM_WORDS_MAX = 31 };

/* A form, taken apart once so that many patterns can be tried on it. */
typedef struct {
    Str opcode; /* "ld", or "%tid" */
    /* Its modifiers, without dots, and then its traits. A special register is its own only word. */
    Str words[FORM_WORDS_MAX];
    unsigned count;
    bool overlong; /* there were more words than fit */
    uint64_t seen; /* the word_bit of each: rules out most words without a search */
} Form;

/* One of 64 bits, from the first two letters: "global" is bit (7 * 'g' + 'l') % 64 = 61. */
static inline uint64_t word_bit(Str word)
{
    unsigned second = word.len > 1 ? (unsigned char)word.ptr[1] : 0;
    return word.len ? (uint64_t)1 << (((unsigned char)word.ptr[0] * 7u + second) & 63) : 0;
}

/* A flag that ptxas lets one repeat, such as .sat, is kept once. */
void form_split(Form *form, Str text);
/* Whether the words fit `pattern`, which here has no opcode word. "" fits every form. */
bool form_fits(const Form *form, Str pattern);
/* `names` is a list such as "cta|shared*". */
bool word_is_among(Str word, Str names);
/* The first of the form's words that is among `names`; or an empty Str. */
Str form_find(const Form *form, Str names);
/* Removes the word at `index` if it is among `names`, and says whether it was. */
bool form_drop(Form *form, unsigned index, Str names);

static inline bool form_has(const Form *form, const char *pattern)
{
    return form_fits(form, str_of(pattern));
}

#endif

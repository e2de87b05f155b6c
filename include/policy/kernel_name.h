/* One kernel's name in every form that a pattern is tried on, each worked out when first needed. */
#ifndef POLICY_KERNEL_NAME_H
#define POLICY_KERNEL_NAME_H

#include "base/demangle.h"

/*
 * A spelling is a NameForm as ptxpost prints it, or one of these. People also paste names from
 * llvm-cxxfilt, which writes lambdas and the addresses of functions in its own way.
 */
enum { SPELLING_LLVM_INSTANCE = NAME_FORM_COUNT, SPELLING_LLVM_SIGNATURE, SPELLING_COUNT };

typedef struct {
    const char *symbol;
    size_t symbol_len;
    bool mangled;    /* if not, the symbol is its only spelling */
    bool unreadable; /* a readable name was asked for, and no demangler could give it */
    Buf text[SPELLING_COUNT], squeezed[SPELLING_COUNT], folded;
    unsigned made, squeezed_made; /* a bit for each spelling */
    void *match_data;             /* PCRE2's, once a regex has been tried */
    Scope *scope;
} KernelName;

KernelName *name_new(Scope *scope);
/* `symbol` must last until the next call. */
void name_set(KernelName *name, const char *symbol);
/* Empty if the name has no such spelling, and for a bare form that equals the instance form. */
Str name_text(KernelName *name, unsigned spelling);
/* The same without spaces, and NUL-terminated. */
Str name_squeezed(KernelName *name, unsigned spelling);
/* The same in lower case, valid until the next call. */
const char *name_folded(KernelName *name, unsigned spelling);
/* How many spellings, from the first, are worth trying for a pattern with this text. */
uint8_t spellings_for(const char *pattern);

/* Copies `text` without its spaces to `to`, which may be the same place. Returns the length. */
size_t squeeze(char *to, Str text);

#endif

/* The readable names of C++ and Rust symbols. */
#ifndef BASE_DEMANGLE_H
#define BASE_DEMANGLE_H

#include "base/buf.h"

enum { DEMANGLED_MAX = 1 << 20 };

typedef enum {
    NAME_SYMBOL,    /* _ZN2ns7stencilIfLi64EEEvPT_ */
    NAME_INSTANCE,  /* ns::stencil<float, 64> */
    NAME_BARE,      /* ns::stencil */
    NAME_SIGNATURE, /* void ns::stencil<float, 64>(float*) */
    NAME_FORM_COUNT
} NameForm;

/* The demangler's stack grows with the symbol, so a longer one is not demangled. */
enum { MANGLED_MAX = 16 << 10 };

/* Whether it has the prefix of a C++ or Rust symbol. */
bool is_mangled(const char *symbol);
/* Whether it also goes on as a function's does, which the C names _Reset and _Zero do not. */
bool has_mangled_name(const char *symbol);
/* Appends `symbol` in `form`. Returns false, and appends nothing, if it has no such form. */
bool demangle(Buf *out, const char *symbol, NameForm form);
/* The same, for a readable form, exactly as llvm-cxxfilt spells it. */
bool demangle_as_llvm(Buf *out, const char *symbol, NameForm form);
/* Appends the instance form, or the symbol if there is none. */
void readable_name(Buf *out, const char *symbol);
/* The signature form, or the symbol if there is none: what baselines go by. */
char *full_name(Scope *scope, const char *symbol);
/* The bare form, given the instance form. */
Str name_without_arguments(Str instance);

#endif

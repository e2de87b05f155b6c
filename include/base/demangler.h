/*
 * The two libraries behind base/demangle.h. libiberty comes first: it reads Rust, and numbers back
 * references as nvcc does. LLVM's demangler reads what clang has added to the C++ mangling.
 */
#ifndef BASE_DEMANGLER_H
#define BASE_DEMANGLER_H

#include "base/demangle.h"

typedef enum {
    DEMANGLE_DONE,
    DEMANGLE_DECLINED,  /* this library cannot read the symbol */
    DEMANGLE_TOO_LARGE, /* the name passes DEMANGLED_MAX, or takes too long to spell */
} DemangleStatus;

typedef struct {
    /* Appends the instance or the signature form; on failure it may leave a part behind. */
    DemangleStatus (*run)(Buf *out, const char *symbol, NameForm form);
    /* False where `run` might take exponential time, which neither library guards against. */
    bool (*is_quick)(const char *symbol, NameForm form);
} Demangler;

extern const Demangler gnu_demangler, llvm_demangler;

/* Appends a name from LLVM's demangler in libiberty's spelling of lambdas and closing brackets. */
void respell_as_gnu(Buf *out, Str name);

/* As demangler->run, but in a child process that is stopped after a fifth of a second of work. */
DemangleStatus demangle_in_child(const Demangler *demangler, Buf *out, const char *symbol,
                                 NameForm form);

#endif

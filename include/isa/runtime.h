/* Names that the toolchain gives a meaning. */
#ifndef ISA_RUNTIME_H
#define ISA_RUNTIME_H

#include "base/str.h"

/* The driver supplies it, so it needs no linker, and adds nothing to a kernel's figures. */
static inline bool is_system_call(Str name)
{
    return str_is(name, "vprintf") || str_is(name, "malloc") || str_is(name, "free") ||
           str_is(name, "__assertfail");
}

/* ptxas has its own declaration of it, and so does not miss a definition or an .extern. */
static inline bool is_known_to_ptxas(Str name)
{
    return is_system_call(name) || str_is(name, "vfprintf") || str_is(name, "__profile") ||
           str_is(name, "cudaGraphLaunch") || str_starts(name, "__cuda_syscall");
}

/* OptiX supplies it, even undeclared; ptxas never sees such a module. */
static inline bool is_optix_call(Str name)
{
    return str_starts(name, "_optix_") || str_starts(name, "_rt_");
}

/* Either of those, or a part of the device runtime. */
static inline bool is_runtime_call(Str name)
{
    return is_system_call(name) || is_optix_call(name) || str_starts(name, "cuda") ||
           str_starts(name, "__cuda") || str_starts(name, "cnp") || str_starts(name, "__nv");
}

/* Compilers number string literals and constant initial values anew in each module. */
static inline bool is_literal_name(Str name)
{
    return str_starts(name, "$str") || str_starts(name, "_$_str") ||
           str_starts(name, "__unnamed_") || str_starts(name, "__const_$_") ||
           str_starts(name, "__const$");
}

#endif

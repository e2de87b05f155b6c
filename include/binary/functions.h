/* The functions of a cubin, kernels among them, with what its tables say of each. */
#ifndef BINARY_FUNCTIONS_H
#define BINARY_FUNCTIONS_H

#include "binary/elf.h"
#include "isa/cap.h"
#include "isa/resources.h"

/* Older GPUs encode their instructions in other ways. */
enum { ENCODING_KNOWN_SINCE = 70 };

/*
 * Without -rdc, ptxas puts a copy of each callee into the kernel's own section, after the kernel.
 * Those copies are `helpers`. Any other function has a section to itself, and is its `owner`.
 */
typedef struct CubinFunction {
    ElfSymbol symbol;
    bool is_kernel;
    struct CubinFunction *owner;
    VEC(struct CubinFunction *) helpers; /* in order of address */
    VEC(struct CubinFunction *) callees; /* in other sections, or undefined */
    bool calls_indirectly;

    unsigned registers, frame, total_stack; /* each UNKNOWN unless the cubin states it */
    unsigned spill_stores, spill_loads;     /* the marked instructions in its own code */
    unsigned saved_bytes; /* its callers' registers that it stores; UNKNOWN without a record */
    size_t visited;       /* for walks of the call graph */
    bool stack_summed;    /* in an unlinked cubin, `total_stack` has been worked out */

    /* Set only for an owner. */
    unsigned toolkit; /* of the ptxas that compiled it; 0 if it does not say */
    unsigned barriers, shared, register_cap;
    bool spills_unreadable; /* a marked instruction is not one of those known */
    Tuning *tuning;         /* NULL if it has no directive */
} CubinFunction;

typedef struct {
    VEC(CubinFunction) all; /* in order of symbol */
    VEC(CubinFunction *) address_taken;
} CubinFunctions;

/* They belong to the file's scope. */
CubinFunctions cubin_functions(const Elf *elf, unsigned sm);

#endif

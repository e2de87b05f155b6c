/* What a cubin's .debug_frame says of each function's stack. ptxas writes it without -g too. */
#ifndef BINARY_UNWIND_H
#define BINARY_UNWIND_H

#include "binary/elf.h"

typedef struct {
    uint32_t symbol; /* the function's code begins at `offset` from this symbol */
    uint64_t offset;
    unsigned frame;       /* bytes */
    unsigned saved_bytes; /* its caller's registers that it stores in the frame */
} UnwindRecord;

typedef VEC(UnwindRecord) UnwindRecords;

/* A description that is not understood is left out. They belong to the file's scope. */
UnwindRecords unwind_records(const Elf *elf);

#endif

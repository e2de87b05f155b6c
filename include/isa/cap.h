/* The register cap that ptxas derives from a kernel's directives. */
#ifndef ISA_CAP_H
#define ISA_CAP_H

#include "isa/keyword.h"

/* The register file is split among four schedulers, and handed out eight per thread at a time. */
enum { SM_REGISTERS = 65536, SCHEDULERS = 4, REGISTER_GRANULE = 8 };
enum { WARP_SIZE = 32, REGISTERS_MAX = 255, BLOCK_THREADS_MAX = 1024, BLOCK_Z_MAX = 64 };
enum { KIB = 1024 };
/* The most that a user may state for one block, which is more than any GPU has. */
enum { DYNAMIC_SHARED_MAX = 1024 * KIB };

static inline unsigned least(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

static inline unsigned divide_up(unsigned a, unsigned b)
{
    return (a + b - 1) / b;
}

static inline unsigned round_up(unsigned value, unsigned step)
{
    return divide_up(value, step) * step;
}

/* The directives in force on a kernel: of repeated ones, the last. */
typedef struct {
    Setting of[DIRECTIVE_END];
} Tuning;

/* Its .reqntid or else its .maxntid; NULL if it has neither. */
const Setting *tuning_bound(const Tuning *tuning);
/* The first operand of a directive; 0 if it is absent. */
uint32_t tuning_value(const Tuning *tuning, Keyword keyword);

typedef struct {
    unsigned registers;   /* the cap; REGISTERS_MAX if nothing sets one */
    unsigned implied;     /* the same, if there were no .maxnreg */
    unsigned blocks_max;  /* the largest .minnctapersm that ptxas would honour */
    bool bound_honoured;  /* there is a thread bound, and it fits a multiprocessor */
    bool blocks_honoured; /* there is a .minnctapersm, and ptxas uses it */
} Cap;

Cap cap_of(const Tuning *tuning, const Chip *chip);
/* The most registers per thread with which `blocks` blocks of `threads` share a multiprocessor. */
unsigned cap_for_blocks(const Chip *chip, unsigned threads, unsigned blocks);

#endif

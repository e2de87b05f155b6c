/* How many blocks of a kernel share a multiprocessor. */
#ifndef ISA_OCCUPANCY_H
#define ISA_OCCUPANCY_H

#include "isa/cap.h"

typedef struct {
    unsigned threads;   /* in a block */
    unsigned registers; /* for each thread */
    unsigned shared;    /* bytes for each block, static and dynamic */
    unsigned barriers;
} Demand;

/* Of equal limits, the earlier is named: a kernel that fills the threads lacks nothing. */
typedef enum {
    LIMIT_THREADS,
    LIMIT_BLOCKS,
    LIMIT_REGISTERS,
    LIMIT_SHARED,
    LIMIT_BARRIERS,
    LIMIT_COUNT
} Limit;

extern const char *const limit_names[LIMIT_COUNT];

typedef struct {
    unsigned blocks; /* 0: it cannot launch */
    double fraction; /* of the warps that a multiprocessor holds */
    Limit limit;
} Occupancy;

/* Assumes the largest shared-memory carve-out, and that the kernel opts in to all of it. */
Occupancy occupancy_of(const Target *arch, Demand demand);
/* The block size with the highest occupancy, and the largest of equals; 0 if none can launch. */
unsigned best_block(const Target *arch, Demand demand);

#endif

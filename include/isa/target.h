/* The architectures that `.target` and ptxas's -arch can name. */
#ifndef ISA_TARGET_H
#define ISA_TARGET_H

#include "isa/version.h"

/* What one multiprocessor (SM) holds. */
typedef struct {
    unsigned threads;
    unsigned blocks;
    unsigned min_registers;   /* per thread: ptxas raises a lower cap to this */
    unsigned block_registers; /* the most that one block may use */
    unsigned shared_kib;
    unsigned barriers; /* 0 where they never limit the blocks */
} Chip;

typedef struct {
    const char *name; /* "sm_90a" */
    unsigned sm;      /* 90 */
    char suffix;      /* 'a': this architecture only; 'f': its family; 0: any later one */
    unsigned family;  /* the sm of the family's first member; 0 before there were families */
    Version since;
    Chip chip;
} Target;

/* sm_101 became sm_110: one chip under two names. The opcode table uses the new one. */
static inline unsigned target_current_sm(const Target *target)
{
    return target->sm == 101 ? 110 : target->sm;
}

/* Ordered by sm; the plain target comes before its 'f' and 'a' forms. */
extern const Target targets[];
extern const size_t target_count;

/* Takes "sm_90a" and "compute_90a". Returns NULL for a name that is not in the table. */
const Target *target_find(Str name);
/* As target_find, for a name that a person typed: any letter case, "sm90", "90", "9.0". */
const Target *target_find_typed(Str name);
/* Whether a released toolkit compiles for it. Only such targets are suggested or chosen. */
bool target_is_documented(const Target *target);
/*
 * What PTX `version` calls this GPU: sm_101a for sm_110a before 9.0, and sm_110a for sm_101a from
 * then on. NULL if it has no name yet.
 */
const Target *target_spelling(const Target *target, Version version);
/* The name of the documented target that is closest to `name`, or NULL. */
const char *target_nearest(Str name);
/* Whether ptxas compiles a module for `target` with -arch=`arch`. */
bool target_runs_on(const Target *target, const Target *arch);

#endif

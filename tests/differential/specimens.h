/* The statements of a folder's modules that are worth mutating, each in a small module of its own.
 */
#ifndef DIFFERENTIAL_SPECIMENS_H
#define DIFFERENTIAL_SPECIMENS_H

#include "differential/excerpt.h"
#include "differential/harness.h"

typedef struct {
    const char *path, *opcode;
    bool is_instruction;
    Excerpt excerpt;
    Digest form;
    uint64_t rank; /* random: of the statements with one form, the lowest is taken */
} Specimen;

typedef VEC(Specimen) Specimens;

typedef struct {
    VEC(Specimens) instructions, others; /* each by opcode or directive */
} Collection;

/* One specimen of each form. `only`, unless empty, lists the opcodes to take, with commas between.
 */
Collection collect(Scope *scope, const Harness *harness, const char *folder, const char *only,
                   uint64_t seed);
/* Each opcode is as likely as the next, however rare it is. */
const Specimens *draw_opcode(const Collection *collection, uint64_t *seed);
const Specimen *draw_specimen(const Specimens *specimens, uint64_t *seed);

#endif

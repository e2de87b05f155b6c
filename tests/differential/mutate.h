/* One random change to one statement. */
#ifndef DIFFERENTIAL_MUTATE_H
#define DIFFERENTIAL_MUTATE_H

#include "differential/words.h"

typedef struct {
    Scope *scope;
    uint64_t *seed;
    Str module;   /* whose names may be brought in */
    Str relative; /* a statement with the same opcode, whose words may be brought in */
    Str stranger; /* and any other */
    bool is_instruction;
} Donors;

/* Returns what takes the place of `statement`: one line, which differs from it. */
Str mutate(const Donors *donors, Str statement);

#endif

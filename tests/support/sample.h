/* Random instructions made from the rows of the opcode table, and near misses of them. */
#ifndef SUPPORT_SAMPLE_H
#define SUPPORT_SAMPLE_H

#include "isa/opcode_table.h"
#include "support/probe.h"

/* It may have a fault, since gates and hooks refuse some of what a row allows. */
Probe sample_of(Scope *scope, const Opcode *opcode, Str row, uint64_t *seed);
/* `text` with one change. New modifiers come from `donor`, another instruction. */
Probe near_miss_of(Scope *scope, const char *text, const char *donor, uint64_t *seed);

#endif

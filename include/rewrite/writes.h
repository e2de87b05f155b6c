/*
 * Which variables device code may write. A variable is only read if its address, followed through
 * the registers that are computed from it, reaches nothing but loads.
 */
#ifndef REWRITE_WRITES_H
#define REWRITE_WRITES_H

#include "rewrite/graph.h"

typedef enum { EFFECT_ESCAPES, EFFECT_READS, EFFECT_COMPUTES } Effect;

/* The value of `from` goes into `to`; both are numbers in Writes.names. */
typedef struct {
    uint32_t from, to;
} Flow;

typedef struct {
    const Graph *graph;
    bool *written; /* by node */
    Scope *scope;  /* for the function being read */
    Map names;     /* its registers and symbols, each with a bool: its value escapes */
    VEC(Flow) flows;
    bool returns_registers; /* then any register may be a result, and escape */
    Effect effect;          /* of the instruction being read */
    uint32_t result;        /* its first operand */
} Writes;

Writes *writes_new(Scope *scope, const Graph *graph);
/* The parser must be thorough. */
void writes_event(Writes *writes, const Event *event);

#endif

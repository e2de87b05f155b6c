/*
 * Single instructions, put to the instruction tables and to ptxas. They may use the registers
 * p (.pred), c (.b8), h (.b16), r (.b32), d (.b64), q (.b128), u16, u32, u64, f16, f16x2, f32, f64
 * and pair (.v2 .b32), and argument (.param), table (.global), buffer (.shared), texture, sampler,
 * surface, start (a label) and places (.branchtargets).
 */
#ifndef SUPPORT_PROBE_H
#define SUPPORT_PROBE_H

#include "isa/instruction.h"
#include "isa/verdict.h"

typedef struct {
    const char *text;  /* without the ";" */
    Str form;          /* empty if there is a fault */
    const char *fault; /* the message; NULL if it is well formed */
    const char *help;
    bool tolerated;  /* the fault is only a warning */
    size_t fault_at; /* in `text`: the start of the operand or modifier at fault */
} Probe;

Probe probe_read(Scope *scope, const char *text);

typedef enum { ACCEPTED, WARNED, REFUSED } Reply;

Reply reply_for(Need need, Version version);
/* What the tables say. */
Reply probe_reply(const Probe *probe, const Target *target, Version version);

typedef struct {
    const Probe *probe;
    Reply reply;
    const char *message; /* the first error of ptxas's, or NULL */
} Question;

/* Probes put to ptxas under one target and version. */
typedef struct {
    Scope *scope;
    const char *ptxas, *module, *output;
    Version newest; /* that this ptxas reads */
    const Target *target, *arch;
    Version version;
    VEC(Question) questions;
} Trial;

/* Uses $PTXAS, or else ptxas; skips the test if there is none. */
Trial trial_open(Scope *scope);
/* Sets the target, an -arch for it, and the newest version. Returns false if ptxas lacks it. */
bool trial_aim(Trial *trial, const Target *target);
/* Fills in the replies. */
void trial_run(Trial *trial);

#endif

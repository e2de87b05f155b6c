/*
 * Most kernels of a module match the same rules and have the same directives as one before them. If
 * that one only had lines added, and there was nothing to report, they get the same without more
 * ado.
 */
#ifndef PIPELINE_PRECEDENT_H
#define PIPELINE_PRECEDENT_H

#include "rewrite/kernel_edit.h"

/* What the policy makes of a kernel. */
typedef struct {
    const Wanted *wanted;
    const Tuning *before, *after;
} Decision;

typedef struct {
    Decision decision;
    Str lines;
    Directives added;
} Precedent;

/* Start from PRECEDENTS(). */
typedef struct {
    Map known;
    size_t made;
} Precedents;

#define PRECEDENTS(owner) ((Precedents){MAP(owner, Precedent)})

/* Returns false for a kernel that can have none. Only `rules` and `untried` count of `matched`. */
bool precedent_key(const Function *input, const Wanted *matched, Digest *key);
/* `edit` only added lines to `input`. */
void precedent_keep(Precedents *precedents, Digest key, const Function *input, Decision decision,
                    const KernelEdit *edit);

#endif

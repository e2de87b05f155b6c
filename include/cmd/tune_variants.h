/* The modules of a run, each with an architecture to tune it for. */
#ifndef CMD_TUNE_VARIANTS_H
#define CMD_TUNE_VARIANTS_H

#include "cmd/run.h"
#include "tune/trial.h"

typedef VEC(Variant) Variants;

/*
 * A PTX file is built for each --arch, or else for its target, which is not known yet: `arch` is
 * then NULL. A fatbin is built for each --arch, or else for all that it holds, from its newest PTX
 * that can be. Says which architectures have no such PTX.
 */
Variants variants_find(Run *run, const Ptxas *ptxas);
/* A job for its module, which it opens, under the run's policy. */
Job variant_job(const Run *run, Scope *scope, const Variant *variant);
/* Sets its `file`, which belongs to `scope`. Fails if the input has changed since variants_find. */
void variant_write(const Run *run, Scope *scope, Variant *variant);

#endif

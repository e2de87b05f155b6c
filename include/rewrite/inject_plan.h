/* Deciding where in a module each injected definition goes. */
#ifndef REWRITE_INJECT_PLAN_H
#define REWRITE_INJECT_PLAN_H

#include "rewrite/inject_load.h"

/*
 * Reads all of `source`. Sets the flag in `used` of each offer that it takes. Misfits go to
 * `findings`; faults of the module itself are left for the pass that applies the cuts.
 */
ItemEdits inject_plan(Scope *scope, const Injection *injection, Source *source, bool *used,
                      Findings *findings);

#endif

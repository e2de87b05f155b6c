/* Deciding where in a module each injected definition goes. */
#ifndef REWRITE_INJECT_PLAN_H
#define REWRITE_INJECT_PLAN_H

#include "parse/window.h"
#include "rewrite/inject_load.h"

/*
 * Reads all of `source`. Sets the flag in `used` of each symbol that it takes. Misfits go to
 * `findings`; faults of the module itself are left for the pass that applies the edits.
 */
ItemEdits inject_plan(Scope *scope, const Injection *injection, Source *source, Patches patches,
                      Porter *porter, bool *used, Findings *findings);

#endif

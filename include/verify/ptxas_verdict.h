/* What ptxas says about a module, as findings at the places that the user wrote. */
#ifndef VERIFY_PTXAS_VERDICT_H
#define VERIFY_PTXAS_VERDICT_H

#include "tool/ptxas.h"
#include "verify/origin.h"

/*
 * Adds the errors and warnings of the module's assembly for `arch` to `findings`. A mistake that is
 * among them already is not added again. If the module has line markers, ptxas is run once more.
 */
void verdict_add(Scope *scope, const Ptxas *ptxas, const Rewritten *module, const Target *arch,
                 Assembly assembly, Findings *findings);
/* Lets the instruction tables decide after all, for a module that ptxas will not see. */
void verdict_withhold(Findings *findings);

#endif

/* --verify, for `apply` and `check`: ptxas has the last word on each module. */
#ifndef CMD_VERIFY_H
#define CMD_VERIFY_H

#include "cmd/run.h"
#include "verify/ptxas_verdict.h"

/* Returns the ptxas that the options name, or NULL without --verify. */
const Ptxas *verify_begin(Run *run);
/*
 * job_run, and then ptxas, unless that is NULL. The job's output gets only what ptxas accepts.
 * What else the user should be told is added to `notices`.
 */
Outcome verify_job(Scope *scope, const Ptxas *ptxas, const Job *job, Strings *notices);
/* Assembles a module that is written already, for each --arch or else for its own target. */
void verify_module(Scope *scope, const Ptxas *ptxas, const Rewritten *module, Findings *findings,
                   Strings *notices);

#endif

/* A function's header directives: against each other, and against each architecture's limits. */
#ifndef VALIDATE_TUNING_H
#define VALIDATE_TUNING_H

#include "parse/event.h"
#include "validate/uses.h"

void tuning_check(const Window *in, const Function *function, const Tuning *tuning, Archs archs);
/* Flags a result that admits a launch which `before` forbade. `cause` changed the bound. */
void tuning_check_loosened(const Window *in, const Function *input, const Tuning *before,
                           const Tuning *after, const char *cause);
/* The part of the policy behind the register cap of `function`; NULL if it has none. */
const char *tuning_cap_cause(const Function *function);

#endif

/* Code whose meaning silently depends on the module's target or version. */
#ifndef VALIDATE_HAZARD_H
#define VALIDATE_HAZARD_H

#include "validate/uses.h"

void hazards_check(const Uses *uses, const ModuleTarget *input, const ModuleTarget *result,
                   Archs archs, bool maps_f64);
/* The lowest version at which the module still means what it does at `input`. */
Version hazards_floor(const Uses *uses, Version input);

#endif

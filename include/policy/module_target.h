/* A module's version and target, and what a policy makes of them. */
#ifndef POLICY_MODULE_TARGET_H
#define POLICY_MODULE_TARGET_H

#include "policy/policy.h"

typedef struct {
    Version version;
    const Target *target;      /* NULL if it is unknown */
    const char *version_cause; /* NULL if the policy leaves the version alone */
    const char *target_cause;  /* if set, `target` replaces each architecture in the input */
    const char *debug_cause;   /* if set, the `debug` option goes */
} ModuleTarget;

/* Why `option` goes from `.target`; NULL if it stays. */
const char *module_target_drops(const ModuleTarget *header, Option option);

/* The lowest versions that a module could have. */
typedef struct {
    Version all;       /* for everything in it */
    Version added;     /* for what the policy added */
    const char *cause; /* the part of the policy that added that */
} Floor;

/* Sets the version of `header`, whose target is already settled. */
void module_target_settle(ModuleTarget *header, const Policy *policy, Version input, Floor floor);

#endif

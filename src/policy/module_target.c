#include "policy/module_target.h"

const char *module_target_drops(const ModuleTarget *heading, Option option)
{
    if (option == OPTION_DEBUG)
        return heading->debug_cause;
    return heading->target && !option_fits(option, heading->target) ? heading->target_cause : NULL;
}

static void set_version(ModuleTarget *heading, Version version, const char *cause)
{
    heading->version = version;
    heading->version_cause = cause;
}

void module_target_settle(ModuleTarget *heading, const Policy *policy, Version input, Floor floor)
{
    heading->version = input;
    heading->version_cause = NULL;
    if (!input)
        return;
    if (policy->version || policy->lowest) {
        set_version(heading, policy->lowest ? version_round_up(floor.all) : policy->version,
                    policy->version_cause);
    } else {
        if (floor.added > input)
            set_version(heading, version_round_up(floor.added), floor.cause);
        if (heading->target_cause && floor.all > heading->version)
            set_version(heading, version_round_up(floor.all), heading->target_cause);
    }
    /* What then needs more is reported by the validator, each at its own place. */
    if (policy->max_version &&
        (heading->version > policy->max_version ||
         (heading->version == policy->max_version && floor.all > heading->version)))
        set_version(heading, policy->max_version, policy->max_version_cause);
}

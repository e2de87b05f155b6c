#include "policy/module_target.h"

const char *module_target_drops(const ModuleTarget *header, Option option)
{
    if (option == OPTION_DEBUG)
        return header->debug_cause;
    return header->target && !option_fits(option, header->target) ? header->target_cause : NULL;
}

static void set_version(ModuleTarget *header, Version version, const char *cause)
{
    header->version = version;
    header->version_cause = cause;
}

void module_target_settle(ModuleTarget *header, const Policy *policy, Version input, Floor floor)
{
    header->version = input;
    header->version_cause = NULL;
    if (!input)
        return;
    if (policy->version || policy->lowest) {
        set_version(header, policy->lowest ? version_round_up(floor.all) : policy->version,
                    policy->version_cause);
    } else {
        if (floor.added > input)
            set_version(header, version_round_up(floor.added), floor.cause);
        if (header->target_cause && floor.all > header->version)
            set_version(header, version_round_up(floor.all), header->target_cause);
    }
    /* What then needs more is reported by the validator, each at its own place. */
    if (policy->max_version &&
        (header->version > policy->max_version ||
         (header->version == policy->max_version && floor.all > header->version)))
        set_version(header, policy->max_version, policy->max_version_cause);
}

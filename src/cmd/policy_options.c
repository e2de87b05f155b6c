/* The policy of a run: the one that -p names, and the one-off flags. */
#include "cmd/options.h"

const Policy *options_policy(Scope *scope, const Options *options)
{
    Policy *policy = policy_load(scope, options->value[FLAG_POLICY]);
    OneOff flags = {options->kernels,
                    options->value[FLAG_TARGET],
                    {[KW_MAXNREG] = options->value[FLAG_MAXNREG],
                     [KW_MAXNTID] = options->value[FLAG_MAXNTID],
                     [KW_MINNCTAPERSM] = options->value[FLAG_MINNCTAPERSM]}};
    if (options->command && (options->command->flags & BIT(FLAG_TARGET)))
        policy_add_flags(policy, &flags);
    policy->lint.strict = options->value[FLAG_STRICT] != NULL;
    policy_finish(policy);
    return policy;
}

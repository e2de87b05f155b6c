/* The policy of a run: the one that -p names, and the one-off flags. */
#include "cmd/options.h"

static OneOff one_off_flags(const Options *options)
{
    return (OneOff){.kernels = options->kernels,
                    .target = options->value[FLAG_TARGET],
                    .version = options->value[FLAG_PTX_VERSION],
                    .max_version = options->value[FLAG_MAX_VERSION],
                    .directives = {[KW_MAXNREG] = options->value[FLAG_MAXNREG],
                                   [KW_MAXNTID] = options->value[FLAG_MAXNTID],
                                   [KW_REQNTID] = options->value[FLAG_REQNTID],
                                   [KW_MINNCTAPERSM] = options->value[FLAG_MINNCTAPERSM]}};
}

const Policy *options_policy(Scope *scope, const Options *options)
{
    Policy *policy = policy_load(scope, options->value[FLAG_POLICY]);
    OneOff flags = one_off_flags(options);
    if (options->command && (options->command->flags & BIT(FLAG_TARGET)))
        policy_add_flags(policy, &flags);
    if (policy->targets.len && !options->value[FLAG_SPLIT])
        fail("--target: a module has one target; for one module each, use 'ptxpost apply "
             "--target %.100s --split DIR'",
             flags.target);
    policy->lint.strict = options->value[FLAG_STRICT] != NULL;
    Level *unresolved = &policy->lint.levels[RULE_UNRESOLVED_EXTERN];
    if (options->value[FLAG_VERIFY] && *unresolved == LEVEL_DEFAULT)
        *unresolved = LEVEL_WARNING;
    policy_finish(policy);
    return policy;
}

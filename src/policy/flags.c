/* What the command line adds to a policy. */
#include "policy/keys.h"

/* A flag's value goes through the same reader as the key of the same name. */
static Value flag_value(Policy *policy, const char *name, Str text)
{
    cJSON *json = alloc(policy->scope, sizeof *json);
    *json = (cJSON){.type = cJSON_String, .valuestring = copy_str(policy->scope, text)};
    return (Value){.json = json, .key = format(policy->scope, "--%s", name), .policy = policy};
}

static void add_version_flags(Policy *policy, const OneOff *flags)
{
    if (flags->version) {
        Value value = flag_value(policy, "ptx-version", str_of(flags->version));
        read_version(&value);
    }
    if (flags->max_version) {
        Value value = flag_value(policy, "max-version", str_of(flags->max_version));
        read_max_version(&value);
    }
    if (policy->max_version && policy->version > policy->max_version)
        fail("%s %u.%u is above %s %u.%u; change or remove one", policy->version_cause,
             VERSION_ARG(policy->version), policy->max_version_cause,
             VERSION_ARG(policy->max_version));
}

static void add_target_list(Policy *policy, Str list)
{
    while (list.len) {
        Value value = flag_value(policy, "target", str_trim(str_cut(&list, ',')));
        const Target *target = value_target(&value);
        EACH (const Target *, earlier, policy->targets)
            if (*earlier == target)
                value_refuse(&value, "%s is repeated; keep one", target->name);
        PUSH(policy->scope, policy->targets) = target;
    }
    if (policy->targets.len < 2)
        fail("--target: a target is missing after the comma");
    policy->target = NULL;
    policy->lowest_target = false;
    policy->target_cause = "--target";
}

/* Without --kernel, --target outvotes every rule, and holds for a module without kernels too. */
static void add_module_target(Policy *policy, const char *text)
{
    Value value = flag_value(policy, "target", str_of(text));
    if (strchr(text, ','))
        add_target_list(policy, str_of(text));
    else
        read_target(&value);
    EACH (PolicyRule, rule, policy->rules)
        rule->target = NULL;
}

static const char command_line[] = "the command line";

static void add_flag_rule(Policy *policy, const OneOff *flags)
{
    PolicyRule rule = {.label = command_line};
    for (Keyword keyword = 0; keyword < (Keyword)DIRECTIVE_END; keyword++)
        if (flags->directives[keyword]) {
            Value value =
                flag_value(policy, keyword_name(keyword) + 1, str_of(flags->directives[keyword]));
            read_assignment(&value, &rule, keyword);
        }
    if (flags->target && flags->kernels.len) {
        if (strchr(flags->target, ','))
            fail("--target: a list of targets is for the whole module; leave out --kernel");
        Value value = flag_value(policy, "target", str_of(flags->target));
        read_rule_target(&value, &rule);
    }
    if (!rule.assignments.len && !rule.target) {
        if (flags->kernels.len)
            fail("--kernel only chooses kernels; add --maxnreg, --maxntid, --reqntid, "
                 "--minnctapersm or --target");
        return;
    }
    rule.optional = !flags->kernels.len;
    Strings globs = flags->kernels.len ? flags->kernels : STRINGS("*");
    /* A rule for each, so that one that matches nothing is reported. */
    EACH (const char *, glob, globs) {
        Value value = flag_value(policy, "kernel", str_of(*glob));
        PolicyRule own = rule;
        read_glob(&value, &own);
        PUSH(policy->scope, policy->rules) = own;
    }
}

void policy_add_flags(Policy *policy, const OneOff *flags)
{
    add_version_flags(policy, flags);
    if (flags->target && !flags->kernels.len)
        add_module_target(policy, flags->target);
    add_flag_rule(policy, flags);
}

void policy_add_symbol(Policy *policy, const char *symbol, Assignment assignment)
{
    PolicyRule rule = {.label = command_line, .pattern = symbol};
    PUSH(policy->scope, rule.globs) = glob_of_symbol(symbol);
    PUSH(policy->scope, rule.assignments) = assignment;
    PUSH(policy->scope, policy->rules) = rule;
}

/* The keys of a policy. */
#include "policy/value.h"

#include "io/file.h"

#include <strings.h>
#include <unistd.h>

enum { POLICY_SIZE_MAX = 16 << 20, FILE_GLOBS_EACH = 64, DYNAMIC_SHARED_MAX = 1 << 20 };

const char *const budget_names[BUDGET_COUNT] = {"registers", "spill_bytes", "stack_bytes",
                                                "occupancy"};

static void read_match(const Value *value, PolicyRule *rule)
{
    Scope *scope = value->policy->scope;
    for (Value item = {0}; value_next_item(value, &item);) {
        Glob glob = glob_compile(scope, value_string(&item));
        PUSH(scope, rule->globs) = glob;
        rule->pattern = rule->pattern ? rule->pattern : item.json->valuestring;
    }
    if (!rule->globs.len)
        value_refuse(value, "the list is empty; \"*\" matches every kernel");
}

static void read_regex(const Value *value, PolicyRule *rule)
{
    const char *error = NULL;
    rule->pattern = value_string(value);
    rule->regex = regex_compile(value->policy->scope, rule->pattern, &error);
    if (!rule->regex)
        value_refuse(value, "%s%s", error,
                     rule->pattern[0] == '*' ? "; for a glob, use \"match\"" : "");
}

static void read_strings(const Value *value, Strings *strings, const char *(*read)(const Value *))
{
    for (Value item = {0}; value_next_item(value, &item);) {
        const char *text = read(&item);
        PUSH(value->policy->scope, *strings) = text;
    }
}

static void read_files(const Value *value, PolicyRule *rule)
{
    read_strings(value, &rule->files, value_string);
    /* A "**" between slashes also stands for no folder at all, which takes a glob of its own. */
    size_t most = rule->files.len * FILE_GLOBS_EACH;
    for (size_t i = 0; i < rule->files.len; i++) {
        const char *glob = rule->files.at[i], *any = strstr(glob, "/**/");
        if (!any)
            continue;
        if (rule->files.len == most)
            value_refuse(value, "too many \"**\"; one \"*\" matches any number of folders");
        Scope *scope = value->policy->scope;
        const char *none = format(scope, "%.*s%s", (int)(any - glob), glob, any + strlen("/**"));
        const char *some = format(scope, "%.*s/*%s", (int)(any - glob), glob, any + strlen("/**"));
        PUSH(scope, rule->files) = none;
        rule->files.at[i--] = some;
    }
    if (!rule->files.len)
        value_refuse(value, "the list is empty; leave the key out for every file");
}

static void read_when(const Value *value, PolicyRule *rule)
{
    for (Value item = {0}; value_next_item(value, &item);) {
        TargetRange range = value_range(&item);
        PUSH(value->policy->scope, rule->when) = range;
    }
    if (!rule->when.len)
        value_refuse(value, "the list is empty; leave the key out for every target");
}

static void read_pragma(const Value *value, PolicyRule *rule)
{
    rule->has_pragmas = true;
    read_strings(value, &rule->pragmas, value_pragma);
    for (size_t i = 0; i < rule->pragmas.len; i++)
        for (size_t j = 0; j < i; j++)
            if (pragma_find(str_of(rule->pragmas.at[i])) ==
                pragma_find(str_of(rule->pragmas.at[j])))
                value_refuse(value, "\"%s\" is repeated; keep one", rule->pragmas.at[i]);
}

static void read_rule_target(const Value *value, PolicyRule *rule)
{
    if (value_is(value, "lowest"))
        value_refuse(value, "\"lowest\" is found for a whole module; %s",
                     value->file ? "use it as the top-level \"target\"" : "leave out --kernel");
    rule->target = value_target(value);
}

static void read_if_absent(const Value *value, PolicyRule *rule)
{
    rule->if_absent = value_bool(value);
}

static void read_optional(const Value *value, PolicyRule *rule)
{
    rule->optional = value_bool(value);
}

static void read_allow(const Value *value, PolicyRule *rule)
{
    rule->has_allow = true;
    for (Value item = {0}; value_next_item(value, &item);)
        ruleset_add(&rule->allow, value_rule(&item, value_string(&item), LEVEL_OFF));
}

static const char *budget_key(size_t i)
{
    return budget_names[i];
}

static void read_budget(const Value *value, PolicyRule *rule)
{
    static const double most[BUDGET_COUNT] = {255, UINT32_MAX, UINT32_MAX, 1};
    KeysSeen seen = {0};
    rule->budget = alloc(value->policy->scope, sizeof *rule->budget);
    for (Value member = {0}; value_next_member(value, &member, budget_key, BUDGET_COUNT, &seen);) {
        size_t i = member.index;
        rule->budget->limit[i] =
            value_number(&member, i == BUDGET_REGISTERS, most[i], i != BUDGET_OCCUPANCY);
        rule->budget->cause[i] = rule->label;
    }
}

enum { LAUNCH_THREADS, LAUNCH_SHARED, LAUNCH_KEY_COUNT };

static const char *launch_key(size_t i)
{
    return i == LAUNCH_THREADS ? "threads" : "shared";
}

static void read_launch(const Value *value, PolicyRule *rule)
{
    KeysSeen seen = {0};
    KernelLaunch *launch = rule->launch = alloc(value->policy->scope, sizeof *launch);
    for (Value member = {0};
         value_next_member(value, &member, launch_key, LAUNCH_KEY_COUNT, &seen);) {
        if (member.index == LAUNCH_THREADS) {
            launch->threads = value_threads(&member);
            launch->threads_cause = rule->label;
        } else {
            launch->shared = (unsigned)value_number(&member, 0, DYNAMIC_SHARED_MAX, true);
            launch->shared_cause = rule->label;
        }
    }
}

/* The settable directives are keys too, and follow these. */
static const struct {
    const char *name;
    void (*read)(const Value *, PolicyRule *);
} rule_keys[] = {
    {"match", read_match},         {"regex", read_regex},       {"files", read_files},
    {"when", read_when},           {"pragma", read_pragma},     {"target", read_rule_target},
    {"if_absent", read_if_absent}, {"optional", read_optional}, {"allow", read_allow},
    {"budget", read_budget},       {"launch", read_launch},     {"comment", NULL},
};

static const char *rule_key(size_t i)
{
    if (i < COUNT(rule_keys))
        return rule_keys[i].name;
    i -= COUNT(rule_keys);
    return keywords[i].settable ? keyword_name((Keyword)i) + 1 : NULL;
}

static void assign(const Value *value, PolicyRule *rule, Keyword keyword)
{
    Assignment assignment = value_assignment(value, keyword);
    EACH (const Assignment, other, rule->assignments)
        if (assignment.setting.keyword && other->setting.keyword &&
            other->keyword == keywords[keyword].excludes)
            value_refuse(value, "a kernel cannot have both %s and %s; set one of them to null",
                         keyword_name(keyword), keyword_name(other->keyword));
    PUSH(value->policy->scope, rule->assignments) = assignment;
}

static void read_rule(const Value *value, PolicyRule *rule)
{
    KeysSeen seen = {0};
    for (Value member = {0};
         value_next_member(value, &member, rule_key, COUNT(rule_keys) + DIRECTIVE_END, &seen);) {
        if (member.index >= COUNT(rule_keys))
            assign(&member, rule, (Keyword)(member.index - COUNT(rule_keys)));
        else if (rule_keys[member.index].read)
            rule_keys[member.index].read(&member, rule);
    }
    if (!rule->pattern)
        value_refuse(value,
                     "a rule needs \"match\" or \"regex\"; \"match\": \"*\" is every kernel");
    if (rule->regex && rule->globs.len)
        value_refuse(value, "a rule takes \"match\" or \"regex\", not both");
    if (rule->target && rule->when.len)
        value_refuse(
            value,
            "\"when\" looks at the final target, so it cannot go with \"target\"; write two rules");
    if (rule->target && rule->if_absent)
        value_refuse(value,
                     "a target is never absent; for a default, use the top-level \"target\"");
}

static void read_kernels(const Value *value)
{
    Policy *policy = value->policy;
    if (!cJSON_IsArray(value->json))
        value_refuse(value,
                     "expected a list of rules, such as [{\"match\": \"*\", \"maxnreg\": 64}]");
    for (Value item = {0}; value_next_item(value, &item);) {
        PolicyRule rule = {.label = format(policy->scope, "kernels[%zu]", item.index),
                           .place = {.file = policy->path, .line = 1, .column = 1}};
        read_rule(&item, &rule);
        PUSH(policy->scope, policy->rules) = rule;
    }
}

static void read_target(const Value *value)
{
    value->policy->lowest_target = value_is(value, "lowest");
    value->policy->target = value->policy->lowest_target ? NULL : value_target(value);
    value->policy->target_cause = value->file ? "\"target\"" : "--target";
}

static void read_version(const Value *value)
{
    value->policy->lowest = value_is(value, "lowest");
    value->policy->version = value->policy->lowest ? 0 : value_version(value);
    value->policy->version_cause = value->file ? "\"version\"" : "--ptx-version";
}

static void read_max_version(const Value *value)
{
    value->policy->max_version = value_ceiling(value);
    value->policy->max_version_cause = value->file ? "\"max_version\"" : "--max-version";
}

static void read_debug(const Value *value)
{
    value->policy->no_debug = !value_bool(value);
}

static void read_repair(const Value *value)
{
    value->policy->repair = value_bool(value);
}

static const char *inject_path(const Value *value)
{
    return path_beside(value->policy->scope, value->policy->path, value_string(value));
}

static void read_inject(const Value *value)
{
    read_strings(value, &value->policy->inject, inject_path);
}

static const char *lint_key(size_t i)
{
    return rules[i].name;
}

static void read_lint(const Value *value)
{
    KeysSeen seen = {0};
    for (Value member = {0}; value_next_member(value, &member, lint_key, RULE_COUNT, &seen);) {
        const char *name = value_string(&member);
        Nearest nearest = {.word = str_of(name)};
        Level level = LEVEL_OFF;
        for (; level <= LEVEL_ERROR && strcasecmp(name, level_name(level)) != 0; level++)
            nearest_offer(&nearest, level_name(level));
        if (level > LEVEL_ERROR)
            value_unknown(&member, "level", name, nearest.best,
                          "use \"error\", \"warning\" or \"off\"");
        value->policy->lint.levels[value_rule(&member, lint_key(member.index), level)] = level;
    }
}

static const struct {
    const char *name;
    void (*read)(const Value *);
} top_keys[] = {
    {"target", read_target}, {"version", read_version}, {"max_version", read_max_version},
    {"debug", read_debug},   {"kernels", read_kernels}, {"inject", read_inject},
    {"lint", read_lint},     {"repair", read_repair},   {"$schema", NULL},
    {"comment", NULL},
};

static const char *top_key(size_t i)
{
    return top_keys[i].name;
}

static void refuse_rule_keys(const Value *root)
{
    for (const cJSON *json = cJSON_IsObject(root->json) ? root->json->child : NULL; json;
         json = json->next) {
        const char *key = json->string + (json->string[0] == '.');
        bool shared = strcasecmp(key, "target") == 0 || strcasecmp(key, "comment") == 0;
        for (size_t i = 0; i < COUNT(rule_keys) + DIRECTIVE_END && !shared; i++)
            if (rule_key(i) && strcasecmp(key, rule_key(i)) == 0)
                value_refuse(&(Value){json, root, key, 0, root->policy, root->file},
                             "this key belongs in a rule, as in \"kernels\": [{\"match\": \"*\", "
                             "\"%s\": ...}]",
                             rule_key(i));
    }
}

static Policy *policy_new(Scope *scope, const char *path)
{
    Policy *policy = alloc(scope, sizeof *policy);
    policy->scope = scope;
    policy->path = path;
    return policy;
}

Policy *policy_parse(Scope *scope, const char *path, Str text)
{
    Policy *policy = policy_new(scope, path);
    const Json *json = json_parse(scope, path, text);
    Value root = {.json = json->root, .policy = policy, .file = path};
    refuse_rule_keys(&root);
    KeysSeen seen = {0};
    for (Value member = {0}; value_next_member(&root, &member, top_key, COUNT(top_keys), &seen);)
        if (top_keys[member.index].read)
            top_keys[member.index].read(&member);
    if (policy->max_version && policy->version > policy->max_version)
        value_refuse(&root,
                     "\"version\" %u.%u is above \"max_version\" %u.%u; change or remove one",
                     VERSION_ARG(policy->version), VERSION_ARG(policy->max_version));
    policy->rules_in_file = policy->rules.len;
    for (size_t i = 0; i < policy->rules.len && json->objects.len == policy->rules.len; i++)
        policy->rules.at[i].place = json->objects.at[i];
    return policy;
}

bool policy_is_inline(const char *argument)
{
    return str_starts(str_trim(str_of(argument)), "{") && access(argument, F_OK) != 0;
}

Policy *policy_load(Scope *scope, const char *argument)
{
    if (!argument)
        return policy_new(scope, NULL);
    if (!policy_is_inline(argument))
        return policy_parse(scope, argument, file_read(scope, argument, POLICY_SIZE_MAX));
    Policy *policy = policy_parse(scope, "<inline policy>", str_of(argument));
    policy->is_inline = true;
    return policy;
}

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

static PolicyRule command_line_rule(void)
{
    return (PolicyRule){.label = "the command line",
                        .place = {.file = "<command line>", .line = 1, .column = 1}};
}

static void add_flag_rule(Policy *policy, const OneOff *flags)
{
    PolicyRule rule = command_line_rule();
    for (Keyword keyword = 0; keyword < (Keyword)DIRECTIVE_END; keyword++)
        if (flags->directives[keyword]) {
            Value value =
                flag_value(policy, keyword_name(keyword) + 1, str_of(flags->directives[keyword]));
            assign(&value, &rule, keyword);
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
    EACH (const char *, glob, globs) {
        Value value = flag_value(policy, "kernel", str_of(*glob));
        read_match(&value, &rule);
    }
    PUSH(policy->scope, policy->rules) = rule;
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
    PolicyRule rule = command_line_rule();
    rule.pattern = symbol;
    PUSH(policy->scope, rule.globs) = (Glob){.text = symbol, .exact = true, .symbol_only = true};
    PUSH(policy->scope, rule.assignments) = assignment;
    PUSH(policy->scope, policy->rules) = rule;
}

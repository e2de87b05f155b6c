/* The keys of one rule. Its JSON is gone once it is read, so what it keeps is copied. */
#include "policy/keys.h"

#include "isa/cap.h"

enum { FILE_GLOBS_EACH = 64 };

const char *const budget_names[BUDGET_COUNT] = {"registers", "spill_bytes", "stack_bytes",
                                                "occupancy"};

void read_glob(const Value *value, PolicyRule *rule)
{
    Policy *policy = value->policy;
    const char *text = value_text(value);
    Glob glob = glob_compile_into(arena_alloc(&policy->arena, strlen(text) + 1), text);
    PUSH(policy->scope, rule->globs) = glob;
    rule->pattern = rule->pattern ? rule->pattern : text;
}

static void read_match(const Value *value, PolicyRule *rule)
{
    ARENA_RESERVE(&value->policy->arena, rule->globs, value_count(value));
    for (Value item = {0}; value_next_item(value, &item);)
        read_glob(&item, rule);
    if (!rule->globs.len)
        value_refuse(value, "the list is empty; \"*\" matches every kernel");
}

static void read_regex(const Value *value, PolicyRule *rule)
{
    const char *error = NULL;
    rule->pattern = value_text(value);
    rule->regex = regex_compile(value->policy->scope, rule->pattern, &error);
    if (!rule->regex)
        value_refuse(value, "%s%s", error,
                     rule->pattern[0] == '*' ? "; for a glob, use \"match\"" : "");
}

static void read_files(const Value *value, PolicyRule *rule)
{
    value_strings(value, &rule->files, value_text);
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
    ARENA_RESERVE(&value->policy->arena, rule->when, value_count(value));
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
    value_strings(value, &rule->pragmas, value_pragma);
    for (size_t i = 0; i < rule->pragmas.len; i++)
        for (size_t j = 0; j < i; j++)
            if (pragma_find(str_of(rule->pragmas.at[i])) ==
                pragma_find(str_of(rule->pragmas.at[j])))
                value_refuse(value, "\"%s\" is repeated; keep one", rule->pragmas.at[i]);
}

void read_rule_target(const Value *value, PolicyRule *rule)
{
    if (value_is(value, "lowest"))
        value_refuse(value, "\"lowest\" is found for a whole module; %s",
                     value->document ? "use it as the top-level \"target\"" : "leave out --kernel");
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
    rule->budget = arena_alloc(&value->policy->arena, sizeof *rule->budget);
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
    KernelLaunch *launch = rule->launch = arena_alloc(&value->policy->arena, sizeof *launch);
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

enum { RULE_KEY_COUNT = COUNT(rule_keys) + DIRECTIVE_END };

static const char *rule_key(size_t i)
{
    if (i < COUNT(rule_keys))
        return rule_keys[i].name;
    i -= COUNT(rule_keys);
    return keywords[i].settable ? keyword_name((Keyword)i) + 1 : NULL;
}

void read_assignment(const Value *value, PolicyRule *rule, Keyword keyword)
{
    Assignment assignment = value_assignment(value, keyword);
    EACH (const Assignment, other, rule->assignments)
        if (assignment.setting.keyword && other->setting.keyword &&
            other->keyword == keywords[keyword].excludes)
            value_refuse(value, "a kernel cannot have both %s and %s; set one of them to null",
                         keyword_name(keyword), keyword_name(other->keyword));
    PUSH(value->policy->scope, rule->assignments) = assignment;
}

void read_rule(const Value *value, PolicyRule *rule)
{
    KeysSeen seen = {0};
    size_t keys = (size_t)cJSON_GetArraySize(value->json);
    ARENA_RESERVE(&value->policy->arena, rule->assignments, min_size(keys, DIRECTIVE_END));
    for (Value member = {0}; value_next_member(value, &member, rule_key, RULE_KEY_COUNT, &seen);) {
        if (member.index >= COUNT(rule_keys))
            read_assignment(&member, rule, (Keyword)(member.index - COUNT(rule_keys)));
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

const char *rule_key_named(const char *key)
{
    for (size_t i = 0; i < RULE_KEY_COUNT; i++)
        if (rule_key(i) && json_key_is(key, rule_key(i)))
            return rule_key(i);
    return NULL;
}

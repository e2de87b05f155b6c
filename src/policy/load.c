/* Loading a policy, and its top-level keys. */
#include "policy/keys.h"

#include "io/file.h"

#include <strings.h>
#include <unistd.h>

enum { POLICY_SIZE_MAX = 16 << 20 };

static const char *rule_label(Policy *policy, size_t index)
{
    char label[sizeof "kernels[18446744073709551615]"];
    snprintf(label, sizeof label, "kernels[%zu]", index);
    return arena_str(&policy->arena, str_of(label));
}

/* The rules are parsed one at a time: as one tree they would take 20 times the size of the file. */
static void read_kernels(const Value *value)
{
    Policy *policy = value->policy;
    if (!cJSON_IsArray(value->json))
        value_refuse(value,
                     "expected a list of rules, such as [{\"match\": \"*\", \"maxnreg\": 64}]");
    const Json *document = value->document;
    for (Value item = {0}; value_next_item(value, &item);) {
        PolicyRule rule = {.label = rule_label(policy, item.index)};
        Value object = item;
        Json *deferred = NULL;
        if (cJSON_IsObject(item.json) && item.index < document->deferred.len) {
            rule.span = document->deferred.at[item.index];
            deferred = json_parse_deferred(policy->scope, document, rule.span);
            object.json = deferred->root;
        }
        read_rule(&object, &rule);
        release(deferred);
        PUSH(policy->scope, policy->rules) = rule;
    }
}

void read_target(const Value *value)
{
    value->policy->lowest_target = value_is(value, "lowest");
    value->policy->target = value->policy->lowest_target ? NULL : value_target(value);
    value->policy->target_cause = value->document ? "\"target\"" : "--target";
}

void read_version(const Value *value)
{
    value->policy->lowest = value_is(value, "lowest");
    value->policy->version = value->policy->lowest ? 0 : value_version(value);
    value->policy->version_cause = value->document ? "\"version\"" : "--ptx-version";
}

void read_max_version(const Value *value)
{
    value->policy->max_version = value_ceiling(value);
    value->policy->max_version_cause = value->document ? "\"max_version\"" : "--max-version";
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
    value_strings(value, &value->policy->inject, inject_path);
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
        const char *key = json->string, *name = rule_key_named(key);
        if (name && strcmp(name, "target") != 0 && strcmp(name, "comment") != 0)
            value_refuse(&(Value){json, root, key, 0, root->policy, root->document},
                         "this key belongs in a rule, as in \"kernels\": [{\"match\": \"*\", "
                         "\"%s\": ...}]",
                         name);
    }
}

static Policy *policy_new(Scope *scope, const char *path)
{
    Policy *policy = alloc(scope, sizeof *policy);
    policy->scope = scope;
    policy->arena.scope = scope;
    policy->path = path;
    return policy;
}

Policy *policy_parse(Scope *scope, const char *path, Str text)
{
    Policy *policy = policy_new(scope, path);
    Json *json = json_parse_deferring(scope, path, text, "kernels");
    Value root = {.json = json->root, .policy = policy, .document = json};
    policy->text = json->text;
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
    release(json);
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

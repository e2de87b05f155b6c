/* What is derived from a policy once it has all its rules. */
#include "policy/policy.h"

#include <stdlib.h>

/* The index needs every kernel's readable names; a few patterns do better with their clues. */
enum { INDEXED_FROM = 16 };

static void summarise(Policy *policy, const PolicyRule *rule)
{
    policy->kernel_targets |= rule->target != NULL;
    policy->conditional |= rule->when.len > 0;
    EACH (const Assignment, assignment, rule->assignments)
        policy->since =
            version_max(policy->since, keywords[assignment->setting.keyword].feature.since);
    EACH (const char *, text, rule->pragmas) {
        const Pragma *pragma = pragma_find(str_of(*text));
        policy->since = version_max(
            policy->since, version_max(pragma->feature.since, keywords[KW_PRAGMA].feature.since));
        policy->body_pragmas |= !(pragma->where & IN_ENTRY_HEADER);
    }
}

static size_t pattern_count(const PolicyRule *rule)
{
    return rule->regex ? 1 : rule->globs.len;
}

static bool index_pattern(PatternIndex *index, const PolicyRule *rule, PatternRef ref)
{
    if (rule->regex)
        return pattern_index_add_regex(index, rule->pattern, ref);
    return pattern_index_add_glob(index, &rule->globs.at[ref.glob], ref);
}

void policy_finish(Policy *policy)
{
    size_t patterns = 0;
    EACH (const PolicyRule, rule, policy->rules) {
        summarise(policy, rule);
        patterns += pattern_count(rule);
    }
    PatternIndex *index = patterns >= INDEXED_FROM ? pattern_index_new(policy->scope) : NULL;
    for (PatternRef ref = {0}; ref.rule < policy->rules.len; ref.rule++) {
        const PolicyRule *rule = &policy->rules.at[ref.rule];
        for (ref.glob = 0; ref.glob < pattern_count(rule); ref.glob++)
            if (!index || !index_pattern(index, rule, ref))
                PUSH(policy->scope, policy->unindexed) = ref;
    }
    if (index)
        pattern_index_finish(index);
    policy->index = index;
}

/* The command line comes after every rule of the file. */
static size_t rank_of(const char *cause)
{
    const char *number = strchr(cause, '[');
    return number ? strtoul(number + 1, NULL, 10) : SIZE_MAX;
}

bool cause_is_later(const char *a, const char *b)
{
    return rank_of(a) > rank_of(b);
}

#include "policy/match.h"

#include <stdlib.h>

enum { NAMES_KEPT_MAX = 256 << 10, SUGGESTIONS_MAX = 20, INDEXED_FROM = 16 };

/* The index needs every kernel's readable names; a few rules do better with their clues. */
static bool is_indexed(const Policy *policy, const PolicyRule *rule)
{
    if (policy->rules.len + rule->globs.len < INDEXED_FROM)
        return false;
    EACH (const Glob, glob, rule->globs)
        if (!glob->exact || glob->symbol_only)
            return false;
    return !rule->regex;
}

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

void policy_finish(Policy *policy)
{
    policy->index = pattern_index_new(policy->scope);
    for (size_t i = 0; i < policy->rules.len; i++) {
        const PolicyRule *rule = &policy->rules.at[i];
        summarise(policy, rule);
        if (is_indexed(policy, rule))
            EACH (const Glob, glob, rule->globs)
                pattern_index_add(policy->index, glob, i);
    }
}

static bool in_play(const PolicyRule *rule, const char *path, const Target *target)
{
    bool file = !rule->files.len, when = !rule->when.len;
    EACH (const char *, glob, rule->files)
        file = file || path_matches(*glob, path);
    EACH (const TargetRange, range, rule->when)
        when =
            when || (range->only ? range->only == target
                                 : target && target->sm >= range->low && target->sm <= range->high);
    return file && when;
}

Usage usage_new(Scope *scope, const Policy *policy)
{
    return (Usage){scope, policy, alloc(scope, policy->rules.len), .names.scope = scope};
}

Matcher *matcher_new(Scope *scope, const Policy *policy, const char *path, const Target *target)
{
    Matcher *matcher = alloc(scope, sizeof *matcher);
    matcher->usage = usage_new(scope, policy);
    matcher->name = name_new(scope);
    for (size_t i = 0; i < policy->rules.len; i++) {
        const PolicyRule *rule = &policy->rules.at[i];
        if (!in_play(rule, path, target))
            continue;
        matcher->usage.rules[i] = USE_IN_PLAY;
        matcher->usage.unmatched += !rule->optional;
        if (!is_indexed(policy, rule))
            PUSH(scope, matcher->general) = i;
    }
    return matcher;
}

static bool rule_matches(const PolicyRule *rule, KernelName *name)
{
    EACH (const Glob, glob, rule->globs)
        if (glob_matches(glob, name))
            return true;
    return rule->regex && regex_matches(rule->regex, name, rule->label);
}

static int by_number(const void *a, const void *b)
{
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

static void find_rules(Matcher *matcher, Numbers *found)
{
    Usage *usage = &matcher->usage;
    const Policy *policy = usage->policy;
    pattern_index_find(policy->index, matcher->name, found);
    bool unordered = found->len > 0;
    EACH (const size_t, number, matcher->general)
        if (rule_matches(&policy->rules.at[*number], matcher->name))
            PUSH(usage->scope, *found) = *number;
    if (unordered && found->len > 1)
        qsort(found->at, found->len, sizeof *found->at, by_number);
    size_t len = 0;
    EACH (const size_t, number, *found) {
        if (usage->rules[*number] == USE_OUT_OF_PLAY || (len && found->at[len - 1] == *number))
            continue;
        usage->unmatched -=
            usage->rules[*number] == USE_IN_PLAY && !policy->rules.at[*number].optional;
        usage->rules[*number] = USE_MATCHED;
        found->at[len++] = *number;
    }
    found->len = len;
}

/* `taken` has a bit for each directive that the rule must leave alone. */
static void apply_directives(Wanted *wanted, const PolicyRule *rule, uint32_t taken)
{
    EACH (const Assignment, assignment, rule->assignments) {
        Keyword keyword = assignment->keyword, rival = keywords[keyword].excludes;
        if (taken & (1U << keyword | 1U << rival))
            continue;
        wanted->tuning.of[keyword] = assignment->setting;
        wanted->causes[keyword] = rule->label;
        if (rule->if_absent && assignment->setting.keyword)
            wanted->causes[rival] = NULL; /* of two fallbacks that conflict, the later wins */
    }
    if (rule->has_pragmas && !(taken & 1U << KW_PRAGMA)) {
        wanted->pragmas = rule->pragmas;
        wanted->causes[KW_PRAGMA] = rule->label;
    }
}

static void apply_launch(KernelLaunch *wanted, const KernelLaunch *launch)
{
    if (launch->threads_cause) {
        wanted->threads = launch->threads;
        wanted->threads_cause = launch->threads_cause;
    }
    if (launch->shared_cause) {
        wanted->shared = launch->shared;
        wanted->shared_cause = launch->shared_cause;
    }
}

static void apply_rule(Wanted *wanted, const PolicyRule *rule)
{
    if (!rule->if_absent)
        apply_directives(wanted, rule, 0);
    if (rule->target) {
        wanted->target = rule->target;
        wanted->target_cause = rule->label;
    }
    if (rule->has_allow)
        wanted->allow = rule->allow;
    if (rule->launch)
        apply_launch(&wanted->launch, rule->launch);
    for (Measure i = 0; rule->budget && i < BUDGET_COUNT; i++)
        if (rule->budget->cause[i]) {
            wanted->budget.limit[i] = rule->budget->limit[i];
            wanted->budget.cause[i] = rule->budget->cause[i];
        }
}

static void keep_names(Usage *usage, Str names)
{
    if (usage->names.len < NAMES_KEPT_MAX)
        buf_add(&usage->names, names);
}

Wanted *matcher_run(Matcher *matcher, const char *symbol, const Tuning *has)
{
    const Policy *policy = matcher->usage.policy;
    Wanted *wanted = &matcher->wanted;
    memset(wanted, 0, offsetof(Wanted, rules));
    wanted->target = policy->target;
    wanted->target_cause = policy->target_cause;
    wanted->rules.len = 0;
    name_set(matcher->name, symbol);
    find_rules(matcher, &wanted->rules);
    if (matcher->usage.unmatched)
        keep_names(&matcher->usage, (Str){symbol, strlen(symbol) + 1});
    bool fallbacks = false;
    EACH (const size_t, number, wanted->rules) {
        fallbacks |= policy->rules.at[*number].if_absent;
        if (policy->rules.at[*number].if_absent)
            apply_rule(wanted, &policy->rules.at[*number]); /* first, for the others to override */
    }
    EACH (const size_t, number, wanted->rules)
        if (!policy->rules.at[*number].if_absent)
            apply_rule(wanted, &policy->rules.at[*number]);
    if (!fallbacks)
        return wanted;
    uint32_t taken = 0;
    for (unsigned keyword = KW_NONE + 1; keyword < DIRECTIVE_END; keyword++)
        taken |= (uint32_t)(wanted->causes[keyword] || has->of[keyword].keyword) << keyword;
    EACH (const size_t, number, wanted->rules)
        if (policy->rules.at[*number].if_absent)
            apply_directives(wanted, &policy->rules.at[*number], taken);
    return wanted;
}

void usage_merge(Usage *into, const Usage *from)
{
    if (!from->rules)
        return;
    for (size_t i = 0; i < into->policy->rules.len; i++)
        into->rules[i] = from->rules[i] > into->rules[i] ? from->rules[i] : into->rules[i];
    keep_names(into, buf_str(&from->names));
}

static Strings readable_names(const Usage *usage)
{
    static const NameForm forms[] = {NAME_BARE, NAME_INSTANCE, NAME_SYMBOL};
    Strings names = {0};
    for (Str rest = buf_str(&usage->names); rest.len;) {
        const char *symbol = str_cut(&rest, '\0').ptr;
        for (size_t i = 0; i < COUNT(forms); i++) {
            Buf name = {.scope = usage->scope};
            if (demangle(&name, symbol, forms[i]))
                PUSH(usage->scope, names) = buf_text(&name);
        }
    }
    return names;
}

static void suggest(Finding *finding, const PolicyRule *rule, Strings names, bool in_file)
{
    Buf word = {.scope = finding->scope};
    for (const char *c = rule->pattern; *c; c++)
        if (!strchr(rule->regex ? "^$.*+?\\" : "*?\\", *c))
            buf_char(&word, *c);
    Nearest nearest = {.word = buf_str(&word)};
    EACH (const char *, name, names)
        nearest_offer(&nearest, *name);
    /* A glob must match the whole name, and people often leave out the namespace. */
    EACH (const char *, name, names)
        if (word.len && (!nearest.best || nearest.distance > 2) && strstr(*name, buf_text(&word)))
            nearest = (Nearest){.best = *name};
    if (nearest.best)
        with_help(finding, "the nearest name is '%.200s'%s", nearest.best,
                  in_file ? "; if none has to match, add \"optional\": true" : "");
    else if (!in_file)
        with_help(finding, "see the names with 'ptxpost list'");
}

void usage_report(const Usage *usage, Findings *findings)
{
    Strings names = {0};
    size_t count = 0;
    for (size_t i = 0; i < usage->policy->rules.len; i++) {
        const PolicyRule *rule = &usage->policy->rules.at[i];
        if (usage->rules[i] != USE_IN_PLAY || rule->optional ||
            ruleset_has(rule->allow, RULE_UNMATCHED_RULE))
            continue;
        Finding *finding =
            i < usage->policy->rules_in_file
                ? diagnose(findings, RULE_UNMATCHED_RULE, rule->place,
                           "%s (\"%.200s\") matched no kernel", rule->label, rule->pattern)
                : diagnose(findings, RULE_UNMATCHED_RULE, rule->place,
                           "--kernel \"%.200s\" matched no kernel", rule->pattern);
        if (finding && count++ == 0)
            names = readable_names(usage);
        if (finding && count <= SUGGESTIONS_MAX)
            suggest(finding, rule, names, i < usage->policy->rules_in_file);
    }
}

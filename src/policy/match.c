#include "policy/match.h"

#include <stdlib.h>

/* Finding a rule that could not be tried takes a walk over all rules, so there is a limit. */
enum { UNREADABLE_EXAMINED_MAX = 1000 };

Matcher *matcher_new(Scope *scope, const Policy *policy, const char *path, const Target *target)
{
    Matcher *matcher = alloc(scope, sizeof *matcher);
    matcher->usage = usage_of_module(scope, policy, path, target);
    matcher->name = name_new(scope);
    EACH (const PatternRef, ref, policy->unindexed)
        if (matcher->usage.rules[ref->rule] & USAGE_IN_PLAY)
            PUSH(scope, matcher->unindexed) = *ref;
    return matcher;
}

static int by_rule(const void *left, const void *right)
{
    const PatternRef *a = left, *b = right;
    int order = compare_numbers(a->rule, b->rule);
    return order ? order : compare_numbers(a->glob, b->glob);
}

/* In the order of their rules, perhaps with repeats. */
static const PatternRefs *find_candidates(Matcher *matcher)
{
    const PatternIndex *index = matcher->usage.policy->index;
    PatternRefs *candidates = &matcher->candidates;
    candidates->len = 0;
    if (index)
        pattern_index_find(index, matcher->name, candidates);
    if (!candidates->len)
        return &matcher->unindexed;
    EACH (const PatternRef, ref, matcher->unindexed)
        PUSH(matcher->usage.scope, *candidates) = *ref;
    qsort(candidates->at, candidates->len, sizeof *candidates->at, by_rule);
    return candidates;
}

static bool pattern_matches(const PolicyRule *rule, size_t glob, KernelName *name)
{
    if (rule->regex)
        return regex_matches(rule->regex, name, rule->label);
    return glob_matches(&rule->globs.at[glob], name);
}

static void find_rules(Matcher *matcher, Numbers *found)
{
    Usage *usage = &matcher->usage;
    const PatternRefs *candidates = find_candidates(matcher);
    EACH (const PatternRef, ref, *candidates) {
        const PolicyRule *rule = &usage->policy->rules.at[ref->rule];
        uint8_t *use = &usage->rules[ref->rule];
        bool settled = (found->len && found->at[found->len - 1] == ref->rule) ||
                       (ref > candidates->at && by_rule(ref - 1, ref) == 0);
        if (settled || !(*use & USAGE_IN_PLAY) || !pattern_matches(rule, ref->glob, matcher->name))
            continue;
        usage->unmatched -= !(*use & USAGE_MATCHED) && !rule->optional;
        *use |= USAGE_MATCHED;
        PUSH(usage->scope, *found) = ref->rule;
    }
}

static bool is_untried(const PolicyRule *rule, KernelName *name)
{
    if (ruleset_has(rule->allow, RULE_UNREADABLE_NAME))
        return false;
    EACH (const Glob, glob, rule->globs)
        if (glob_is_untried(glob, name))
            return true;
    return rule->regex && !name_text(name, NAME_INSTANCE).len;
}

/* The first rule in play, apart from those that `matched`, that needed the missing name. */
static const PolicyRule *find_untried(Matcher *matcher, Numbers matched)
{
    const Usage *usage = &matcher->usage;
    if (!has_mangled_name(matcher->name->symbol) ||
        matcher->unreadable++ >= UNREADABLE_EXAMINED_MAX)
        return NULL;
    for (size_t i = 0, next = 0; i < usage->policy->rules.len; i++) {
        const PolicyRule *rule = &usage->policy->rules.at[i];
        if (next < matched.len && matched.at[next] == i)
            next++;
        else if ((usage->rules[i] & USAGE_IN_PLAY) && is_untried(rule, matcher->name))
            return rule;
    }
    return NULL;
}

void wanted_report_untried(const Wanted *wanted, Findings *findings, Place place)
{
    with_cause(diagnose(findings, RULE_UNREADABLE_NAME, place,
                        "its symbol cannot be demangled, so \"%.200s\" could not be tried on its "
                        "readable name",
                        wanted->untried->pattern),
               wanted->untried->label);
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
    for (BudgetKind i = 0; rule->budget && i < BUDGET_COUNT; i++)
        if (rule->budget->cause[i]) {
            wanted->budget.limit[i] = rule->budget->limit[i];
            wanted->budget.cause[i] = rule->budget->cause[i];
        }
}

/* Fallbacks go last for directives, which they set only where nothing else has. */
static void apply_fallbacks(Wanted *wanted, const Policy *policy, const Tuning *has)
{
    uint32_t taken = 0;
    for (unsigned keyword = KW_NONE + 1; keyword < DIRECTIVE_END; keyword++)
        taken |= (uint32_t)(wanted->causes[keyword] || has->of[keyword].keyword) << keyword;
    EACH (const size_t, number, wanted->rules)
        if (policy->rules.at[*number].if_absent)
            apply_directives(wanted, &policy->rules.at[*number], taken);
}

static void apply_rules(Wanted *wanted, const Policy *policy, const Tuning *has)
{
    bool fallbacks = false;
    EACH (const size_t, number, wanted->rules)
        if (policy->rules.at[*number].if_absent) {
            fallbacks = true;
            apply_rule(wanted, &policy->rules.at[*number]); /* first, for the others to override */
        }
    EACH (const size_t, number, wanted->rules)
        if (!policy->rules.at[*number].if_absent)
            apply_rule(wanted, &policy->rules.at[*number]);
    if (fallbacks)
        apply_fallbacks(wanted, policy, has);
}

const Wanted *matcher_find(Matcher *matcher, const char *symbol)
{
    Wanted *wanted = &matcher->wanted;
    wanted->rules.len = 0;
    name_set(matcher->name, symbol);
    find_rules(matcher, &wanted->rules);
    wanted->untried = matcher->name->unreadable ? find_untried(matcher, wanted->rules) : NULL;
    if (matcher->usage.unmatched)
        usage_keep_names(&matcher->usage, (Str){symbol, matcher->name->symbol_len + 1});
    return wanted;
}

Wanted *matcher_apply(Matcher *matcher, const Tuning *has)
{
    const Policy *policy = matcher->usage.policy;
    Wanted *wanted = &matcher->wanted;
    memset(wanted, 0, offsetof(Wanted, untried));
    wanted->target = policy->target;
    wanted->target_cause = policy->target_cause;
    apply_rules(wanted, policy, has);
    return wanted;
}

Wanted *matcher_run(Matcher *matcher, const char *symbol, const Tuning *has)
{
    matcher_find(matcher, symbol);
    return matcher_apply(matcher, has);
}

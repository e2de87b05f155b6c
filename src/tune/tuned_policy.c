#include "tune/tuned_policy.h"

#include "base/json_writer.h"

static const char new_file[] =
    "{\n  \"comment\": \"written by ptxpost tune\",\n  \"kernels\": []\n}\n";

/* It repeats the cap, so that a rule whose cap the user has edited is the user's from then on. */
static const char *comment_start(Scope *scope, unsigned cap)
{
    return cap ? format(scope, "ptxpost tune chose %u ", cap) : "ptxpost tune chose no cap ";
}

static const cJSON *member(const cJSON *rule, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(rule, key);
}

/* {"match": GLOB, "when": TARGET, "maxnreg": CAP, "comment": TEXT}, and perhaps "files". */
static bool has_tuned_keys(const cJSON *json)
{
    const cJSON *files = member(json, "files");
    return cJSON_GetArraySize(json) == (files ? 5 : 4) && member(json, "maxnreg") &&
           cJSON_IsString(member(json, "match")) && cJSON_IsString(member(json, "when")) &&
           (!files || cJSON_IsString(files));
}

static RuleOrigin origin_of(Scope *scope, const cJSON *json, const PolicyRule *rule)
{
    const char *comment = cJSON_GetStringValue(member(json, "comment"));
    if (comment && has_tuned_keys(json)) {
        RuleOrigin origin = {AUTHOR_TUNE, target_find(str_of(member(json, "when")->valuestring)),
                             rule->assignments.at[0].setting.value[0]};
        if (origin.when && str_starts(str_of(comment), comment_start(scope, origin.cap)))
            return origin;
    }
    bool released = comment && !rule->when.len && strstr(comment, " of spill stores, occupancy ");
    return (RuleOrigin){released ? AUTHOR_TUNE_0_1 : AUTHOR_USER};
}

TunedPolicy *tuned_policy_parse(Scope *scope, const char *path, const char *text)
{
    Str whole = str_of(text ? text : new_file);
    Policy *policy = policy_parse(scope, path, whole);
    TunedPolicy *tuned = alloc(scope, sizeof *tuned);
    *tuned = (TunedPolicy){whole, policy, rule_list_read(scope, whole),
                           alloc(scope, policy->rules.len * sizeof *tuned->origins)};
    for (size_t i = 0; i < policy->rules.len; i++) {
        tuned->origins[i] = origin_of(scope, tuned->list.rules.at[i].json, &policy->rules.at[i]);
        if (tuned->origins[i].author == AUTHOR_TUNE)
            policy->rules.at[i].assignments.len = 0;
    }
    policy_finish(policy);
    return tuned;
}

static bool is_own_rule(const TunedPolicy *tuned, size_t number, const Target *when)
{
    return tuned->origins[number].author == AUTHOR_TUNE && tuned->origins[number].when == when;
}

static bool names_kernels_exactly(const PolicyRule *rule)
{
    EACH (const Glob, glob, rule->globs)
        if (!glob->exact)
            return false;
    return !rule->regex;
}

/* A wildcard before tune's rules is a default. A name, or a later place, is a decision. */
static bool fixes_cap(const TunedPolicy *tuned, size_t number, const Trial *trial)
{
    const PolicyRule *rule = &tuned->policy->rules.at[number];
    bool named = tuned->origins[number].author == AUTHOR_USER && names_kernels_exactly(rule);
    return !rule->if_absent && (named || trial->earlier);
}

/* For any architecture, since the PTX for one may also be built for the next. */
static bool carries_tuned_cap(Scope *scope, const TunedPolicy *tuned, const Trial *trial)
{
    KernelName *name = name_new(scope);
    name_set(name, trial->symbol);
    for (size_t i = 0; i < tuned->policy->rules.len; i++) {
        const RuleOrigin *origin = &tuned->origins[i];
        if (origin->author == AUTHOR_TUNE &&
            origin->cap == tuning_value(&trial->tuning, KW_MAXNREG) &&
            glob_matches(tuned->policy->rules.at[i].globs.at, name))
            return true;
    }
    return false;
}

void tuned_policy_review(Scope *scope, const TunedPolicy *tuned, const Wanted *wanted, Trial *trial)
{
    EACH (const size_t, number, wanted->rules) {
        const PolicyRule *rule = &tuned->policy->rules.at[*number];
        if (is_own_rule(tuned, *number, trial->variant->when))
            trial->earlier = rule;
        else if (rule->label == wanted->causes[KW_MAXNREG] && fixes_cap(tuned, *number, trial))
            trial->skipped = format(scope, "%s of the policy sets its cap", rule->label);
    }
    Scope *working = scope_child(scope);
    trial->carries_tuned_cap =
        !wanted->causes[KW_MAXNREG] && carries_tuned_cap(working, tuned, trial);
    release(working);
}

static const char *comment_for(Scope *scope, const CapRule *rule)
{
    const Trial *trial = rule->trial;
    if (!trial->choice)
        return format(scope, "%sto leave it as it is", comment_start(scope, rule->cap.value[0]));
    const Measurement *old = &trial->candidates.at[0].measurement;
    const Measurement *now = &trial->choice->measurement;
    return format(scope,
                  "%sfor %u threads on %s: %u -> %u registers, %u -> %u bytes of spill stores, "
                  "occupancy %.3g -> %.3g",
                  comment_start(scope, rule->cap.value[0]), now->threads,
                  trial->variant->arch->name, old->figures.registers, now->figures.registers,
                  resources_spills(&old->figures), resources_spills(&now->figures),
                  old->occupancy.fraction, now->occupancy.fraction);
}

static Str rule_text(Scope *scope, const CapRule *rule)
{
    Buf out = {.scope = scope};
    JsonWriter json = {&out};
    json_object(&json, NULL);
    json_string(&json, "match", rule->match);
    if (rule->files)
        json_string(&json, "files", rule->files);
    json_string(&json, "when", rule->trial->variant->when->name);
    if (rule->cap.keyword)
        json_uint(&json, "maxnreg", rule->cap.value[0]);
    else
        json_null(&json, "maxnreg");
    json_string(&json, "comment", comment_for(scope, rule));
    json_end_object(&json);
    return buf_str(&out);
}

/* Where the input was built with the rule, its comment knows better what the cap gained. */
static bool confirms(const TunedPolicy *tuned, size_t number, const CapRule *rule)
{
    const PolicyRule *old = &tuned->policy->rules.at[number];
    const Candidate *choice = rule->trial->choice;
    return (!choice || choice->kind == CAP_AS_IS) &&
           tuned->origins[number].cap == rule->cap.value[0] &&
           strcmp(old->pattern, rule->match) == 0 && !old->files.len == !rule->files;
}

typedef struct {
    TunedPolicy *tuned;
    bool *settled; /* by earlier rule: it has been replaced or removed */
    size_t last;   /* the number of the rule that was written last */
} Update;

/* Puts `rule` in the place of the first earlier one, and removes the others. */
static void replace_earlier(Scope *scope, Update *update, const CapRule *rule)
{
    TunedPolicy *tuned = update->tuned;
    const Variant *variant = rule->trial->variant;
    Scope *matching = scope_child(scope);
    Matcher *matcher = matcher_new(matching, tuned->policy, variant->path, variant->when);
    const Wanted *wanted = matcher_run(matcher, rule->trial->symbol, &rule->trial->tuning);
    bool unwritten = rule->match != NULL;
    EACH (const size_t, number, wanted->rules) {
        if (!is_own_rule(tuned, *number, variant->when) || update->settled[*number])
            continue;
        update->settled[*number] = true;
        Str *text = &tuned->list.rules.at[*number].text;
        if (!unwritten || (rule->overrides && *number < update->last)) {
            *text = STR("");
            continue;
        }
        if (!confirms(tuned, *number, rule))
            *text = rule_text(scope, rule);
        update->last = *number;
        unwritten = false;
    }
    if (unwritten) {
        update->last = tuned->list.rules.len;
        rule_list_append(&tuned->list, rule_text(scope, rule));
    }
    release(matching);
}

Str tuned_policy_update(Scope *scope, TunedPolicy *tuned, CapRules cap_rules)
{
    Update update = {tuned, alloc(scope, tuned->policy->rules.len)};
    EACH (const CapRule, rule, cap_rules)
        if (rule->match)
            replace_earlier(scope, &update, rule);
    /* Only now, so that a copy without a rule does not remove the place of its kernel's. */
    EACH (const CapRule, rule, cap_rules)
        if (!rule->match)
            replace_earlier(scope, &update, rule);
    return tuned->list.rules.len ? rule_list_text(&tuned->list) : tuned->text;
}

#include "policy/usage.h"

enum { NAMES_KEPT_MAX = 256 << 10, SUGGESTIONS_MAX = 20, LISTED_MAX = 4 };

static bool fits_file(const PolicyRule *rule, const char *path)
{
    EACH (const char *, glob, rule->files)
        if (path_matches(*glob, path))
            return true;
    return !rule->files.len;
}

static bool range_has(const TargetRange *range, const Target *target)
{
    if (range->only)
        return range->only == target;
    return target && target->sm >= range->low && target->sm <= range->high;
}

static bool fits_target(const PolicyRule *rule, const Target *target)
{
    EACH (const TargetRange, range, rule->when)
        if (range_has(range, target))
            return true;
    return !rule->when.len;
}

/* Standard input, or a shell's <(command). */
static bool is_unnamed(const char *path)
{
    Str name = str_of(path);
    return str_is(name, "-") || str_is(name, "/dev/stdin") || str_starts(name, "/dev/fd/") ||
           str_starts(name, "/proc/self/fd/");
}

Usage usage_new(Scope *scope, const Policy *policy)
{
    return (Usage){scope, policy, alloc(scope, policy->rules.len), .names.scope = scope};
}

Usage usage_of_module(Scope *scope, const Policy *policy, const char *path, const Target *target)
{
    Usage usage = usage_new(scope, policy);
    for (size_t i = 0; i < policy->rules.len; i++) {
        const PolicyRule *rule = &policy->rules.at[i];
        if (!fits_target(rule, target))
            continue;
        if (fits_file(rule, path)) {
            usage.rules[i] = USAGE_IN_PLAY;
            usage.unmatched += !rule->optional;
        } else if (is_unnamed(path)) {
            usage.rules[i] = USAGE_NO_PATH;
        }
    }
    return usage;
}

void usage_keep_names(Usage *usage, Str names)
{
    if (usage->names.len < NAMES_KEPT_MAX)
        buf_add(&usage->names, names);
}

void usage_merge(Usage *into, const Usage *from)
{
    if (!from->rules)
        return;
    for (size_t i = 0; i < into->policy->rules.len; i++)
        into->rules[i] |= from->rules[i];
    usage_keep_names(into, buf_str(&from->names));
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

static bool is_unmatched(const PolicyRule *rule, uint8_t use)
{
    return (use & USAGE_IN_PLAY) && !(use & USAGE_MATCHED) && !rule->optional &&
           !ruleset_has(rule->allow, RULE_UNMATCHED_RULE);
}

static Finding *report_unmatched(const PolicyRule *rule, Place place, bool in_file,
                                 Findings *findings)
{
    if (in_file)
        return diagnose(findings, RULE_UNMATCHED_RULE, place, "%s (\"%.200s\") matched no kernel",
                        rule->label, rule->pattern);
    return diagnose(findings, RULE_UNMATCHED_RULE, place, "--kernel \"%.200s\" matched no kernel",
                    rule->pattern);
}

static Place place_of(const PolicyRule *rule, bool in_file, JsonCursor *cursor)
{
    if (!in_file)
        return (Place){.file = "<command line>", .line = 1, .column = 1};
    return json_place(cursor, rule->span.from);
}

void usage_report(const Usage *usage, Findings *findings)
{
    const Policy *policy = usage->policy;
    JsonCursor cursor = json_cursor(policy->path, policy->text);
    Strings names = {0};
    size_t count = 0;
    for (size_t i = 0; i < policy->rules.len; i++) {
        const PolicyRule *rule = &policy->rules.at[i];
        bool in_file = i < policy->rules_in_file;
        if ((usage->rules[i] & USAGE_NO_PATH) && !ruleset_has(rule->allow, RULE_UNNAMED_INPUT))
            diagnose(findings, RULE_UNNAMED_INPUT, place_of(rule, in_file, &cursor),
                     "%s (\"%.200s\") was left out: it has \"files\", and a pipe has no name",
                     rule->label, rule->pattern);
        if (!is_unmatched(rule, usage->rules[i]))
            continue;
        Finding *finding =
            report_unmatched(rule, place_of(rule, in_file, &cursor), in_file, findings);
        if (finding && count++ == 0)
            names = readable_names(usage);
        if (finding && count <= SUGGESTIONS_MAX)
            suggest(finding, rule, names, in_file);
    }
}

static void put_range(Buf *out, const TargetRange *range)
{
    if (range->only)
        buf_puts(out, range->only->name);
    else if (range->high == range->low)
        buf_printf(out, "sm_%u", range->low);
    else if (range->high == RANGE_OPEN)
        buf_printf(out, "sm_%u+", range->low);
    else
        buf_printf(out, "sm_%u-sm_%u", range->low, range->high);
}

static void put_target_reason(Buf *out, const PolicyRule *rule, const Target *target)
{
    buf_puts(out, "\"when\" is ");
    for (size_t i = 0; i < rule->when.len; i++) {
        buf_puts(out, i ? " or " : "");
        put_range(out, &rule->when.at[i]);
    }
    buf_printf(out, ", and the target is %s", target ? target->name : "unknown");
}

static void put_file_reason(Buf *out, const PolicyRule *rule, const char *path)
{
    buf_puts(out, "\"files\" is ");
    for (size_t i = 0; i < min_size(rule->files.len, LISTED_MAX); i++)
        buf_printf(out, "%s\"%.200s\"", i ? " or " : "", rule->files.at[i]);
    if (rule->files.len > LISTED_MAX)
        buf_puts(out, " or others");
    if (is_unnamed(path))
        buf_puts(out, ", and a pipe has no name");
    else
        buf_printf(out, ", and the path is %s", path);
}

Strings policy_left_out(Scope *scope, const Policy *policy, const char *path, const Target *target)
{
    Strings sentences = {0};
    EACH (const PolicyRule, rule, policy->rules) {
        bool on_target = fits_target(rule, target);
        if (on_target && fits_file(rule, path))
            continue;
        Buf sentence = {.scope = scope};
        buf_printf(&sentence, "%s (\"%.200s\") is left out: ", rule->label, rule->pattern);
        if (on_target)
            put_file_reason(&sentence, rule, path);
        else
            put_target_reason(&sentence, rule, target);
        PUSH(scope, sentences) = buf_text(&sentence);
    }
    return sentences;
}

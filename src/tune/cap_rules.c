#include "tune/cap_rules.h"

#include "binary/artifact.h"

#include <stdlib.h>

typedef struct {
    const Trial *trial;
    size_t kernel; /* the same for all its copies and architectures */
    size_t order;
} Entry;

/* The trials of one kernel for one architecture. */
typedef struct {
    const Entry *at;
    size_t len;
    bool covered; /* a rule for sm_90 would also reach sm_90a, so even "as is" needs its own */
} Copies;

static size_t when_number(const Entry *entry)
{
    return (size_t)(entry->trial->variant->when - targets);
}

static int by_kernel(const void *first, const void *second)
{
    const Entry *a = first, *b = second;
    int order = compare_numbers(a->kernel, b->kernel);
    order = order ? order : compare_numbers(when_number(a), when_number(b));
    return order ? order : compare_numbers(a->order, b->order);
}

static Entry *sorted_entries(Scope *scope, Trials trials)
{
    Entry *entries = alloc(scope, trials.len * sizeof *entries);
    Map kernels = MAP(scope, char);
    for (size_t i = 0; i < trials.len; i++) {
        size_t kernel = map_enter(&kernels, kernel_copy_key(scope, trials.at[i]->symbol), NULL);
        entries[i] = (Entry){trials.at[i], kernel, i};
    }
    qsort(entries, trials.len, sizeof *entries, by_kernel);
    return entries;
}

/* The cap that the kernel should end up with. */
static Setting cap_chosen(const Trial *trial)
{
    Tuning tuning = trial->choice ? candidate_tuning(trial->choice, trial->tuning) : trial->tuning;
    return tuning.of[KW_MAXNREG];
}

/* Without its rule, the next build would lose a cap that the input has only thanks to that rule. */
static bool needs_rule(const Trial *trial, Copies copies)
{
    if (copies.covered)
        return true;
    return trial->choice && (trial->choice->kind != CAP_AS_IS || trial->carries_tuned_cap);
}

static bool same_cap(const Trial *a, const Trial *b)
{
    return cap_chosen(a).value[0] == cap_chosen(b).value[0];
}

static bool is_rule_for_file(const PolicyRule *rule)
{
    return rule && rule->files.len;
}

static bool can_share_rule(Copies copies)
{
    EACH (const Entry, copy, copies)
        if (!same_cap(copy->trial, copies.at->trial) || is_rule_for_file(copy->trial->earlier))
            return false;
    return true;
}

static bool has_own_symbol(const Trial *trial, Copies copies)
{
    EACH (const Entry, other, copies)
        if (other->trial != trial && strcmp(other->trial->symbol, trial->symbol) == 0)
            return false;
    return true;
}

static bool matches_other_copy(const char *files, const Trial *trial, Copies copies)
{
    EACH (const Entry, other, copies)
        if (other->trial != trial && path_matches(files, other->trial->variant->path))
            return true;
    return false;
}

/*
 * The shortest end of its path that no other copy has; or NULL. A binary is no use, since the
 * policy is applied to the sources that went into it.
 */
static const char *own_files(Scope *scope, const Trial *trial, Copies copies)
{
    const char *path = trial->variant->path;
    if (trial->variant->image->artifact->binary || strcmp(path, "-") == 0)
        return NULL;
    if (is_rule_for_file(trial->earlier) &&
        !matches_other_copy(trial->earlier->files.at[0], trial, copies))
        return trial->earlier->files.at[0];
    for (size_t start = strlen(path); start--;) {
        if (start && path[start - 1] != '/')
            continue;
        Buf glob = {.scope = scope};
        glob_quote(&glob, str_of(path + start));
        if (!matches_other_copy(buf_text(&glob), trial, copies))
            return buf_text(&glob);
    }
    return NULL;
}

/* An earlier run may have seen overloads, in files that this one has not, and so said more. */
static const char *name_for(Scope *scope, const Trial *trial, const Namesakes *namesakes)
{
    const char *name = namesakes_glob(scope, namesakes, trial->symbol);
    const char *earlier = trial->earlier ? trial->earlier->pattern : "";
    return strlen(earlier) > strlen(name) ? earlier : name;
}

/* Returns false if no rule can reach this copy alone. */
static bool single_out(Scope *scope, CapRule *rule, Copies copies)
{
    const Trial *trial = rule->trial;
    if (copies.len > 1 && is_mangled(trial->symbol) && has_own_symbol(trial, copies))
        rule->match = trial->symbol;
    else
        rule->files = own_files(scope, trial, copies);
    return rule->files || rule->match == trial->symbol;
}

static void tell_ambiguous(Scope *scope, const Trial *trial, Strings *notices)
{
    Buf name = {.scope = scope};
    readable_name(&name, trial->symbol);
    const char *notice = format(
        scope,
        "'%.200s' in %s gets no rule for %s: a kernel of the same name needs another cap; give "
        "each a rule with \"files\"",
        buf_text(&name), trial->variant->image->name, trial->variant->when->name);
    PUSH(scope, *notices) = notice;
}

/* Returns whether there is a rule. */
static bool add_rules(Scope *scope, Copies copies, const Namesakes *namesakes, CapRules *rules_out,
                      Strings *notices)
{
    bool shared = can_share_rule(copies), any = false;
    EACH (const Entry, copy, copies) {
        const Trial *trial = copy->trial;
        CapRule rule = {trial, .cap = cap_chosen(trial), .overrides = copies.covered};
        if (needs_rule(trial, copies) && !(shared && any))
            rule.match = name_for(scope, trial, namesakes);
        if (rule.match && !shared && !single_out(scope, &rule, copies)) {
            tell_ambiguous(scope, trial, notices);
        } else if (trial->choice || rule.match) {
            any |= rule.match != NULL;
            PUSH(scope, *rules_out) = rule;
        }
    }
    return any;
}

/* The entries from the first on that are for its kernel and architecture. */
static Copies copies_at(const Entry *entries, size_t count)
{
    Copies copies = {entries, 1};
    while (copies.len < count && entries[copies.len].kernel == entries->kernel &&
           when_number(&entries[copies.len]) == when_number(entries))
        copies.len++;
    return copies;
}

static bool covers(const Entry *ruled, const Entry *entry)
{
    return ruled && ruled->kernel == entry->kernel &&
           targets[when_number(ruled)].sm == targets[when_number(entry)].sm;
}

CapRules cap_rules(Scope *scope, Trials trials, const Namesakes *namesakes, Strings *notices)
{
    CapRules result = {0};
    const Entry *entries = sorted_entries(scope, trials), *last_with_rule = NULL;
    for (size_t next = 0; next < trials.len;) {
        Copies copies = copies_at(&entries[next], trials.len - next);
        copies.covered = covers(last_with_rule, copies.at);
        if (add_rules(scope, copies, namesakes, &result, notices))
            last_with_rule = copies.at;
        next += copies.len;
    }
    return result;
}

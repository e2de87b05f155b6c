#include "validate/uses.h"

enum { USES_MAX = 20000, NAME_KEPT_MAX = 200 };

/* The rules about `use` that its kernel allows, as bits. */
static unsigned excuses(const Use *use, RuleSet allowed)
{
    bool deprecated = use->feature ? use->feature->deprecated : use->need.deprecated;
    return (unsigned)ruleset_has(allowed, RULE_NEEDS_VERSION) |
           (unsigned)ruleset_has(allowed, RULE_NEEDS_TARGET) << 1 |
           (unsigned)ruleset_has(allowed, RULE_REMOVED_FEATURE) << 2 |
           (unsigned)(deprecated && ruleset_has(allowed, RULE_DEPRECATED_FEATURE)) << 3;
}

/* Thousands of rules may add the same directive, so only the first cause is kept. */
static Digest use_key(const Use *use)
{
    uint64_t context = (uintptr_t)use->pinned << 8 | use->kind << 1 | (use->cause != NULL);
    return use->feature ? digest_of_numbers((uintptr_t)use->feature, context)
                        : digest_with(digest_of(use->name), context);
}

static Use *add(Uses *uses, Digest key, Use use)
{
    use.name = str_first(use.feature ? str_of(use.feature->name) : use.name, NAME_KEPT_MAX);
    use.name.ptr = copy_str(uses->map.scope, use.name);
    Use *kept = map_add(&uses->map, key, NULL);
    *kept = use;
    return kept;
}

void uses_add(Uses *uses, Use use)
{
    if (!map_find(&uses->map, use_key(&use)))
        add(uses, use_key(&use), use);
}

bool uses_note(Uses *uses, Use use, const Window *in, uint64_t offset)
{
    use.pinned = uses->pinned;
    use.cause = use.cause ? use.cause : in->cause;
    use.target_cause = uses->target_cause;
    Digest key = use_key(&use);
    if (in->stopped || uses->map.len > USES_MAX || map_find(&uses->map, key))
        return true;
    use.judged_on = uses->pinned ? uses->pinned : uses->target;
    if (use.kind == USE_FORM && use.judged_on)
        use.need = instruction_need(use.name, use.judged_on);
    unsigned excused = excuses(&use, in->subject.allowed);
    if (excused && map_find(&uses->map, key = digest_with(key, excused)))
        return false;
    use.place = window_keep_place(in, offset, uses->map.scope);
    add(uses, key, use);
    if (uses->map.len > USES_MAX)
        with_help(diagnose(uses->findings, RULE_LIMIT_EXCEEDED, use.place,
                           "more distinct instruction forms than the limit of %d", USES_MAX),
                  "real modules have a few hundred; is this file PTX?");
    return !excused;
}

/* Every kernel has the same few features, so the last ones noted are remembered. */
void uses_note_feature(Uses *uses, const Feature *feature, const Window *in, uint64_t offset,
                       const char *cause)
{
    const Feature **recent =
        &uses->recent[cause || in->cause]
                     [(uintptr_t)feature / sizeof *feature % COUNT(uses->recent[0])];
    if (*recent == feature && !uses->pinned)
        return;
    if (uses_note(uses, (Use){USE_FEATURE, .feature = feature, .cause = cause}, in, offset) &&
        !uses->pinned)
        *recent = feature;
}

Need use_need_on(const Use *use, const Target *target)
{
    switch (use->kind) {
    case USE_FORM:
        return target == use->judged_on ? use->need : instruction_need(use->name, target);
    case USE_FEATURE:
        return feature_need(use->feature, target);
    case USE_TARGET:
        return (Need){.known = true, .on_target = true, .since = target->since};
    case USE_MODULE:
        return (Need){.known = true,
                      .on_target = !use->target || target_runs_on(use->target, target),
                      .since = use->version};
    default:
        return (Need){.on_target = true};
    }
}

const Target *use_target(const Use *use, const ModuleTarget *header)
{
    if (header->target_cause)
        return header->target;
    if (use->kind == USE_TARGET)
        return use->target;
    return use->pinned ? use->pinned : header->target;
}

Need use_need(const Use *use, const ModuleTarget *header)
{
    const Target *target = use_target(use, header);
    if (!target)
        return (Need){.on_target = true};
    /* An option that the policy drops needs nothing. */
    for (Option option = 0; option < OPTION_COUNT; option++)
        if (use->feature == &target_options[option] && module_target_drops(header, option))
            return (Need){.known = true, .on_target = true};
    return use_need_on(use, target);
}

Version use_since(const Use *use, Need need, Version input)
{
    return use->kind == USE_TARGET || need.since == input ? need.since
                                                          : version_documented(need.since);
}

const Use *uses_find(const Uses *uses, const char *pattern)
{
    for (size_t i = 0; i < uses->map.len; i++)
        if (use_at(uses, i)->kind == USE_FORM &&
            instruction_matches(pattern, use_at(uses, i)->name))
            return use_at(uses, i);
    return NULL;
}

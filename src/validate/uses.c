#include "validate/uses.h"

enum { USES_MAX = 20000, NAME_KEPT_MAX = 200 };

Use *uses_note(Uses *uses, Use use, RuleSet allowed)
{
    use.pinned = uses->pinned;
    use.cause = use.cause ? use.cause : uses->cause;
    Digest key =
        use.feature ? digest_with((Digest){1, 1}, (uintptr_t)use.feature) : digest_of(use.name);
    /* Thousands of rules may add the same directive, so only the first cause is kept. */
    uint64_t context = (uintptr_t)use.pinned << 8 | use.kind << 1 | (use.cause != NULL);
    key = digest_with(digest_with(digest_with(key, context), allowed.bits[0]), allowed.bits[1]);
    if (map_find(&uses->map, key))
        return NULL;
    Scope *scope = uses->map.scope;
    use.name = str_first(use.feature ? str_of(use.feature->name) : use.name, NAME_KEPT_MAX);
    use.name.ptr = copy_str(scope, use.name);

    if (use.kind == USE_FORM && (use.judged_on = uses->pinned ? uses->pinned : uses->target))
        use.need = instruction_need(use.name, use.judged_on);
    Use *kept = map_add(&uses->map, key, NULL);
    *kept = use;
    return kept;
}

void uses_note_at(Uses *uses, Use use, const Window *in, uint64_t offset)
{
    Use *kept = uses->findings->closed ? NULL : uses_note(uses, use, in->subject.allowed);
    if (kept)
        kept->place = window_keep_place(in, offset, uses->map.scope);
    if (kept && uses->map.len > USES_MAX) {
        with_help(diagnose(uses->findings, RULE_LIMIT_EXCEEDED, kept->place,
                           "more distinct instruction forms than the limit of %d", USES_MAX),
                  "real modules have a few hundred; is this file PTX?");
        uses->findings->closed = true;
    }
}

static Need need_on(const Use *use, const Target *target, bool replaced)
{
    switch (use->kind) {
    case USE_FORM:
        return target == use->judged_on ? use->need : instruction_need(use->name, target);
    case USE_FEATURE:
        return feature_need(use->feature, target);
    case USE_TARGET:
        return (Need){true, true, (replaced ? target : use->target)->since};
    case USE_MODULE:
        return (Need){true, !use->target || target_runs_on(use->target, target), use->version};
    default:
        return (Need){.on_target = true};
    }
}

static const Target *target_at(const Use *use, const ModuleTarget *heading)
{
    return use->pinned && !heading->target_cause ? use->pinned : heading->target;
}

static Need use_need(const Use *use, const ModuleTarget *heading)
{
    const Target *target = target_at(use, heading);
    if (!target)
        return (Need){.on_target = true};
    /* An option that the policy drops needs nothing. */
    for (Option option = 0; option < OPTION_COUNT; option++)
        if (use->feature == &target_options[option] && module_target_drops(heading, option))
            return (Need){.known = true, .on_target = true};
    return need_on(use, target, heading->target_cause != NULL);
}

Floor uses_floor(const Uses *uses, const ModuleTarget *heading, Version input)
{
    Floor floor = {.all = heading->target ? heading->target->since : 0};
    for (size_t i = 0; i < uses->map.len; i++) {
        const Use *use = map_at(&uses->map, i);
        Need need = use_need(use, heading);
        if (!need.on_target)
            continue;
        if (use->kind != USE_TARGET && need.since != input)
            need.since = version_documented(need.since);
        floor.all = version_max(floor.all, need.since);
        if (use->cause && need.since > floor.added)
            floor = (Floor){floor.all, need.since, use->cause};
    }
    return floor;
}

bool uses_unknown(const Uses *uses, const ModuleTarget *heading)
{
    for (size_t i = 0; i < uses->map.len; i++)
        if (!use_need(map_at(&uses->map, i), heading).known)
            return true;
    return false;
}

/* The first at or after `from`, or else the last before it. */
static const Target *nearest_with(const Use *use, const Target *from)
{
    const Target *nearest = NULL;
    for (const Target *target = targets; target < targets + target_count; target++) {
        if (!need_on(use, target, true).on_target)
            continue;
        nearest = target;
        if (target->sm >= from->sm)
            break;
    }
    return nearest;
}

/* The operand shape after a space is ptxpost's own notation. */
static Str shown(const Use *use)
{
    Str name = use->name;
    return use->kind == USE_FORM ? str_cut(&name, ' ') : name;
}

static void lacks_target(Findings *findings, const Use *use, const ModuleTarget *input,
                         const ModuleTarget *result)
{
    const Target *target = target_at(use, result), *nearest = nearest_with(use, target);
    Finding *finding = diagnose(findings, RULE_NEEDS_TARGET, use->place,
                                "%.*s is not available on %s", STR_ARG(shown(use)), target->name);
    with_cause(finding, use->cause                       ? use->cause
                        : use_need(use, input).on_target ? result->target_cause
                                                         : NULL);
    if (nearest)
        with_help(
            finding, "the nearest target that has it is %s, from PTX %u.%u; %s", nearest->name,
            VERSION_ARG(version_max(nearest->since, need_on(use, nearest, true).since)),
            use->cause && use->kind == USE_FEATURE ? "\"when\" limits a rule to such targets"
                                                   : "--split can give it to one kernel alone");
}

static void lacks_version(Findings *findings, const Use *use, Version since,
                          const ModuleTarget *result)
{
    Str name =
        use->kind == USE_TARGET && result->target_cause ? str_of(result->target->name) : shown(use);
    const char *cuda = version_first_cuda(since);
    Finding *finding =
        diagnose(findings, RULE_NEEDS_VERSION, use->place,
                 "%.*s needs PTX %u.%u, but .version %s %u.%u", STR_ARG(name), VERSION_ARG(since),
                 result->version_cause ? "would be" : "is", VERSION_ARG(result->version));
    with_cause(finding, result->version_cause ? result->version_cause : use->cause);
    with_help(
        finding,
        result->version_cause
            ? "allow PTX %u.%u (CUDA %s), or do without it"
            : "raise .version to %u.%u (CUDA %s); \"version\": \"lowest\" in a policy does that",
        VERSION_ARG(since), cuda ? cuda : "unknown");
}

static void outdated(Findings *findings, const Use *use, Need need, const ModuleTarget *input,
                     const ModuleTarget *result)
{
    Version before = use_need(use, input).removed;
    bool removed = need.removed && result->version >= need.removed,
         newly = !before || input->version < before;
    Finding *finding =
        removed ? diagnose(findings, RULE_REMOVED_FEATURE, use->place,
                           "%.*s does not exist on %s from PTX %u.%u on", STR_ARG(shown(use)),
                           target_at(use, result)->name, VERSION_ARG(need.removed))
                : diagnose(findings, RULE_DEPRECATED_FEATURE, use->place, "%.*s is deprecated",
                           STR_ARG(shown(use)));
    if (removed && newly)
        with_cause(finding, result->target_cause ? result->target_cause : result->version_cause);
    if (need.advice)
        with_help(finding, "%s", need.advice);
}

static void blocks_lowering(Findings *findings, const Use *use, const ModuleTarget *input,
                            const ModuleTarget *result)
{
    bool retargets =
        result->target_cause && !(input->target && target_runs_on(input->target, result->target));
    if (result->version < input->version)
        with_cause(diagnose(findings, RULE_UNKNOWN_FORM, use->place,
                            "%.*s is unknown to ptxpost, which blocks lowering .version to %u.%u",
                            STR_ARG(shown(use)), VERSION_ARG(result->version)),
                   result->version_cause);
    else if (retargets)
        with_cause(diagnose(findings, RULE_UNKNOWN_FORM, use->place,
                            "%.*s is unknown to ptxpost, which blocks changing the target to %s",
                            STR_ARG(shown(use)), result->target->name),
                   result->target_cause);
}

static bool is_outdated(Need need, Version version)
{
    return (need.removed && version >= need.removed) ||
           (need.deprecated && version >= need.deprecated);
}

void uses_check(const Uses *uses, const ModuleTarget *input, const ModuleTarget *result,
                bool verified)
{
    Findings *findings = uses->findings;
    for (size_t i = 0; i < uses->map.len && result->version; i++) {
        const Use *use = map_at(&uses->map, i);
        Need need = use_need(use, result);
        if (!need.on_target)
            lacks_target(findings, use, input, result);
        else if (need.since > result->version)
            lacks_version(findings, use,
                          use->kind != USE_TARGET ? version_documented(need.since) : need.since,
                          result);
        else if (is_outdated(need, result->version))
            outdated(findings, use, need, input, result);
        else if (!need.known && !verified)
            blocks_lowering(findings, use, input, result);
    }
}

/* The module's uses against its version and its target. */
#include "validate/state.h"

/* What follows a space in a form is ptxpost's own notation. */
static Str shown(const Use *use)
{
    Str name = use->name;
    return use->kind == USE_FORM ? str_cut(&name, ' ') : name;
}

static const char *retarget_cause(const Use *use, const ModuleTarget *result)
{
    return result->target_cause && use->target_cause ? use->target_cause : result->target_cause;
}

/* Of the targets that have `use`, the first from `from` on, or else the last before it. */
static const Target *nearest_with(const Use *use, const Target *from)
{
    const Target *nearest = NULL;
    for (const Target *target = targets; target < targets + target_count; target++) {
        if (!target_is_documented(target) || !use_need_on(use, target).on_target)
            continue;
        nearest = target;
        if (target->sm >= from->sm)
            break;
    }
    return nearest;
}

static Finding *lacks_target(const Validator *v, const Use *use)
{
    const Target *target = use_target(use, &v->result), *nearest = nearest_with(use, target);
    Finding *finding = diagnose(v->setup.findings, RULE_NEEDS_TARGET, use->place,
                                "%.*s is not available on %s", STR_ARG(shown(use)), target->name);
    if (use->cause)
        with_cause(finding, use->cause);
    else if (use_need(use, &v->input).on_target)
        with_cause(finding, retarget_cause(use, &v->result));
    if (!nearest)
        return finding;
    const Target *spelt = target_spelling(nearest, v->result.version);
    nearest = spelt ? spelt : nearest;
    Version since =
        version_documented(version_max(nearest->since, use_need_on(use, nearest).since));
    bool added = use->cause && use->kind == USE_FEATURE;
    return with_help(finding, "the nearest target that has it is %s, from PTX %u.%u; %s",
                     nearest->name, VERSION_ARG(since),
                     added ? "\"when\" limits a rule to such targets"
                           : "--split can give it to one kernel alone");
}

static Finding *lacks_version(const Validator *v, const Use *use, Version since)
{
    const ModuleTarget *result = &v->result;
    const Target *target = use->kind == USE_TARGET ? use_target(use, result) : NULL;
    const Target *old_name = target ? target_spelling(target, result->version) : NULL;
    const char *cuda = version_first_cuda(since);
    Finding *finding =
        diagnose(v->setup.findings, RULE_NEEDS_VERSION, use->place,
                 "%.*s needs PTX %u.%u, but .version %s %u.%u",
                 STR_ARG(target ? str_of(target->name) : shown(use)), VERSION_ARG(since),
                 result->version_cause ? "would be" : "is", VERSION_ARG(result->version));
    with_cause(finding, result->version_cause ? result->version_cause : use->cause);
    if (old_name && old_name != target)
        return with_help(finding, "before PTX %u.%u this target is spelt %s", VERSION_ARG(since),
                         old_name->name);
    return with_help(
        finding,
        result->version_cause
            ? "allow PTX %u.%u (CUDA %s), or do without it"
            : "raise .version to %u.%u (CUDA %s); \"version\": \"lowest\" in a policy does that",
        VERSION_ARG(since), cuda ? cuda : "unknown");
}

static Finding *removed(const Validator *v, const Use *use, Need need)
{
    Findings *findings = v->setup.findings;
    Finding *finding;
    if (need.lacks)
        finding =
            diagnose(findings, RULE_REMOVED_FEATURE, use->place, "%.*s needs %s from PTX %u.%u on",
                     STR_ARG(shown(use)), need.lacks, VERSION_ARG(need.removed));
    else
        finding = diagnose(findings, RULE_REMOVED_FEATURE, use->place,
                           "%.*s does not exist on %s from PTX %u.%u on", STR_ARG(shown(use)),
                           use_target(use, &v->result)->name, VERSION_ARG(need.removed));
    if (!is_removed(use_need(use, &v->input), v->input.version))
        with_cause(finding, v->result.target_cause ? retarget_cause(use, &v->result)
                                                   : v->result.version_cause);
    return finding;
}

static Finding *outdated(const Validator *v, const Use *use, Need need)
{
    Finding *finding;
    if (is_removed(need, v->result.version))
        finding = removed(v, use, need);
    else if (need.lacks)
        finding = diagnose(v->setup.findings, RULE_DEPRECATED_FEATURE, use->place,
                           "%.*s without %s is deprecated", STR_ARG(shown(use)), need.lacks);
    else
        finding = diagnose(v->setup.findings, RULE_DEPRECATED_FEATURE, use->place,
                           "%.*s is deprecated", STR_ARG(shown(use)));
    return need.advice ? with_help(finding, "%s", need.advice) : finding;
}

/* Whether the policy's target may lack something that the input's had. */
static bool may_lose_features(const Validator *v)
{
    const Target *from = v->input.target;
    return v->result.target_cause && !(from && target_runs_on(from, v->result.target));
}

static void blocks_lowering(const Validator *v, const Use *use)
{
    const ModuleTarget *input = &v->input, *result = &v->result;
    if (result->version < input->version)
        with_cause(diagnose(v->setup.findings, RULE_UNKNOWN_FORM, use->place,
                            "%.*s is unknown to ptxpost, which blocks lowering .version to %u.%u",
                            STR_ARG(shown(use)), VERSION_ARG(result->version)),
                   result->version_cause);
    else if (may_lose_features(v))
        with_cause(diagnose(v->setup.findings, RULE_UNKNOWN_FORM, use->place,
                            "%.*s is unknown to ptxpost, which blocks changing the target to %s",
                            STR_ARG(shown(use)), result->target->name),
                   retarget_cause(use, result));
}

static bool is_outdated(Need need, Version version)
{
    return is_removed(need, version) || (need.deprecated && version >= need.deprecated);
}

static bool is_met(Need need, Version version)
{
    return need.on_target && need.since <= version;
}

/* The input already depends on a lax ptxas. A policy may not make a module depend on one. */
static bool is_tolerated(const Validator *v, const Use *use)
{
    const Target *target = use_target(use, &v->result);
    return use->kind == USE_FORM && !use->cause &&
           !is_met(use_need(use, &v->input), v->input.version) &&
           is_met(instruction_least_need(use->name, target), v->result.version);
}

static Finding *tolerated(const Validator *v, const Use *use, Need need)
{
    Finding *finding =
        diagnose(v->setup.findings, RULE_DUBIOUS_CODE, use->place,
                 "only older releases of ptxas take this %.*s here", STR_ARG(shown(use)));
    if (!need.on_target)
        return with_help(finding, "newer ones refuse it on %s", use_target(use, &v->result)->name);
    return with_help(finding, "newer ones need PTX %u.%u", VERSION_ARG(need.since));
}

/* All forms of shfl and vote without .sync have one cause and one way out, and get one message. */
static Finding *check_use(const Validator *v, const Use *use, bool *unsynced_reported)
{
    Need need = use_need(use, &v->result);
    if (!is_met(need, v->result.version) && is_tolerated(v, use))
        return tolerated(v, use, need);
    if (!need.on_target)
        return lacks_target(v, use);
    if (need.since > v->result.version)
        return lacks_version(v, use, use_since(use, need, 0));
    if (!is_outdated(need, v->result.version)) {
        if (!need.known && !v->setup.verified)
            blocks_lowering(v, use);
        return NULL;
    }
    bool unsynced = use->kind == USE_FORM && instruction_matches(UNSYNCED_WARP_FORMS, use->name);
    Finding *finding = unsynced && *unsynced_reported ? NULL : outdated(v, use, need);
    *unsynced_reported |= unsynced && finding;
    return finding;
}

/* ptxas says this at any version, where the code is assembled for such a GPU. */
static void check_unsynced_on_archs(const Validator *v)
{
    EACH (const Target *, arch, v->setup.archs) {
        const Use *use = (*arch)->sm >= 70 ? uses_find(&v->uses, UNSYNCED_WARP_FORMS) : NULL;
        if (use) {
            with_help(diagnose(v->setup.findings, RULE_DEPRECATED_FEATURE, use->place,
                               "%.*s has no .sync, and may give unpredictable results on %s",
                               STR_ARG(shown(use)), (*arch)->name),
                      "use the .sync form, such as __shfl_sync, in the source");
            return;
        }
    }
}

void check_gates(const Validator *v, bool unsynced_reported)
{
    for (size_t i = 0; i < v->uses.map.len && v->result.version; i++) {
        const Use *use = use_at(&v->uses, i);
        Finding *finding = check_use(v, use, &unsynced_reported);
        if (use->kind == USE_FORM && v->setup.verified)
            findings_defer(v->setup.findings, finding);
    }
    if (!unsynced_reported)
        check_unsynced_on_archs(v);
}

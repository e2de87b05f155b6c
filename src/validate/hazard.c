#include "validate/hazard.h"

/* What `form` or `feature` means changes at target `sm`, or else at `version`. */
typedef struct {
    const char *form;
    const char *beside; /* only in a module that also has this form */
    const Feature *feature;
    unsigned sm;
    Version version;
    bool by_arch; /* also when only the architecture compiled for is that new */
    bool mapped;  /* only under map_f64_to_f32 */
    const char *change, *advice;
} Hazard;

#define LOCK_STEP "the threads of a warp no longer run in lock-step"
#define SYNC_WARP                                                                                 \
    "put __syncwarp() between such accesses; if they do not rely on it, allow this rule for the " \
    "kernel"

/* clang-format off */
static const Hazard hazards[] = {
    {"ld|st volatile shared*", .sm = 70, .change = LOCK_STEP ", which volatile shared accesses often rely on",
     .advice = SYNC_WARP},
    {"ld|st volatile !shared* !global !local", "cvta shared*", .sm = 70, .change = LOCK_STEP ", which volatile accesses to shared memory often rely on",
     .advice = SYNC_WARP},
    {"shfl|vote !sync", .sm = 70, .by_arch = true, .change = LOCK_STEP ", and without .sync the result is unpredictable",
     .advice = "use the .sync form, such as __shfl_sync, in the source"},
    {"add|sub|mul|mad|div|abs|neg|min|max|rcp|sqrt|rsqrt|sin|cos|lg2|ex2|set|setp|slct|cvt f32 !ftz", .sm = 20,
     .change = "f32 arithmetic no longer flushes subnormals to zero", .advice = "add .ftz to keep the old results"},
    {"* f64", .sm = 13, .mapped = true, .change = "map_f64_to_f32 is gone, and f64 is computed in double precision",
     .advice = "compile the source for the new target"},
    {"cvt f32 f64|s64|u64 !ftz", .version = 15, .change = "this conversion flushes f32 subnormals to zero",
     .advice = "compile the source for the new version"},
    {.feature = &syntaxes[SYNTAX_INITIAL_ADDRESS], .version = 31, .change = "a variable's address in an initialiser is global, not generic",
     .advice = "write generic(NAME) to keep the old meaning"},
};
/* clang-format on */

static bool is_affected(const Hazard *hazard, const Use *use)
{
    return hazard->form ? use->kind == USE_FORM && instruction_matches(hazard->form, use->name)
                        : use->feature == hazard->feature;
}

static bool has_form(const Uses *uses, const char *pattern)
{
    for (size_t i = 0; i < uses->map.len; i++)
        if (is_affected(&(Hazard){pattern}, map_at(&uses->map, i)))
            return true;
    return false;
}

static bool is_crossed(const Hazard *hazard, const ModuleTarget *input, const ModuleTarget *result,
                       Archs archs)
{
    EACH (const Target *, arch, archs)
        if (hazard->by_arch && input->target && input->target->sm < hazard->sm &&
            (*arch)->sm >= hazard->sm)
            return true;
    if (hazard->version)
        return (input->version < hazard->version) != (result->version < hazard->version);
    return input->target && result->target && input->target->sm < hazard->sm &&
           result->target->sm >= hazard->sm;
}

static Finding *report(Findings *findings, const Hazard *hazard, const Use *use,
                       const ModuleTarget *result)
{
    const char *from = hazard->sm
                           ? format(findings->scope, "sm_%u", hazard->sm)
                           : format(findings->scope, "PTX %u.%u", VERSION_ARG(hazard->version));
    Finding *finding = diagnose(findings, RULE_SEMANTICS_CHANGE, use->place, "%s: from %s on, %s",
                                use->name.ptr, from, hazard->change);
    with_cause(finding, hazard->sm ? result->target_cause : result->version_cause);
    return with_help(finding, "%s", hazard->advice);
}

void hazards_check(const Uses *uses, const ModuleTarget *input, const ModuleTarget *result,
                   Archs archs, bool maps_f64)
{
    for (const Hazard *hazard = hazards; hazard < hazards + COUNT(hazards); hazard++) {
        if (!is_crossed(hazard, input, result, archs) || (hazard->mapped && !maps_f64) ||
            (hazard->beside && !has_form(uses, hazard->beside)))
            continue;
        for (size_t i = 0; i < uses->map.len; i++) {
            const Use *use = map_at(&uses->map, i);
            if (!use->cause && is_affected(hazard, use) &&
                report(uses->findings, hazard, use, result))
                break;
        }
    }
}

Version hazards_floor(const Uses *uses, Version input)
{
    Version floor = 0;
    for (const Hazard *hazard = hazards; hazard < hazards + COUNT(hazards); hazard++)
        for (size_t i = 0; hazard->version > floor && hazard->version <= input && i < uses->map.len;
             i++)
            if (is_affected(hazard, map_at(&uses->map, i)))
                floor = hazard->version;
    return floor;
}

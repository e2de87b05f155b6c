/* How far back a module reaches: its lowest version and its lowest target. */
#include "validate/state.h"

Floor validator_floor(const Validator *v, const ModuleTarget *result)
{
    Floor floor = {.all = result->target ? result->target->since : 0};
    for (size_t i = 0; i < v->uses.map.len; i++) {
        const Use *use = use_at(&v->uses, i);
        Need need = use_need(use, result);
        if (!need.on_target)
            continue;
        Version since = use_since(use, need, v->input.version);
        floor.all = version_max(floor.all, since);
        if (use->cause && since > floor.added)
            floor = (Floor){floor.all, since, use->cause};
    }
    floor.all = hazards_version_floor(v, floor.all);
    return floor;
}

uint64_t validator_version_line(const Validator *v, const ModuleTarget *result, Version version)
{
    for (size_t i = 0; i < v->uses.map.len; i++) {
        const Use *use = use_at(&v->uses, i);
        if (version_round_up(use_since(use, use_need(use, result), v->input.version)) == version)
            return use->place.line;
    }
    return 0;
}

bool validator_has_unknown(const Validator *v, const ModuleTarget *result)
{
    for (size_t i = 0; i < v->uses.map.len; i++)
        if (!use_need(use_at(&v->uses, i), result).known)
            return true;
    return false;
}

static bool rules_out(const Validator *v, const Use *use, const Target *target)
{
    Need need = use_need_on(use, target);
    Version version = version_max(v->input.version, target->since);
    bool needs_newer_ptx = !use->cause && need.since > version;
    return use->kind != USE_TARGET &&
           (!need.on_target || needs_newer_ptx || is_removed(need, version));
}

/* What ruled out one target mostly rules out the next, so `last` is tried first. */
static const Use *find_obstacle(const Validator *v, const Target *target, const Use *last)
{
    if (last && rules_out(v, last, target))
        return last;
    for (size_t i = 0; i < v->uses.map.len; i++)
        if (rules_out(v, use_at(&v->uses, i), target))
            return use_at(&v->uses, i);
    return NULL;
}

/* Whether `target` keeps every GPU that the module has now, and asks for no newer PTX. */
static bool is_candidate(const Validator *v, const Target *target)
{
    const Target *input = v->input.target;
    bool keeps_version = target->since <= version_max(v->input.version, input->since);
    return target_is_documented(target) && keeps_version && target_runs_on(target, input);
}

LowestTarget validator_lowest_target(const Validator *v)
{
    if (!v->input.target || validator_has_unknown(v, &v->input))
        return (LowestTarget){0};
    uint64_t line = 0;
    const Use *obstacle = NULL;
    TargetFloor floor = hazards_target_floor(v);
    for (const Target *target = targets; target < v->input.target; target++) {
        if (!is_candidate(v, target))
            continue;
        obstacle = find_obstacle(v, target, obstacle);
        const KernelRecord *too_large = obstacle ? NULL : shared_overflow(v, target);
        if (obstacle)
            line = obstacle->place.line;
        else if (target->sm < floor.sm)
            line = floor.line;
        else if (too_large)
            line = symbol_place(v, too_large->largest_shared).line;
        else
            return (LowestTarget){target, line};
    }
    return (LowestTarget){v->input.target, line};
}

/* Code whose meaning silently depends on the module's target or version. */
#include "validate/state.h"

typedef enum { RAISING = 1, LOWERING = 2, EITHER_WAY = RAISING | LOWERING } Direction;

/* What `form` or `feature` means differs from target `sm` on, or else from `version` on. */
typedef struct {
    const char *form;
    const char *beside[3]; /* only in a module that also has one of these forms */
    const Feature *feature;
    unsigned sm;
    Version version;
    Direction direction;
    bool in_loop;       /* only inside a loop */
    bool with_constant; /* only with a number among its operands */
    bool mapped;        /* only under map_f64_to_f32 */
    const char *change, *advice;
} Hazard;

#define LOCK_STEP "the threads of a warp no longer run in lock-step"
#define ALLOW_IT "add \"allow\": [\"semantics-change\"] to the kernel's rule"
#define SYNC_WARP \
    "put __syncwarp() between such accesses; if they do not rely on lock-step, " ALLOW_IT
#define SPIN_LOCK                                                                                \
    .sm = 70, .direction = LOWERING, .in_loop = true,                                            \
    .change = "a thread that waits in this loop can keep another of its warp from running, and " \
              "wait for ever",                                                                   \
    .advice = "keep the target at sm_70 or above; if it never waits for a thread of its own "    \
              "warp, " ALLOW_IT
#define F32_MATH                                                                                \
    "add|sub|mul|mad|div|abs|neg|min|max|rcp|sqrt|rsqrt|sin|cos|lg2|ex2|set|setp|slct|cvt f32 " \
    "!ftz"

/* clang-format off */
static const Hazard hazards[] = {
    {"ld|st volatile shared*", .sm = 70, .direction = RAISING,
     .change = LOCK_STEP ", which volatile shared accesses often rely on", .advice = SYNC_WARP},
    {"ld|st volatile !shared* !global !local", {"cvta shared*"}, .sm = 70, .direction = RAISING,
     .change = LOCK_STEP ", which volatile accesses to shared memory often rely on", .advice = SYNC_WARP},
    {UNSYNCED_WARP_FORMS, .sm = 70, .direction = RAISING,
     .change = LOCK_STEP ", and without .sync the result is unpredictable",
     .advice = "use the .sync form in the source; or keep the old target, which ptxas -arch still assembles for new GPUs"},
    /* A loop that retries a cas on computed values, with nothing that unlocks, waits for nobody. */
    {"atom cas", .with_constant = true, SPIN_LOCK},
    {"atom cas", {"membar|fence", "atom exch", "st volatile"}, SPIN_LOCK},
    {"atom exch", SPIN_LOCK},
    {"ld volatile !local", SPIN_LOCK},
    {F32_MATH, .sm = 20, .direction = RAISING,
     .change = "f32 arithmetic no longer flushes subnormals to zero", .advice = "add .ftz to keep the old results"},
    {F32_MATH, .sm = 20, .direction = LOWERING,
     .change = "f32 arithmetic flushes subnormals to zero", .advice = "keep the target at sm_20 or above"},
    {"* f64", .sm = 13, .direction = RAISING, .mapped = true,
     .change = "map_f64_to_f32 is gone, and f64 is computed in double precision", .advice = "compile the source for the new target"},
    {"* f64", .sm = 13, .direction = LOWERING,
     .change = "f64 is computed in single precision", .advice = "keep the target at sm_13 or above"},
    {"cvt f32 f64|s64|u64 !ftz", .version = 15, .direction = EITHER_WAY,
     .change = "this conversion flushes f32 subnormals to zero", .advice = "compile the source for the new version"},
    {.feature = &syntaxes[SYNTAX_INITIAL_ADDRESS], .version = 31, .direction = EITHER_WAY,
     .change = "a variable's address in an initialiser is global, not generic", .advice = "write generic(NAME) to keep the old meaning"},
};
/* clang-format on */

_Static_assert(COUNT(hazards) <= HAZARDS_MAX, "each hazard has a FactKind");

static bool is_crossed(const Hazard *hazard, const ModuleTarget *from, const ModuleTarget *to)
{
    if (!from->target || !to->target)
        return false;
    bool was_past = hazard->sm ? from->target->sm >= hazard->sm : from->version >= hazard->version;
    bool is_past = hazard->sm ? to->target->sm >= hazard->sm : to->version >= hazard->version;
    return was_past != is_past && hazard->direction & (is_past ? RAISING : LOWERING);
}

/* Whether code is in a loop cannot be told from its form, so the lowest target needs its facts. */
unsigned hazards_to_watch(const Validator *v)
{
    const ModuleTarget oldest = {v->input.version, targets};
    unsigned watched = 0;
    for (size_t i = 0; i < COUNT(hazards); i++) {
        const Hazard *hazard = &hazards[i];
        bool bears_on_lowest =
            v->setup.lowest_target && hazard->in_loop && is_crossed(hazard, &v->input, &oldest);
        if (hazard->form && (bears_on_lowest || is_crossed(hazard, &v->input, &v->result)))
            watched |= 1U << i;
    }
    return watched;
}

static bool has_constant(const Instruction *instruction)
{
    for (size_t i = 0; i < instruction->count; i++)
        if (instruction->operands[i].kind == OPERAND_INTEGER)
            return true;
    return false;
}

unsigned hazards_of(const Validator *v, const Instruction *instruction)
{
    unsigned found = 0;
    for (size_t i = 0; v->watched_hazards >> i; i++)
        if ((v->watched_hazards >> i & 1) &&
            instruction_matches(hazards[i].form, instruction->mnemonic) &&
            (!hazards[i].with_constant || has_constant(instruction)))
            found |= 1U << i;
    return found;
}

void note_hazards(Validator *v, const Window *in, uint64_t at, const Trait *trait)
{
    for (unsigned i = 0; trait->hazards >> i; i++) {
        if (!(trait->hazards >> i & 1) || v->body.facts[FACT_HAZARD + i])
            continue;
        Poll *poll = &v->body.polls[i];
        if (hazards[i].in_loop) {
            place_release(&poll->place);
            *poll = (Poll){at, trait->mnemonic, keep_place(v, in, at)};
            v->body.has_facts = true;
        } else {
            note_fact(v, in, at, FACT_HAZARD + i, 0, trait->mnemonic);
        }
    }
}

void validate_loop(Validator *v, const Event *event)
{
    for (unsigned i = 0; v->body.has_facts && i < COUNT(hazards); i++) {
        Poll *poll = &v->body.polls[i];
        if (poll->offset > event->span.from) {
            add_fact(v, FACT_HAZARD + i, 0, poll->mnemonic, poll->place);
            *poll = (Poll){0};
        }
    }
}

/* Whether the rest of the module is such that the hazard's code is affected. */
static bool applies(const Validator *v, const Hazard *hazard)
{
    if (hazard->mapped && !validator_has_option(v, OPTION_MAP_F64_TO_F32))
        return false;
    for (size_t i = 0; i < COUNT(hazard->beside) && hazard->beside[i]; i++)
        if (uses_find(&v->uses, hazard->beside[i]))
            return true;
    return !hazard->beside[0];
}

/* The first code that the hazard affects, or NULL. */
static const Place *first_affected(const Validator *v, const Hazard *hazard)
{
    if (hazard->in_loop) {
        EACH (const Fact, fact, v->facts)
            if (fact->kind == FACT_HAZARD + (hazard - hazards))
                return &fact->place;
        return NULL;
    }
    for (size_t i = 0; hazard->feature && i < v->uses.map.len; i++)
        if (use_at(&v->uses, i)->feature == hazard->feature && !use_at(&v->uses, i)->cause)
            return &use_at(&v->uses, i)->place;
    const Use *use = hazard->form ? uses_find(&v->uses, hazard->form) : NULL;
    return use ? &use->place : NULL;
}

const Place *hazard_on(const Validator *v, const Target *target)
{
    const ModuleTarget moved = {v->input.version, target};
    for (const Hazard *hazard = hazards; hazard < hazards + COUNT(hazards); hazard++) {
        const Place *place =
            is_crossed(hazard, &v->input, &moved) ? first_affected(v, hazard) : NULL;
        if (place && applies(v, hazard))
            return place;
    }
    return NULL;
}

Version hazards_floor(const Validator *v)
{
    Version floor = 0;
    for (const Hazard *hazard = hazards; hazard < hazards + COUNT(hazards); hazard++)
        if (hazard->version > floor && hazard->version <= v->input.version &&
            first_affected(v, hazard))
            floor = hazard->version;
    return floor;
}

static Finding *report(const Validator *v, const Hazard *hazard, const char *what, Place place)
{
    Findings *findings = v->setup.findings;
    const char *from = hazard->sm ? format(v->scope, "sm_%u", hazard->sm)
                                  : format(v->scope, "PTX %u.%u", VERSION_ARG(hazard->version));
    Finding *finding =
        diagnose(findings, RULE_SEMANTICS_CHANGE, place,
                 hazard->direction == LOWERING ? "%s: below %s, %s" : "%s: from %s on, %s", what,
                 from, hazard->change);
    with_cause(finding, hazard->sm ? v->result.target_cause : v->result.version_cause);
    return with_help(finding, "%s", hazard->advice);
}

/* Marks the functions that kernels reach, of which every one allows a change of meaning. */
static SymbolId *find_excused(Scope *scope, const Validator *v)
{
    const NameTable *names = v->setup.names;
    SymbolId *excused = marks_new(scope, names), *needed = marks_new(scope, names);
    EACH (const KernelRecord, kernel, v->kernels) {
        bool allows = ruleset_has(kernel->allowed, RULE_SEMANTICS_CHANGE);
        mark_reached(scope, names, kernel->symbol, allows ? excused : needed, kernel->symbol);
    }
    for (SymbolId id = 1; id <= symbol_count(names); id++)
        if (needed[id])
            excused[id] = 0;
    return excused;
}

/* Where the new header does not have the instruction at all, the gates say so. */
static bool is_gone(const Validator *v, const Fact *fact)
{
    Need need = instruction_need(str_of(fact->mnemonic), v->result.target);
    return !need.on_target || (need.removed && v->result.version >= need.removed);
}

static bool check_hazard(const Validator *v, const Hazard *hazard, const SymbolId *excused)
{
    const Place *place = hazard->feature ? first_affected(v, hazard) : NULL;
    if (place)
        return report(v, hazard, hazard->feature->name, *place);
    bool reported = false;
    EACH (const Fact, fact, v->facts)
        if (fact->kind == FACT_HAZARD + (hazard - hazards) && !excused[fact->function] &&
            !is_gone(v, fact))
            reported |= report(v, hazard, fact->mnemonic, fact->place) != NULL;
    return reported;
}

bool check_hazards(const Validator *v)
{
    bool unsynced_reported = false;
    SymbolId *excused = NULL;
    for (const Hazard *hazard = hazards; hazard < hazards + COUNT(hazards); hazard++) {
        if (!is_crossed(hazard, &v->input, &v->result) || !applies(v, hazard))
            continue;
        excused = excused ? excused : find_excused(v->scope, v);
        if (check_hazard(v, hazard, excused) && hazard->form)
            unsynced_reported |= strcmp(hazard->form, UNSYNCED_WARP_FORMS) == 0;
    }
    return unsynced_reported;
}

/* Code whose meaning silently depends on the module's target or version. */
#include "validate/state.h"

typedef enum { RAISING = 1, LOWERING = 2, EITHER_WAY = RAISING | LOWERING } Direction;

typedef enum { ANY_OPERANDS, A_CONSTANT, A_ZERO } OperandTest;

/* What `form` or `feature` means differs from target `sm` on, or else from `version` on. */
typedef struct {
    const char *form;
    const char *beside[3]; /* only in a module that also has one of these forms */
    const Feature *feature;
    unsigned sm;
    Version version;
    Direction direction;
    OperandTest operands; /* only with such an operand */
    bool in_loop;         /* only in a loop, or in a function that a loop calls */
    bool mapped;          /* only under map_f64_to_f32 */
    bool once;            /* the way out is the same for the whole module, so it is said once */
    const char *change, *advice;
    const char *harmless; /* when the user may allow it; NULL if the change is certain */
} Hazard;

#define LOCK_STEP "the threads of a warp no longer run in lock-step"
#define WARP_SYNCHRONOUS                                                                \
    .sm = 70, .direction = RAISING, .advice = "put __syncwarp() between such accesses", \
    .harmless = "they do not rely on lock-step"
#define SPIN_LOCK                                                                          \
    .sm = 70, .direction = LOWERING, .in_loop = true,                                      \
    .change = "a loop that waits on this can keep the rest of its warp from running, and " \
              "wait for ever",                                                             \
    .advice = "keep the target at sm_70 or above",                                         \
    .harmless = "it never waits for a thread of its own warp"
#define F32_MATH                                                                                \
    "add|sub|mul|mad|div|abs|neg|min|max|rcp|sqrt|rsqrt|sin|cos|lg2|ex2|set|setp|slct|cvt f32 " \
    "!ftz"

/* clang-format off */
static const Hazard hazards[] = {
    {"ld|st volatile shared*", WARP_SYNCHRONOUS,
     .change = LOCK_STEP ", which volatile shared accesses often rely on"},
    {"ld|st volatile !shared* !global !local", {"cvta shared*"}, WARP_SYNCHRONOUS,
     .change = LOCK_STEP ", which volatile accesses to shared memory often rely on"},
    {UNSYNCED_WARP_FORMS, .sm = 70, .direction = RAISING, .once = true,
     .change = LOCK_STEP ", and without .sync the result is unpredictable",
     .advice = "use the .sync form in the source; or keep the old target, which ptxas -arch still assembles for new GPUs"},
    /* A loop that retries a cas on computed values, with nothing that unlocks, waits for nobody. */
    {"atom cas", .operands = A_CONSTANT, SPIN_LOCK},
    {"atom cas", {"membar|fence", "atom exch", "st volatile"}, SPIN_LOCK},
    {"atom exch", SPIN_LOCK},
    {"atom add|or", .operands = A_ZERO, SPIN_LOCK}, /* atomicAdd(p, 0) is a load */
    {"ld volatile|cv !local", SPIN_LOCK},
    {F32_MATH, .sm = 20, .direction = RAISING,
     .change = "f32 arithmetic no longer flushes subnormals to zero", .advice = "add .ftz to keep the old results",
     .harmless = "the new results will do"},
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

/* The value of a hazard's Fact. */
enum { IF_CALLED_IN_LOOP, AFFECTED };

static FactKind kind_of(const Hazard *hazard)
{
    return (FactKind)(FACT_HAZARD + (hazard - hazards));
}

static bool is_past(const Hazard *hazard, const ModuleTarget *header)
{
    return hazard->sm ? header->target->sm >= hazard->sm : header->version >= hazard->version;
}

static bool is_crossed(const Hazard *hazard, const ModuleTarget *from, const ModuleTarget *to)
{
    if (!from->target || !to->target || is_past(hazard, from) == is_past(hazard, to))
        return false;
    return hazard->direction & (is_past(hazard, to) ? RAISING : LOWERING);
}

static bool lies_below_input(const Validator *v, const Hazard *hazard)
{
    return is_crossed(hazard, &v->input, &(ModuleTarget){v->input.version, targets});
}

/* Whether code is in a loop cannot be told from its form, so the lowest target needs its facts. */
unsigned hazards_to_watch(const Validator *v)
{
    unsigned watched = 0;
    for (size_t i = 0; i < COUNT(hazards); i++) {
        const Hazard *hazard = &hazards[i];
        bool bears_on_lowest =
            v->setup.lowest_target && hazard->in_loop && lies_below_input(v, hazard);
        if (hazard->form && (bears_on_lowest || is_crossed(hazard, &v->input, &v->result)))
            watched |= 1U << i;
    }
    return watched;
}

static bool operands_fit(OperandTest test, const Instruction *instruction)
{
    for (size_t i = 0; test != ANY_OPERANDS && i < instruction->count; i++) {
        Operand *operand = &instruction->operands[i];
        if (operand->kind != OPERAND_INTEGER)
            continue;
        operand->value_matters |= test == A_ZERO;
        if (test == A_CONSTANT || !operand->value)
            return true;
    }
    return test == ANY_OPERANDS;
}

unsigned hazards_of(const Validator *v, const Instruction *instruction)
{
    unsigned found = 0;
    for (size_t i = 0; v->watched_hazards >> i; i++)
        if ((v->watched_hazards >> i & 1) &&
            instruction_matches(hazards[i].form, instruction->mnemonic) &&
            operands_fit(hazards[i].operands, instruction))
            found |= 1U << i;
    return found;
}

void note_hazards(Validator *v, const Window *in, uint64_t at, const TagInfo *info)
{
    for (unsigned i = 0; info->hazards >> i; i++) {
        if (!(info->hazards >> i & 1) || v->body.facts[FACT_HAZARD + i])
            continue;
        Poll *poll = &v->body.polls[i];
        if (hazards[i].in_loop) {
            place_release(&poll->place);
            *poll = (Poll){at, info->mnemonic, keep_place(v, in, at)};
            v->body.has_facts = true;
        } else {
            note_fact(v, in, at, FACT_HAZARD + i, AFFECTED, info->mnemonic);
        }
    }
}

/* Turns each poll that comes after `offset` into a fact. */
static void keep_polls(Validator *v, uint64_t offset, unsigned value)
{
    for (unsigned i = 0; v->body.has_facts && i < COUNT(hazards); i++) {
        Poll *poll = &v->body.polls[i];
        if (poll->offset > offset) {
            add_fact(v, FACT_HAZARD + i, value, poll->mnemonic, poll->place);
            *poll = (Poll){0};
        }
    }
}

void validate_loop(Validator *v, const Event *event)
{
    if (!v->watched_hazards)
        return;
    keep_polls(v, event->span.from, AFFECTED);
    SymbolId function = current_function(v);
    uint32_t edges = symbol_at(v->setup.names, function)->edges;
    if (v->loops.len && v->loops.at[v->loops.len - 1].function == function)
        v->loops.at[v->loops.len - 1].edges = edges;
    else if (edges)
        PUSH(v->scope, v->loops) = (LastLoop){function, edges};
}

void keep_unlooped_polls(Validator *v)
{
    keep_polls(v, 0, IF_CALLED_IN_LOOP);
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

/* Code that a hazard affects. */
typedef struct {
    const Fact *fact;
    SymbolId function; /* the fact's own, or one with a loop that leads to it */
} Site;

typedef VEC(Site) Sites;

/* The name table has only the first call of each callee, so any before the loop's end counts. */
static const Fact *poll_called_by(const NameTable *names, const LastLoop *loop, const Fact **polls)
{
    for (const Edge *edge = edge_at(names, loop->edges); edge; edge = edge_at(names, edge->next))
        if (edge->kinds & EDGE_CALLS && polls[edge->to] &&
            polls[edge->to]->value == IF_CALLED_IN_LOOP)
            return polls[edge->to];
    return NULL;
}

/* Of a hazard that was watched. */
static Sites find_sites(Scope *scope, const Validator *v, const Hazard *hazard)
{
    Sites sites = {0};
    bool any_unlooped = false;
    EACH (const Fact, fact, v->facts) {
        if (fact->kind == kind_of(hazard) && fact->value == AFFECTED)
            PUSH(scope, sites) = (Site){fact, fact->function};
        else if (fact->kind == kind_of(hazard))
            any_unlooped = true;
    }
    if (!any_unlooped)
        return sites;
    const Fact **polls = facts_reached(scope, v, kind_of(hazard));
    EACH (const LastLoop, loop, v->loops) {
        const Fact *poll = poll_called_by(v->setup.names, loop, polls);
        if (poll)
            PUSH(scope, sites) = (Site){poll, loop->function};
    }
    return sites;
}

static const Use *first_use(const Validator *v, const Hazard *hazard)
{
    if (hazard->form)
        return uses_find(&v->uses, hazard->form);
    for (size_t i = 0; i < v->uses.map.len; i++)
        if (use_at(&v->uses, i)->feature == hazard->feature && !use_at(&v->uses, i)->cause)
            return use_at(&v->uses, i);
    return NULL;
}

/* The line of the first code that the hazard affects, or 0. */
static uint64_t first_affected(const Validator *v, const Hazard *hazard)
{
    if (!applies(v, hazard))
        return 0;
    if (!hazard->in_loop) {
        const Use *use = first_use(v, hazard);
        return use ? use->place.line : 0;
    }
    Scope *scope = scope_child(v->scope);
    Sites sites = find_sites(scope, v, hazard);
    uint64_t line = sites.len ? sites.at[0].fact->place.line : 0;
    release(scope);
    return line;
}

TargetFloor hazards_target_floor(const Validator *v)
{
    TargetFloor floor = {0};
    for (const Hazard *hazard = hazards; hazard < hazards + COUNT(hazards); hazard++) {
        if (hazard->sm <= floor.sm || !lies_below_input(v, hazard))
            continue;
        uint64_t line = first_affected(v, hazard);
        if (line)
            floor = (TargetFloor){hazard->sm, line};
    }
    return floor;
}

Version hazards_version_floor(const Validator *v, Version floor)
{
    for (const Hazard *hazard = hazards; hazard < hazards + COUNT(hazards); hazard++)
        if (hazard->version > floor && hazard->version <= v->input.version &&
            first_affected(v, hazard))
            floor = hazard->version;
    return floor;
}

/* For each symbol, the first kernel that reaches it, as its index in Validator.kernels plus 1. */
typedef struct {
    SymbolId *allowing, *forbidding; /* of those that allow a change of meaning, and of the rest */
} Callers;

/* A kernel that another launches has a rule of its own, so the other's walk stops short of it. */
static SymbolId *mark_callees(Scope *scope, const Validator *v, bool allowing)
{
    const NameTable *names = v->setup.names;
    SymbolId *marks = marks_new(scope, names);
    EACH (const KernelRecord, kernel, v->kernels)
        marks[kernel->symbol] = UINT32_MAX;
    for (size_t i = 0; i < v->kernels.len; i++) {
        const KernelRecord *kernel = &v->kernels.at[i];
        if (ruleset_has(kernel->allowed, RULE_SEMANTICS_CHANGE) != allowing)
            continue;
        marks[kernel->symbol] = 0;
        mark_reached(scope, names, kernel->symbol, marks, (SymbolId)i + 1);
    }
    EACH (const KernelRecord, kernel, v->kernels)
        if (marks[kernel->symbol] == UINT32_MAX)
            marks[kernel->symbol] = 0;
    return marks;
}

/* `kernel` is one that reaches the code, or NULL if none does. */
static Finding *report(const Validator *v, const Hazard *hazard, const char *what, Place place,
                       const KernelRecord *kernel)
{
    Findings *findings = v->setup.findings;
    Finding *finding;
    if (!hazard->sm)
        finding = diagnose(findings, RULE_SEMANTICS_CHANGE, place, "%s: from PTX %u.%u on, %s",
                           what, VERSION_ARG(hazard->version), hazard->change);
    else if (hazard->direction == LOWERING)
        finding = diagnose(findings, RULE_SEMANTICS_CHANGE, place, "%s: below sm_%u, %s", what,
                           hazard->sm, hazard->change);
    else
        finding = diagnose(findings, RULE_SEMANTICS_CHANGE, place, "%s: from sm_%u on, %s", what,
                           hazard->sm, hazard->change);
    with_cause(finding, hazard->sm ? target_cause_of(v, kernel) : v->result.version_cause);
    if (!hazard->harmless)
        return with_help(finding, "%s", hazard->advice);
    return with_help(finding, "%s; if %s, %s", hazard->advice, hazard->harmless,
                     kernel ? "add \"allow\": [\"semantics-change\"] to the kernel's rule"
                            : "set \"semantics-change\" to \"off\" under \"lint\"");
}

/* Where the new header does not have the instruction at all, the gates say so. */
static bool is_gone(const Validator *v, const Fact *fact)
{
    Need need = instruction_need(str_of(fact->mnemonic), v->result.target);
    return !need.on_target || is_removed(need, v->result.version);
}

/* Code in a .func is reported for a kernel that calls it, since that is what a rule can allow. */
static bool check_site(const Validator *v, const Hazard *hazard, Site site, Callers callers)
{
    const Fact *fact = site.fact;
    SymbolId forbidding = callers.forbidding[site.function];
    if ((!forbidding && callers.allowing[site.function]) || is_gone(v, fact))
        return false;
    const KernelRecord *kernel = forbidding ? &v->kernels.at[forbidding - 1] : NULL;
    Finding *finding = report(v, hazard, fact->mnemonic,
                              kernel ? in_kernel(v, kernel, fact->place) : fact->place, kernel);
    if (site.function != fact->function)
        with_note(finding, "the loop is in '%.200s'",
                  symbol_at(v->setup.names, site.function)->name);
    return finding;
}

/* Returns whether it has reported anything. */
static bool check_hazard(const Validator *v, const Hazard *hazard)
{
    if (hazard->feature) {
        const Use *use = first_use(v, hazard);
        return use && report(v, hazard, hazard->feature->name, use->place, NULL);
    }
    Scope *scope = scope_child(v->scope);
    Sites sites = find_sites(scope, v, hazard);
    Callers callers = {0};
    if (sites.len)
        callers = (Callers){mark_callees(scope, v, true), mark_callees(scope, v, false)};
    bool reported = false;
    for (size_t i = 0; i < sites.len && !(reported && hazard->once); i++)
        reported |= check_site(v, hazard, sites.at[i], callers);
    release(scope);
    return reported;
}

bool check_hazards(const Validator *v)
{
    bool unsynced_reported = false;
    for (const Hazard *hazard = hazards; hazard < hazards + COUNT(hazards); hazard++)
        if (is_crossed(hazard, &v->input, &v->result) && applies(v, hazard) &&
            check_hazard(v, hazard) && hazard->once)
            unsynced_reported = true;
    return unsynced_reported;
}

#include "pipeline/split_check.h"

#include "rewrite/writes.h"

/* For each rule. Each finding reads the module up to its place. */
enum { REPORTED_MAX = 20 };

typedef struct {
    Scope *scope;
    const Job *job;
    const ModuleIndex *index;
    const NameTable *names;
    Groups groups;
    Findings *findings;
    const Writes *writes; /* NULL if the code has too many errors to be read */
} SplitChecker;

/* A rule is broken only between two kernels of which neither allows it. */
static Groups groups_bound_by(const SplitChecker *c, Rule rule)
{
    if (!findings_want(c->findings, rule, &(Subject){0}))
        return (Groups){0};
    EACH (const IndexedKernel, kernel, c->index->kernels)
        if (ruleset_has(kernel->allowed, rule))
            return groups_new(c->scope, c->index, rule);
    return c->groups;
}

static const char *readable(const SplitChecker *c, SymbolId id)
{
    Buf name = {.scope = c->scope};
    readable_name(&name, symbol_at(c->names, id)->name);
    return buf_text(&name);
}

/* "'gemm' (sm_90a)", for a kernel through which the group needs the symbol. */
static const char *user_of(const SplitChecker *c, const Group *group, SymbolId id)
{
    SymbolId kernel = c->index->kernels.at[group->reached[id] - 1].symbol;
    return format(c->scope, "'%.100s' (%s)", readable(c, kernel), group->target->name);
}

static Place place_of(const SplitChecker *c, SymbolId id)
{
    return index_symbol_place(c->index, id, c->job->source);
}

/* The first function or variable of the group that takes a function's address, or 0. */
static SymbolId find_address_taker(const SplitChecker *c, const Group *group)
{
    for (SymbolId id = 1; id <= symbol_count(c->names); id++)
        if (group->reached[id] && function_addressed_by(c->names, id))
            return id;
    return 0;
}

static const Group *find_other_caller(Groups groups, const Group *except)
{
    EACH (const Group, group, groups)
        if (group != except && group->indirect_caller)
            return group;
    return NULL;
}

/* Where an address goes at run time is not followed, so one finding stands for all. */
static void check_function_addresses(const SplitChecker *c)
{
    Groups groups = groups_bound_by(c, RULE_SPLIT_FUNCTION_ADDRESS);
    EACH (const Group, taking, groups) {
        const Group *calling = find_other_caller(groups, taking);
        SymbolId taker = calling ? find_address_taker(c, taking) : 0;
        if (!taker)
            continue;
        diagnose(c->findings, RULE_SPLIT_FUNCTION_ADDRESS, place_of(c, taker),
                 "the address of '%.100s' goes with %s, and %s calls through a pointer, but an "
                 "address holds only inside one module",
                 readable(c, function_addressed_by(c->names, taker)), user_of(c, taking, taker),
                 user_of(c, calling, calling->indirect_caller));
        return;
    }
}

/* A .global variable that is state only if some code writes it. */
static bool is_table(const Symbol *symbol)
{
    const VarDecl *decl = symbol_in_space(symbol, KW_GLOBAL);
    return decl && decl->initialised && !decl->managed && !is_compiler_constant(symbol);
}

static void on_event(void *writes, const Event *event, const ItemEdit *edit)
{
    (void)edit;
    writes_event(writes, event);
}

static void on_instruction(void *writes, const Instruction *instruction)
{
    writes_instruction(writes, instruction);
}

/* Reads again the functions that name a duplicated table, with what they need. */
static const Writes *find_writes(const SplitChecker *c)
{
    SymbolId *users = marks_new(c->scope, c->names);
    bool any = false;
    EACH (const Edge, edge, c->names->edges)
        if (is_table(symbol_at(c->names, edge->to)) &&
            groups_duplicate(c->groups, c->names, edge->to)) {
            mark_reached(c->scope, c->names, edge->from, users, edge->to);
            any = true;
        }
    Writes *writes = writes_new(c->scope, c->names);
    if (!any)
        return writes;
    Submodule functions = index_submodule(c->scope, c->index, users, NULL);
    Job job = {c->job->setup,
               c->job->source,
               c->job->path,
               .observer = {.event = on_event, .context = writes, .instruction = on_instruction},
               .submodule = &functions,
               .indexing = true};
    return job_run(c->scope, &job).complete ? writes : NULL;
}

/* The host binds a texture, sampler or surface reference, and device code cannot change it. */
static bool is_writable(const SplitChecker *c, SymbolId id)
{
    const Symbol *symbol = symbol_at(c->names, id);
    const VarDecl *decl = symbol_in_space(symbol, KW_GLOBAL);
    if (!decl || keywords[decl->type].opaque || is_compiler_constant(symbol))
        return false;
    return !is_table(symbol) || !c->writes || writes_may_write(c->writes, id);
}

/* The rule that copies of the variable would break; RULE_COUNT if they do no harm. */
static Rule rule_against_copies(const SplitChecker *c, SymbolId id)
{
    const Symbol *symbol = symbol_at(c->names, id);
    const VarDecl *constant = symbol_in_space(symbol, KW_CONST);
    if (is_writable(c, id))
        return RULE_SPLIT_SHARED_STATE;
    if (!host_can_name(symbol))
        return RULE_COUNT;
    return constant && !constant->initialised ? RULE_SPLIT_HOST_CONSTANT : RULE_SPLIT_DUPLICATE;
}

static bool shares_declaration(const NameTable *names, SymbolId id)
{
    EACH_EDGE (edge, names, id)
        if (!edge->kinds)
            return true;
    return false;
}

static void report_copies(const SplitChecker *c, Rule rule, const char *kind, SymbolId id,
                          const Group *users[2])
{
    const char *noun = symbol_in_space(symbol_at(c->names, id), KW_CONST) ? "constant" : "variable";
    Finding *finding =
        diagnose(c->findings, rule, place_of(c, id),
                 "the %s%s '%.100s' is used by %s and by %s, and each would get its own copy", kind,
                 noun, readable(c, id), user_of(c, users[0], id), user_of(c, users[1], id));
    if (shares_declaration(c->names, id))
        with_note(finding, "the variables of one declaration stay together, so a use of one counts "
                           "for all");
}

/* `kind` goes before "variable" or "constant" in the message. */
static void check_copies(const SplitChecker *c, Rule rule, const char *kind)
{
    Groups groups = groups_bound_by(c, rule);
    size_t reported = 0;
    for (SymbolId id = 1; id <= symbol_count(c->names) && reported < REPORTED_MAX; id++) {
        const Group *users[2];
        if (groups_duplicate(c->groups, c->names, id) && rule_against_copies(c, id) == rule &&
            groups_find_two(groups, id, users)) {
            report_copies(c, rule, kind, id, users);
            reported++;
        }
    }
}

void split_check(Scope *scope, const Job *job, const ModuleIndex *index, Groups groups,
                 Findings *findings)
{
    if (groups.len < 2)
        return;
    SplitChecker c = {scope, job, index, index->outcome.names, groups, findings};
    c.writes = find_writes(&c);
    check_function_addresses(&c);
    check_copies(&c, RULE_SPLIT_SHARED_STATE, "writable ");
    check_copies(&c, RULE_SPLIT_HOST_CONSTANT, "uninitialised ");
    check_copies(&c, RULE_SPLIT_DUPLICATE, "");
}

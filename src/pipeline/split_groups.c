#include "pipeline/split_groups.h"

#include "isa/runtime.h"
#include "rewrite/writes.h"

/* For each rule, so that warnings never crowd out an error. */
enum { REPORTED_MAX = 20 };

typedef struct {
    Scope *scope;
    const Job *job;
    const ModuleIndex *index;
    const NameTable *names;
    Findings *findings;
    Groups groups;
} Grouper;

static Group *group_for(Grouper *g, const Target *target)
{
    EACH (Group, group, g->groups)
        if (group->target == target)
            return group;
    Group group = {.target = target, .reached = marks_new(g->scope, g->names)};
    PUSH(g->scope, g->groups) = group;
    return &g->groups.at[g->groups.len - 1];
}

/* The first two groups that need the symbol; false if there are not two. */
static bool find_two_users(Groups groups, SymbolId id, const Group *users[2])
{
    size_t count = 0;
    EACH (const Group, group, groups)
        if (count < 2 && group->reached[id])
            users[count++] = group;
    return count == 2;
}

bool split_duplicates(const ModuleIndex *index, Groups groups, SymbolId id)
{
    const Symbol *symbol = symbol_at(index->outcome.names, id);
    const Group *users[2];
    return symbol->defined &&
           (symbol_in_space(symbol, KW_GLOBAL) || symbol_in_space(symbol, KW_CONST)) &&
           find_two_users(groups, id, users);
}

/* What compilers and libdevice make for string literals, virtual tables and constant initial
 * values. */
static bool is_compilers_constant(const Symbol *symbol)
{
    static const char *const prefixes[] = {
        "__PRETTY_FUNCTION__", "__FUNCTION__", "__func__", "_ZTV", "_ZTT", "_ZTC"};
    Str name = str_of(symbol->name);
    bool made = is_literal_name(name);
    for (size_t i = 0; i < COUNT(prefixes); i++)
        made |= str_starts(name, prefixes[i]);
    return made && symbol->declaration.type->decl.initialised;
}

static bool host_can_name(const Symbol *symbol)
{
    return !symbol->is_local && !is_compilers_constant(symbol) &&
           !str_starts(str_of(symbol->name), "__cudart_");
}

static const char *readable(const Grouper *g, SymbolId id)
{
    Buf name = {.scope = g->scope};
    readable_name(&name, symbol_at(g->names, id)->name);
    return buf_text(&name);
}

/* The kernel through which a group needs the symbol. */
static const IndexedKernel *kernel_behind(const Grouper *g, const Group *group, SymbolId id)
{
    return &g->index->kernels.at[group->reached[id] - 1];
}

/* A rule for either of the two kernels can allow a finding about both. */
static bool either_allows(const IndexedKernel *one, const IndexedKernel *other, Rule rule)
{
    return ruleset_has(one->allowed, rule) || ruleset_has(other->allowed, rule);
}

/* The first function whose address `id` takes, or 0. */
static SymbolId function_addressed_by(const Grouper *g, SymbolId id)
{
    EACH_EDGE (edge, g->names, id)
        if (edge->kinds & EDGE_TAKES_ADDRESS &&
            symbol_is(symbol_at(g->names, edge->to), OPERAND_FUNCTION))
            return edge->to;
    return 0;
}

static SymbolId find_indirect_caller(const Grouper *g, const Group *group)
{
    for (SymbolId id = 1; id <= symbol_count(g->names); id++)
        if (group->reached[id] && symbol_at(g->names, id)->calls_indirectly)
            return id;
    return 0;
}

/* The host may read a function's address from any variable, and pass it to a kernel that calls it.
 */
static void add_host_pointers(const Grouper *g, const Group *group, SymbolId caller)
{
    for (SymbolId id = 1; id <= symbol_count(g->names); id++) {
        const Symbol *symbol = symbol_at(g->names, id);
        if (symbol_is(symbol, OPERAND_VARIABLE) && host_can_name(symbol) &&
            function_addressed_by(g, id))
            mark_reached(g->scope, g->names, id, group->reached, group->reached[caller]);
    }
}

/* Returns false if `calling` could get an address from `other`. */
static bool check_addresses(const Grouper *g, const Group *calling, SymbolId caller,
                            const Group *other)
{
    for (SymbolId id = 1; id <= symbol_count(g->names); id++) {
        SymbolId function = other->reached[id] ? function_addressed_by(g, id) : 0;
        if (!function)
            continue;
        const IndexedKernel *taker = kernel_behind(g, other, id),
                            *user = kernel_behind(g, calling, caller);
        if (either_allows(taker, user, RULE_SPLIT_FUNCTION_ADDRESS))
            continue;
        return !diagnose(g->findings, RULE_SPLIT_FUNCTION_ADDRESS,
                         index_symbol_place(g->index, id, g->job->source),
                         "the address of '%.100s' goes with '%.100s' (%s), and '%.100s' (%s) calls "
                         "through a pointer, "
                         "but an address holds only inside one module",
                         readable(g, function), readable(g, taker->symbol), other->target->name,
                         readable(g, user->symbol), calling->target->name);
    }
    return true;
}

static void check_function_pointers(const Grouper *g)
{
    EACH (const Group, group, g->groups) {
        SymbolId caller = find_indirect_caller(g, group);
        if (caller)
            add_host_pointers(g, group, caller);
    }
    EACH (const Group, calling, g->groups) {
        SymbolId caller = find_indirect_caller(g, calling);
        EACH (const Group, other, g->groups)
            if (caller && other != calling && !check_addresses(g, calling, caller, other))
                return;
    }
}

/* A .global variable that is state only if some code writes it. */
static bool is_table(const Symbol *symbol)
{
    const VarDecl *decl = symbol_in_space(symbol, KW_GLOBAL);
    return decl && decl->initialised && !decl->managed && !symbol->is_local;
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

/* Reads again just the functions that name a duplicated table. Returns NULL if there is none. */
static const Writes *find_writes(const Grouper *g)
{
    SymbolId *users = marks_new(g->scope, g->names);
    bool any = false;
    EACH (const Edge, edge, g->names->edges) {
        const Symbol *used = symbol_at(g->names, edge->to);
        if (is_table(used) && !is_compilers_constant(used) &&
            split_duplicates(g->index, g->groups, edge->to))
            users[edge->from] = edge->to;
        any |= users[edge->from] != 0;
    }
    if (!any)
        return NULL;
    Submodule piece = index_submodule(g->scope, g->index, users, NULL);
    Writes *writes = writes_new(g->scope, g->names);
    job_run(
        g->scope,
        &(Job){g->job->setup, g->job->source, g->job->path, .piece = &piece, .indexing = true,
               .observer = {.event = on_event, .context = writes, .instruction = on_instruction}});
    return writes;
}

/* What a duplicated variable is, as a rule and in words; RULE_COUNT if copies of it do no harm. */
static Rule classify(const Grouper *g, SymbolId id, const Writes *writes, const char **noun)
{
    const Symbol *symbol = symbol_at(g->names, id);
    const VarDecl *decl = &symbol->declaration.type->decl;
    bool opaque = keywords[decl->type].opaque;
    if (is_compilers_constant(symbol))
        return RULE_COUNT;
    if (decl->space == KW_GLOBAL && !opaque &&
        (!is_table(symbol) || writes_may_write(writes, id))) {
        *noun = "writable variable";
        return RULE_SPLIT_SHARED_STATE;
    }
    if (!host_can_name(symbol))
        return RULE_COUNT;
    if (decl->space == KW_CONST && !decl->initialised) {
        *noun = "uninitialised constant";
        return RULE_SPLIT_HOST_CONSTANT;
    }
    *noun = decl->space == KW_CONST ? "constant" : "variable";
    return RULE_SPLIT_DUPLICATE;
}

static void check_variables(const Grouper *g)
{
    const Writes *writes = find_writes(g);
    size_t reported[RULE_COUNT] = {0};
    for (SymbolId id = 1; id <= symbol_count(g->names); id++) {
        const char *noun;
        const Group *users[2];
        Rule rule =
            split_duplicates(g->index, g->groups, id) ? classify(g, id, writes, &noun) : RULE_COUNT;
        if (rule == RULE_COUNT || reported[rule] == REPORTED_MAX ||
            !find_two_users(g->groups, id, users))
            continue;
        const IndexedKernel *one = kernel_behind(g, users[0], id),
                            *other = kernel_behind(g, users[1], id);
        if (either_allows(one, other, rule))
            continue;
        reported[rule]++;
        diagnose(g->findings, rule, index_symbol_place(g->index, id, g->job->source),
                 "the %s '%.100s' is used by '%.100s' (%s) and by '%.100s' (%s), and each would "
                 "get its own copy",
                 noun, readable(g, id), readable(g, one->symbol), users[0]->target->name,
                 readable(g, other->symbol), users[1]->target->name);
    }
}

Groups split_group(Scope *scope, const Job *job, const ModuleIndex *index, Findings *findings)
{
    Grouper g = {scope, job, index, index->outcome.names, findings};
    EACH (const IndexedKernel, kernel, index->kernels) {
        Group *group = group_for(&g, kernel->target);
        if (!group->cause)
            group->cause = kernel->target_cause;
        mark_reached(scope, g.names, kernel->symbol, group->reached,
                     (SymbolId)(kernel - index->kernels.at) + 1);
    }
    if (index->has_pointers)
        check_function_pointers(&g);
    check_variables(&g);
    return g.groups;
}

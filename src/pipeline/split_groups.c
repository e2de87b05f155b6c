#include "pipeline/split_groups.h"

#include "isa/runtime.h"

static bool is_device_variable(const Symbol *symbol)
{
    return symbol->defined &&
           (symbol_in_space(symbol, KW_GLOBAL) || symbol_in_space(symbol, KW_CONST));
}

bool is_compiler_constant(const Symbol *symbol)
{
    static const char *const prefixes[] = {
        "__PRETTY_FUNCTION__", "__FUNCTION__", "__func__", "__cudart_", "_ZTV", "_ZTT", "_ZTC"};
    Str name = str_of(symbol->name);
    bool generated = is_literal_name(name);
    for (size_t i = 0; i < COUNT(prefixes); i++)
        generated |= str_starts(name, prefixes[i]);
    return generated && symbol->declaration.type->decl.initialised;
}

bool host_can_name(const Symbol *symbol)
{
    return is_device_variable(symbol) && !symbol->is_local && !is_compiler_constant(symbol);
}

SymbolId function_addressed_by(const NameTable *names, SymbolId id)
{
    EACH_EDGE (edge, names, id)
        if ((edge->kinds & EDGE_TAKES_ADDRESS) &&
            symbol_is(symbol_at(names, edge->to), OPERAND_FUNCTION))
            return edge->to;
    return 0;
}

bool groups_find_two(Groups groups, SymbolId id, const Group *found[2])
{
    size_t count = 0;
    EACH (const Group, group, groups)
        if (count < 2 && group->reached[id])
            found[count++] = group;
    return count == 2;
}

bool groups_duplicate(Groups groups, const NameTable *names, SymbolId id)
{
    const Group *found[2];
    return is_device_variable(symbol_at(names, id)) && groups_find_two(groups, id, found);
}

static void add_kernel(Scope *scope, Groups *groups, const ModuleIndex *index, size_t number)
{
    const NameTable *names = index->outcome.names;
    const IndexedKernel *kernel = &index->kernels.at[number];
    SymbolId mark = (SymbolId)number + 1;
    size_t i = 0;
    while (i < groups->len && groups->at[i].target != kernel->target)
        i++;
    if (i == groups->len)
        PUSH(scope, *groups) = (Group){kernel->target, NULL, marks_new(scope, names), mark};
    Group *group = &groups->at[i];
    if (!group->cause)
        group->cause = kernel->target_cause;
    mark_reached(scope, names, kernel->symbol, group->reached, mark);
}

/* Marks the variables that hold a function's address, or lead to one as an object with a vtable
 * does. */
static SymbolId *mark_function_pointers(Scope *scope, const NameTable *names)
{
    SymbolIds holders = {0};
    for (SymbolId id = 1; id <= symbol_count(names); id++)
        if (symbol_is(symbol_at(names, id), OPERAND_VARIABLE) && function_addressed_by(names, id))
            PUSH(scope, holders) = id;
    return mark_users(scope, names, holders);
}

static SymbolId find_indirect_caller(const NameTable *names, const Group *group)
{
    for (SymbolId id = 1; id <= symbol_count(names); id++)
        if (group->reached[id] && symbol_at(names, id)->calls_indirectly)
            return id;
    return 0;
}

/* The host may read a function's address from any variable, and pass it to a kernel to call. */
static void add_host_pointers(Scope *scope, const NameTable *names, Group *group,
                              const SymbolId *pointers)
{
    group->indirect_caller = find_indirect_caller(names, group);
    for (SymbolId id = 1; group->indirect_caller && id <= symbol_count(names); id++)
        if (pointers[id] && host_can_name(symbol_at(names, id)))
            mark_reached(scope, names, id, group->reached, group->reached[group->indirect_caller]);
}

static const Group *first_group_with(Groups groups, SymbolId id)
{
    EACH (const Group, group, groups)
        if (group->reached[id])
            return group;
    return NULL;
}

/* The group that has something which the variable points to, or else the first. */
static const Group *home_of_unused(Groups groups, const NameTable *names, SymbolId id)
{
    EACH_EDGE (edge, names, id) {
        const Group *group = first_group_with(groups, edge->to);
        if (group)
            return group;
    }
    return groups.at;
}

/* The host may pass on the address of a variable that no code names, so one group keeps it. */
static void add_host_variables(Scope *scope, const NameTable *names, Groups groups,
                               const SymbolId *pointers)
{
    for (SymbolId id = 1; id <= symbol_count(names); id++) {
        if (first_group_with(groups, id) || pointers[id] || !host_can_name(symbol_at(names, id)))
            continue;
        const Group *home = home_of_unused(groups, names, id);
        mark_reached(scope, names, id, home->reached, home->first_kernel);
    }
}

Groups groups_new(Scope *scope, const ModuleIndex *index, Rule unless_allowed)
{
    const NameTable *names = index->outcome.names;
    Groups groups = {0};
    for (size_t i = 0; i < index->kernels.len; i++)
        if (unless_allowed == RULE_COUNT ||
            !ruleset_has(index->kernels.at[i].allowed, unless_allowed))
            add_kernel(scope, &groups, index, i);
    if (!groups.len)
        return groups;
    const SymbolId *pointers = mark_function_pointers(scope, names);
    EACH (Group, group, groups)
        add_host_pointers(scope, names, group, pointers);
    add_host_variables(scope, names, groups, pointers);
    return groups;
}

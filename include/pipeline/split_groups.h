/* Which symbols go with the kernels of each target. */
#ifndef PIPELINE_SPLIT_GROUPS_H
#define PIPELINE_SPLIT_GROUPS_H

#include "pipeline/module_index.h"

/* The kernels of one target. */
typedef struct {
    const Target *target;
    const char *cause; /* the rule that gives the target; NULL if it is the input's */
    /* By SymbolId: 0, or the number + 1 of a kernel of this group that needs the symbol. */
    SymbolId *reached;
    SymbolId first_kernel;    /* its number + 1 */
    SymbolId indirect_caller; /* a function of the group that calls through a pointer, or 0 */
} Group;

typedef VEC(Group) Groups;

/*
 * In the order of their first kernels, each of which must have a target. The kernels that allow the
 * rule `unless_allowed` are left out; with RULE_COUNT none is.
 */
Groups groups_new(Scope *scope, const ModuleIndex *index, Rule unless_allowed);

/* Finds the first two groups that have the symbol. Returns false if there are not two. */
bool groups_find_two(Groups groups, SymbolId id, const Group *found[2]);
/* Whether it is a variable in device memory of which several groups would each have a copy. */
bool groups_duplicate(Groups groups, const NameTable *names, SymbolId id);

/* A string literal, a virtual table, a constant initial value or a table of libdevice. */
bool is_compiler_constant(const Symbol *symbol);
/* Whether a host program may look the variable up by its name. */
bool host_can_name(const Symbol *symbol);
/* The first function whose address the code or the initialiser of `id` takes, or 0. */
SymbolId function_addressed_by(const NameTable *names, SymbolId id);

#endif

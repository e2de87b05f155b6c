/* Which symbols go with the kernels of each target, and what would be lost by parting them. */
#ifndef PIPELINE_SPLIT_GROUPS_H
#define PIPELINE_SPLIT_GROUPS_H

#include "pipeline/module_index.h"

/* The kernels of one target. */
typedef struct {
    const Target *target;
    const char *cause;
    SymbolId *reached; /* marks: the number + 1 of a kernel of this group that needs the symbol */
} Group;

typedef VEC(Group) Groups;

/* Every kernel of `index` must have a target. Reads the job's module again if need be. */
Groups split_group(Scope *scope, const Job *job, const ModuleIndex *index, Findings *findings);
/* Whether it is a variable in device memory of which several groups would each have a copy. */
bool split_duplicates(const ModuleIndex *index, Groups groups, SymbolId id);

#endif

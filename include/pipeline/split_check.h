/* What would be lost by putting groups of kernels into separate modules. */
#ifndef PIPELINE_SPLIT_CHECK_H
#define PIPELINE_SPLIT_CHECK_H

#include "pipeline/split_groups.h"

/* `groups` are of all the kernels. Reads the job's module again if need be. */
void split_check(Scope *scope, const Job *job, const ModuleIndex *index, Groups groups,
                 Findings *findings);

#endif

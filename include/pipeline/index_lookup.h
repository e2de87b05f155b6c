/* Between names and offsets, in a module that was indexed without injections. */
#ifndef PIPELINE_INDEX_LOOKUP_H
#define PIPELINE_INDEX_LOOKUP_H

#include "pipeline/module_index.h"

/* Finds where a module-scope function or variable is named in its declaration. */
bool index_symbol_offset(const ModuleIndex *index, Str name, uint64_t *offset);
/* The symbol of the kernel that `offset` is in, or NULL. */
const char *index_kernel_at(const ModuleIndex *index, uint64_t offset);

#endif

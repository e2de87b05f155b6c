/* Make's dependency files, as compilers write them. */
#ifndef IO_DEPFILE_H
#define IO_DEPFILE_H

#include "base/scope.h"

/* Adds `paths` to the prerequisites of the first rule in the file. */
void depfile_extend(Scope *scope, const char *depfile, Strings paths);

#endif

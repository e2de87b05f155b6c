/* Make's dependency files, as compilers write them. */
#ifndef IO_DEPFILE_H
#define IO_DEPFILE_H

#include "base/scope.h"

/*
 * Adds `paths` to the prerequisites of the first rule in the file. A path that has no spelling
 * which make, ninja and CMake all read is named through a symbolic link beside the file.
 */
void depfile_extend(Scope *scope, const char *depfile, Strings paths);

#endif

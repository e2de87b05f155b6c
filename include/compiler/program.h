/* Finding programs in lists of folders such as PATH. */
#ifndef COMPILER_PROGRAM_H
#define COMPILER_PROGRAM_H

#include "base/scope.h"

/* The file that a shell would run with `folders`, which may be NULL, as PATH. Fails if none. */
const char *program_find(Scope *scope, const char *program, const char *folders);
/* "NAME=FIRST:REST", for a variable that lists paths. `rest` may be NULL or empty. */
const char *search_setting(Scope *scope, const char *name, const char *first, const char *rest);

#endif

/* The hook of `wrap`: this same program, started by a compiler in the place of one of its tools. */
#ifndef CMD_HOOK_H
#define CMD_HOOK_H

#include "base/scope.h"

/* Whether this process, whose argv[0] is `program`, is a hook. */
bool is_hook(const char *program);
int hook_main(Scope *scope, char *const *arguments);

#endif

/* The hook of `wrap`: this same program, started by a compiler in the place of one of its tools. */
#ifndef CMD_HOOK_H
#define CMD_HOOK_H

#include "cmd/options.h"
#include "tool/compiler.h"

/* Returns the temporary folder that holds the hook, and adds what its environment needs. */
const char *hook_install(Scope *scope, const Options *options, const Compile *compile,
                         Strings *settings);
/* The number of modules that the hook in `folder` has rewritten. */
size_t hook_count(Scope *scope, const char *folder);
/* Applies the policy to the PTX of `source`. Returns an exit status. */
int hook_rewrite(Scope *scope, const Options *options, const char *from, const char *to,
                 const char *source);

/* Whether this process, whose argv[0] is `program`, is a hook. */
bool is_hook(const char *program);
int hook_main(Scope *scope, char *const *arguments);

#endif

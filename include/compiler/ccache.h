/* ccache in front of a compiler. */
#ifndef COMPILER_CCACHE_H
#define COMPILER_CCACHE_H

#include "base/scope.h"

/* The ccache that `program` is, by that name or as a link named like a compiler; or NULL. */
const char *ccache_behind(Scope *scope, const char *program);
/*
 * Settings under which `ccache` makes the content of `files` part of its key, and starts the
 * compiler through the program `prefix`, which is in `folder`.
 */
Strings ccache_settings(Scope *scope, const char *ccache, Strings files, const char *folder,
                        const char *prefix);
/* Keeps that prefix from the programs that this process starts. */
void ccache_drop_prefix(void);

#endif

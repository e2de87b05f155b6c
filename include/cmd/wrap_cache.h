/*
 * `wrap` in front of ccache. All that decides what the policy does becomes part of ccache's key.
 * On a miss ccache starts ptxpost again, with the compiler as its arguments, so that only an object
 * which has passed every check is ever stored.
 */
#ifndef CMD_WRAP_CACHE_H
#define CMD_WRAP_CACHE_H

#include "cmd/orders.h"
#include "compiler/compile.h"

/* The name under which ccache starts ptxpost. */
#define CACHE_HOOK "ptxpost-cache-miss"

/* Both return an exit status. */
int wrap_through_cache(const Options *options, const Compile *compile, const char *ccache);
int wrap_cache_miss(const Orders *orders, Strings argv);

#endif

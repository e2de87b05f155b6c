/*
 * What has only one meaning, and yet some ptxas refuses: non-ASCII text in a comment, a dot in a
 * name that the host cannot see, and a label that llc 14 puts in the middle of a call.
 */
#ifndef REWRITE_REPAIR_H
#define REWRITE_REPAIR_H

#include "parse/window.h"

/* Reads all of `source`, perhaps more than once. */
Patches repair_plan(Scope *scope, Source *source);

#endif

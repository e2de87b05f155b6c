/*
 * From a kernel's name to the few patterns, of thousands, that might match it. Each pattern is
 * filed under one run of literal text that a matching name must hold.
 */
#ifndef POLICY_PATTERN_INDEX_H
#define POLICY_PATTERN_INDEX_H

#include "policy/pattern.h"

/* A rule's number, and which of its globs; 0 for a regex. */
typedef struct {
    uint32_t rule, glob;
} PatternRef;

typedef VEC(PatternRef) PatternRefs;

typedef struct PatternIndex PatternIndex;

PatternIndex *pattern_index_new(Scope *scope);
/* Both return false for a pattern with no such text, which must be tried on every kernel. */
bool pattern_index_add_glob(PatternIndex *index, const Glob *glob, PatternRef ref);
bool pattern_index_add_regex(PatternIndex *index, const char *regex, PatternRef ref);
/* After this it does not change, so threads may share it. */
void pattern_index_finish(PatternIndex *index);
/* Appends, on the name's scope, every pattern that matches and some that do not, with repeats. */
void pattern_index_find(const PatternIndex *index, KernelName *name, PatternRefs *found);

#endif

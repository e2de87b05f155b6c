/* A policy, once loaded. It does not change after policy_finish, so threads may share it. */
#ifndef POLICY_POLICY_H
#define POLICY_POLICY_H

#include "base/arena.h"
#include "diag/finding.h"
#include "isa/keyword.h"
#include "policy/json_reader.h"
#include "policy/pattern_index.h"

typedef VEC(size_t) Numbers; /* of rules */

enum { RANGE_OPEN = 0xffff }; /* the upper end of "sm_90+" */

/* Targets from sm_`low` to sm_`high`, with any suffix; or one target with its suffix. */
typedef struct {
    unsigned low, high;
    const Target *only;
} TargetRange;

typedef enum {
    BUDGET_REGISTERS,
    BUDGET_SPILL_BYTES,
    BUDGET_STACK_BYTES,
    BUDGET_OCCUPANCY,
    BUDGET_COUNT
} BudgetKind;

extern const char *const budget_names[BUDGET_COUNT];

typedef struct {
    double limit[BUDGET_COUNT];
    const char *cause[BUDGET_COUNT]; /* the rule that set it; NULL if there is no limit */
} Budget;

/* How a kernel is launched. A cause is the rule that gave the figure; NULL if none did. */
typedef struct {
    unsigned threads; /* in a block */
    unsigned shared;  /* dynamic bytes for each block */
    const char *threads_cause, *shared_cause;
} KernelLaunch;

typedef struct {
    Keyword keyword;
    Setting setting; /* absent to remove the directive */
} Assignment;

typedef struct {
    const char *label;   /* "kernels[2]" */
    const char *pattern; /* the first glob, or the regex, as written */
    Span span;           /* of its object in the policy's text; empty for the command line */
    VEC(Glob) globs;
    Regex *regex;
    Strings files;
    VEC(TargetRange) when;
    VEC(Assignment) assignments;
    Strings pragmas;
    const Target *target;
    RuleSet allow;
    Budget *budget;
    KernelLaunch *launch;
    bool has_pragmas, has_allow;
    bool if_absent, optional;
} PolicyRule;

typedef struct {
    Scope *scope;
    Arena arena;
    Str text;         /* the JSON, after any byte order mark */
    const char *path; /* NULL without -p; if `is_inline`, only a name for messages */
    bool is_inline;   /* -p held the text itself */

    /* At most one of these three is set, and `target_cause` with it. */
    const Target *target;
    VEC(const Target *) targets; /* two or more, all different: the whole module once for each */
    bool lowest_target;
    const char *target_cause;

    Version version, max_version; /* 0: not given */
    const char *version_cause, *max_version_cause;
    bool lowest, no_debug, repair;
    VEC(PolicyRule) rules;
    size_t rules_in_file; /* any after these is from the command line */
    Strings inject;       /* paths, from the working folder */
    Lint lint;

    /* Derived by policy_finish. */
    PatternIndex *index;   /* NULL if there are only a few patterns */
    PatternRefs unindexed; /* in the order of the rules */
    bool kernel_targets, conditional, body_pragmas;
    Version since; /* the newest that any directive it adds needs */
} Policy;

/* Whether the argument of -p is the text of a policy, and not the path of one. */
bool policy_is_inline(const char *argument);
/* From the argument of -p; NULL gives an empty policy. A bad one fails, with place and cause. */
Policy *policy_load(Scope *scope, const char *argument);
/* As policy_load, from NUL-terminated text. */
Policy *policy_parse(Scope *scope, const char *path, Str text);

/* The values of the one-off flags, as typed; NULL for one that was not given. */
typedef struct {
    Strings kernels;
    const char *target, *version, *max_version;
    const char *directives[DIRECTIVE_END];
} OneOff;

/* Adds them as a last rule, if any was given. */
void policy_add_flags(Policy *policy, const OneOff *flags);
/* Adds a last rule for the one kernel with exactly this symbol, which must last as long. */
void policy_add_symbol(Policy *policy, const char *symbol, Assignment assignment);
void policy_finish(Policy *policy);

/* Of two causes, whether `a` is the label of a later rule than `b`. */
bool cause_is_later(const char *a, const char *b);

#endif

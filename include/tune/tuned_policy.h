/* A policy in which some rules are tune's own and the rest are the user's. */
#ifndef TUNE_TUNED_POLICY_H
#define TUNE_TUNED_POLICY_H

#include "policy/match.h"
#include "policy/rule_list.h"
#include "tune/cap_rules.h"

typedef enum {
    AUTHOR_USER,
    AUTHOR_TUNE,     /* its comment says so, and nobody has changed its cap or added a key */
    AUTHOR_TUNE_0_1, /* it has no "when", so it is never replaced, but may be overridden */
} Author;

typedef struct {
    Author author;
    const Target *when; /* these two are only for AUTHOR_TUNE */
    unsigned cap;       /* 0 for null */
} RuleOrigin;

typedef struct {
    Str text;
    const Policy *policy; /* tune's own rules still match in it, but set nothing */
    RuleList list;
    RuleOrigin *origins; /* by rule */
} TunedPolicy;

/* `text` is NUL-terminated; NULL gives the policy that a new file starts as. */
TunedPolicy *tuned_policy_parse(Scope *scope, const char *path, const char *text);
/* Sets the trial's `earlier`, `carries_tuned_cap` and, if the user has fixed its cap, `skipped`. */
void tuned_policy_review(Scope *scope, const TunedPolicy *tuned, const Wanted *wanted,
                         Trial *trial);
/* The text, with `rules` in place of tune's earlier ones for the same kernels. Call it once. */
Str tuned_policy_update(Scope *scope, TunedPolicy *tuned, CapRules cap_rules);

#endif

/* From what the trials chose to the rules of a policy. */
#ifndef TUNE_CAP_RULES_H
#define TUNE_CAP_RULES_H

#include "tune/naming.h"
#include "tune/trial.h"

/* What is to be written for one trial. */
typedef struct {
    const Trial *trial;
    const char *match; /* NULL if it needs no rule, or shares that of an earlier copy */
    const char *files; /* NULL unless copies in other files need something else */
    Setting cap;       /* absent to remove the directive */
    bool overrides; /* it is for sm_90a, say, and must come after the rule before it, for sm_90 */
} CapRule;

typedef VEC(CapRule) CapRules;

/*
 * One for each trial with a choice, or that a rule must be kept from; those of one kernel are
 * neighbours. Copies of a kernel that chose differently, and that no rule can tell apart, are left
 * out, with a line in `notices`.
 */
CapRules cap_rules(Scope *scope, Trials trials, const Namesakes *namesakes, Strings *notices);

#endif

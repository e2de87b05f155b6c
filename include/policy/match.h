/* What a policy wants for each kernel. */
#ifndef POLICY_MATCH_H
#define POLICY_MATCH_H

#include "isa/cap.h"
#include "policy/usage.h"

/* A cause is the label of a rule, and NULL where the policy says nothing. */
typedef struct {
    Tuning tuning;
    const char *causes[DIRECTIVE_END];
    Strings pragmas; /* its cause is that of KW_PRAGMA */
    const Target *target;
    const char *target_cause;
    RuleSet allow;
    Budget budget;
    KernelLaunch launch;
    /* These two come last, since the others follow from them. */
    const PolicyRule *untried; /* one that might have matched, had the symbol been readable */
    Numbers rules;             /* those that matched, in order */
} Wanted;

typedef struct {
    Usage usage;
    PatternRefs unindexed;  /* the patterns in play that are tried on every kernel */
    PatternRefs candidates; /* those worth trying on this kernel */
    KernelName *name;
    size_t unreadable; /* kernels so far whose names could not be read */
    Wanted wanted;
} Matcher;

/* For one module: `path` is for "files", and `target`, its final one or NULL, for "when". */
Matcher *matcher_new(Scope *scope, const Policy *policy, const char *path, const Target *target);
/* `has` is what the kernel has without the policy. The result holds until the next call. */
Wanted *matcher_run(Matcher *matcher, const char *symbol, const Tuning *has);
/* Its two steps. After the first, only `rules` and `untried` are set. */
const Wanted *matcher_find(Matcher *matcher, const char *symbol);
Wanted *matcher_apply(Matcher *matcher, const Tuning *has);
/* Call it, with the kernel's place, if `wanted->untried` is set. */
void wanted_report_untried(const Wanted *wanted, Findings *findings, Place place);

#endif

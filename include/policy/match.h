/* What a policy wants for each kernel. */
#ifndef POLICY_MATCH_H
#define POLICY_MATCH_H

#include "isa/cap.h"
#include "policy/policy.h"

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
    Numbers rules; /* those that matched, in order; last, since its memory is reused */
} Wanted;

typedef enum { USE_OUT_OF_PLAY, USE_IN_PLAY, USE_MATCHED } RuleUse;

/* How a policy's rules have fared so far. */
typedef struct {
    Scope *scope;
    const Policy *policy;
    uint8_t *rules;   /* a RuleUse for each */
    size_t unmatched; /* of one module's rules: in play, not optional, and not matched yet */
    Buf names;        /* some of the symbols seen, each ending in a NUL, to suggest from */
} Usage;

Usage usage_new(Scope *scope, const Policy *policy);
void usage_merge(Usage *into, const Usage *from);
/* Flags each rule that was in play and matched nothing. */
void usage_report(const Usage *usage, Findings *findings);

typedef struct {
    Usage usage;
    Numbers general; /* the rules in play that the policy's index does not cover */
    KernelName *name;
    Wanted wanted;
} Matcher;

/* For one module: `path` is for "files", and `target`, its final one or NULL, for "when". */
Matcher *matcher_new(Scope *scope, const Policy *policy, const char *path, const Target *target);
/* `has` is what the kernel has without the policy. The result holds until the next call. */
Wanted *matcher_run(Matcher *matcher, const char *symbol, const Tuning *has);

#endif

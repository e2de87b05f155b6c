/* What became of a policy's rules: left out, in play, or matched. */
#ifndef POLICY_USAGE_H
#define POLICY_USAGE_H

#include "policy/policy.h"

/* Bits. A rule with none was left out by "when" or "files". */
enum {
    USAGE_IN_PLAY = 1,
    USAGE_MATCHED = 2,
    USAGE_NO_PATH = 4, /* "files" left it out of an input that has no name */
};

typedef struct {
    Scope *scope;
    const Policy *policy;
    uint8_t *rules;   /* the USAGE_ bits of each */
    size_t unmatched; /* of one module's rules: in play, not optional, and not matched yet */
    Buf names;        /* some of the symbols seen, each ending in a NUL, to suggest from */
} Usage;

/* For a whole run, to merge the modules' into. */
Usage usage_new(Scope *scope, const Policy *policy);
/* For one module: `path` is for "files", and `target`, its final one or NULL, for "when". */
Usage usage_of_module(Scope *scope, const Policy *policy, const char *path, const Target *target);
void usage_keep_names(Usage *usage, Str names);
void usage_merge(Usage *into, const Usage *from);
/* Reports each rule that was in play and matched nothing, or that a pipe had no name for. */
void usage_report(const Usage *usage, Findings *findings);

/*
 * A sentence for each rule that does not apply to this module, such as
 * kernels[1] ("gemm*") is left out: "when" is sm_90+, and the target is sm_80
 */
Strings policy_left_out(Scope *scope, const Policy *policy, const char *path, const Target *target);

#endif

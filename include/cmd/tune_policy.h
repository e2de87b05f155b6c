/* The policy that `tune` starts from, and the file that it writes. */
#ifndef CMD_TUNE_POLICY_H
#define CMD_TUNE_POLICY_H

#include "cmd/run.h"
#include "tune/tuned_policy.h"

/* Begins a run under the policy of -p or --update, less tune's own rules. Fails on bad usage. */
Run *tune_begin(Scope *scope, const Options *options, TunedPolicy **policy);
/* The argument of -o or --update; NULL without either. */
const char *tune_destination(const Options *options);
/* Fails if writing the policy would lose a file. */
void tune_check_destination(const Run *run);
void tune_save(const Run *run, TunedPolicy *policy, CapRules cap_rules);

#endif

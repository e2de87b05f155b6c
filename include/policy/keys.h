/* The readers of a policy's keys, which the one-off flags share. For src/policy/ only. */
#ifndef POLICY_KEYS_H
#define POLICY_KEYS_H

#include "policy/value.h"

/* An object in "kernels". */
void read_rule(const Value *value, PolicyRule *rule);
/* The name of the rule key that `key` spells; NULL if it spells none. */
const char *rule_key_named(const char *key);
/* Each adds one to the rule. A list that ARENA_RESERVE made must have room for it. */
void read_glob(const Value *value, PolicyRule *rule);
void read_assignment(const Value *value, PolicyRule *rule, Keyword keyword);
void read_rule_target(const Value *value, PolicyRule *rule);

/* Keys at the top level. */
void read_target(const Value *value);
void read_version(const Value *value);
void read_max_version(const Value *value);

#endif

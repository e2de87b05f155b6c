/* The kinds of finding. */
#ifndef DIAG_RULE_H
#define DIAG_RULE_H

#include "base/str.h"

typedef enum {
#define RULE(id, ...) RULE_##id,
#include "diag/rules.def"
#undef RULE
    RULE_COUNT
} Rule;

/* Zeroed, it is empty. */
typedef struct {
    uint64_t bits[2];
} RuleSet;

_Static_assert(RULE_COUNT <= 8 * sizeof(RuleSet), "a RuleSet has a bit for each rule");

static inline void ruleset_add(RuleSet *set, Rule rule)
{
    set->bits[rule / 64] |= (uint64_t)1 << rule % 64;
}

static inline bool ruleset_has(RuleSet set, Rule rule)
{
    return set.bits[rule / 64] >> rule % 64 & 1;
}

typedef enum { LEVEL_DEFAULT, LEVEL_OFF, LEVEL_WARNING, LEVEL_ERROR, LEVEL_FIXED } Level;

typedef struct {
    const char *name;
    Level level;
    const char *summary, *meaning, *example, *fix;
} RuleInfo;

extern const RuleInfo rules[RULE_COUNT];

/* Ignores letter case. Returns RULE_COUNT for an unknown name. */
Rule rule_find(const char *name);
const char *rule_nearest(const char *name);
/* "off", "warning" or "error". */
const char *level_name(Level level);

#endif

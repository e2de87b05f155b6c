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

typedef uint64_t RuleSet;
#define RULE_BIT(rule) ((RuleSet)1 << (rule))
_Static_assert(RULE_COUNT <= 64, "a RuleSet has a bit for each rule");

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

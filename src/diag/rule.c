#include "diag/rule.h"

#include <strings.h>

const RuleInfo rules[RULE_COUNT] = {
#define RULE(id, name, level, ...) {name, LEVEL_##level, __VA_ARGS__},
#include "diag/rules.def"
#undef RULE
};

Rule rule_find(const char *name)
{
    Rule rule = 0;
    while (rule < RULE_COUNT && strcasecmp(name, rules[rule].name) != 0)
        rule++;
    return rule;
}

const char *rule_nearest(const char *name)
{
    Nearest nearest = {.word = str_of(name)};
    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        nearest_offer(&nearest, rules[rule].name);
    return nearest.best;
}

const char *level_name(Level level)
{
    if (level == LEVEL_OFF)
        return "off";
    return level == LEVEL_WARNING ? "warning" : "error";
}

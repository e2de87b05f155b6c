/* The values in a policy, read as people type them. Each reader fails, with the place, on a bad
 * one. */
#ifndef POLICY_VALUE_H
#define POLICY_VALUE_H

#include "policy/json_reader.h"
#include "policy/policy.h"

/* A JSON value, and the way to it. */
typedef struct Value {
    const cJSON *json;
    const struct Value *parent;
    const char *key; /* NULL for an element of a list */
    size_t index;
    Policy *policy;
    const Json *document; /* NULL on the command line, where `key` is the flag */
} Value;

noreturn void value_refuse(const Value *value, const char *format, ...) PRINTF(2, 3);
/* Refuses `word` as an unknown `what`, with the nearest spelling or else `otherwise`. */
noreturn void value_unknown(const Value *value, const char *what, const char *word,
                            const char *nearest, const char *otherwise);

/* Steps `item`, zeroed at first, through a list; a value that is not a list is its only item. */
bool value_next_item(const Value *list, Value *item);
size_t value_count(const Value *list);

typedef const char *KeyName(size_t index);

/* "lint" is the object with the most keys. */
typedef struct {
    bool keys[RULE_COUNT];
} KeysSeen;

/*
 * Steps `member`, zeroed at first, through an object, and sets its index to the one for which
 * `name` gives its key. `*seen`, zeroed at first, catches repeats. `name` may give NULL to leave an
 * index out.
 */
bool value_next_member(const Value *object, Value *member, KeyName *name, size_t count,
                       KeysSeen *seen);

/* Whether it is the text `word`, in any letter case. */
bool value_is(const Value *value, const char *word);
/* The text, which lasts as long as the JSON; and a copy of it, as long as the policy. */
const char *value_string(const Value *value);
const char *value_text(const Value *value);
/* Appends what `read` gives for each item of a list. */
void value_strings(const Value *list, Strings *strings, const char *(*read)(const Value *));
bool value_bool(const Value *value);
double value_number(const Value *value, double low, double high, bool whole);
Assignment value_assignment(const Value *value, Keyword keyword);
/* The threads in a block: 128, or its shape, as in [16, 8] and "16x8". */
unsigned value_threads(const Value *value);
const Target *value_target(const Value *value);
TargetRange value_range(const Value *value);
Version value_version(const Value *value);
/* A PTX version, or the newest that a CUDA release ("cuda-12.4") or a driver ("r550") reads. */
Version value_ceiling(const Value *value);
const char *value_pragma(const Value *value);
/* Refuses a rule that cannot be given `level`. */
Rule value_rule(const Value *value, const char *name, Level level);

#endif

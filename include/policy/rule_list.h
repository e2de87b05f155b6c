/* The "kernels" list of a policy as text, so that rules can change while every other byte stays. */
#ifndef POLICY_RULE_LIST_H
#define POLICY_RULE_LIST_H

#include "base/buf.h"

#include <cjson/cJSON.h>

typedef struct {
    const cJSON *json; /* as it was read */
    Str text;          /* may be replaced; empty removes the rule */
    Str before, after; /* the white space around it, up to the commas */
} RuleText;

typedef struct {
    Scope *scope;
    Str head, tail; /* up to the "[", and from the "]" on */
    Str closing;    /* the white space before the "]" */
    VEC(RuleText) rules;
    const char *line_end;
} RuleList;

/* `text` must have loaded as a policy. If it has no list, an empty one is added. */
RuleList rule_list_read(Scope *scope, Str text);
/* Adds a last rule, indented as the one before it. */
void rule_list_append(RuleList *list, Str rule);
Str rule_list_text(const RuleList *list);

#endif

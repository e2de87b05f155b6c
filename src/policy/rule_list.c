#include "policy/rule_list.h"

#include "policy/json_reader.h"

/* Each of these removes what it returns from the start of `*rest`. */

static Str take(Str *rest, size_t count)
{
    Str taken = str_first(*rest, count);
    *rest = str_after(*rest, taken.len);
    return taken;
}

static Str take_space(Str *rest)
{
    size_t len = 0;
    while (len < rest->len && (unsigned char)rest->ptr[len] <= ' ')
        len++;
    return take(rest, len);
}

static void delete_json(void *json)
{
    cJSON_Delete(*(cJSON **)json);
}

static const cJSON *take_value(Scope *scope, Str *rest)
{
    cJSON **value = alloc_resource(scope, sizeof(cJSON *), delete_json);
    const char *end;
    *value = cJSON_ParseWithLengthOpts(rest->ptr, rest->len, &end, false);
    if (!*value)
        fail("out of memory"); /* it has been parsed once already */
    take(rest, (size_t)(end - rest->ptr));
    return *value;
}

static bool take_mark(Str *rest, const char *mark)
{
    take_space(rest);
    return str_starts(*rest, mark) && take(rest, 1).len;
}

static Str text_before(Str text, Str rest)
{
    return str_first(text, text.len - rest.len);
}

/* `rest` starts after the "[". */
static void read_rules(RuleList *list, Str rest)
{
    list->closing = take_space(&rest);
    for (Str before = list->closing; !str_starts(rest, "]");) {
        Str start = rest;
        RuleText rule = {take_value(list->scope, &rest), .before = before};
        rule.text = text_before(start, rest);
        list->closing = take_space(&rest);
        if (take_mark(&rest, ",")) {
            rule.after = list->closing;
            before = take_space(&rest);
        }
        PUSH(list->scope, list->rules) = rule;
    }
    list->tail = rest;
}

RuleList rule_list_read(Scope *scope, Str text)
{
    RuleList list = {scope, .line_end = str_find(text, "\r\n") ? "\r\n" : "\n"};
    Str rest = text;
    str_cut(&rest, '{');
    Str after_member = rest;
    const char *comma = "";
    while (!take_mark(&rest, "}")) {
        const cJSON *key = take_value(scope, &rest);
        take_mark(&rest, ":");
        if (json_key_is(key->valuestring, "kernels") && take_mark(&rest, "[")) {
            list.head = text_before(text, rest);
            read_rules(&list, rest);
            return list;
        }
        take_value(scope, &rest);
        after_member = rest;
        comma = ",";
        take_mark(&rest, ",");
    }
    list.head = str_of(format(scope, "%.*s%s%s  \"kernels\": [",
                              STR_ARG(text_before(text, after_member)), comma, list.line_end));
    list.tail = str_of(format(scope, "]%.*s", STR_ARG(after_member)));
    return list;
}

void rule_list_append(RuleList *list, Str rule)
{
    Str before = list->rules.len ? list->rules.at[list->rules.len - 1].before : STR("");
    if (!str_find(before, "\n"))
        before = str_of(format(list->scope, "%s    ", list->line_end));
    if (!list->rules.len && !str_find(list->closing, "\n"))
        list->closing = str_of(format(list->scope, "%s  ", list->line_end));
    PUSH(list->scope, list->rules) = (RuleText){NULL, rule, before};
}

Str rule_list_text(const RuleList *list)
{
    Buf out = {.scope = list->scope};
    const char *comma = "";
    buf_add(&out, list->head);
    EACH (const RuleText, rule, list->rules) {
        if (!rule->text.len)
            continue;
        buf_puts(&out, comma);
        buf_add(&out, rule->before);
        buf_add(&out, rule->text);
        buf_add(&out, rule->after);
        comma = ",";
    }
    buf_add(&out, list->closing);
    buf_add(&out, list->tail);
    return (Str){buf_text(&out), out.len};
}

/* Reading JSON that a person wrote, with errors that give the place and the cause. */
#ifndef POLICY_JSON_READER_H
#define POLICY_JSON_READER_H

#include "diag/finding.h"

#include <cjson/cJSON.h>

typedef struct {
    cJSON *root;
    const char *path;
    Str text;           /* without a byte order mark */
    VEC(Span) deferred; /* the objects that `root` has as {}, in order */
} Json;

/* `text` is NUL-terminated and must outlast the result. Call it before starting threads. */
Json *json_parse(Scope *scope, const char *path, Str text);
/* The same, but the objects in the root's list `key` are left for json_parse_deferred. */
Json *json_parse_deferring(Scope *scope, const char *path, Str text, const char *key);
/* The result may be released on its own. */
Json *json_parse_deferred(Scope *scope, const Json *document, Span span);

/* Whether a policy's `key` spells `name`: in any letter case, and perhaps with a directive's dot.
 */
bool json_key_is(const char *key, const char *name);

/* Turns offsets in a text, which must not decrease from call to call, into places. */
typedef struct {
    const char *path;
    Str text;
    size_t counted, line, column, line_start; /* the place of the byte at `counted` */
} JsonCursor;

JsonCursor json_cursor(const char *path, Str text);
Place json_place(JsonCursor *cursor, size_t at);

#endif

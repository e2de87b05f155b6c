/* JSON, written piece by piece. The writer supplies the quotes, escapes and commas. */
#ifndef BASE_JSON_WRITER_H
#define BASE_JSON_WRITER_H

#include "base/buf.h"

/* Start with only `out` set. The buffer may be emptied between any two calls. */
typedef struct {
    Buf *out;
    bool after_value; /* what comes next needs a comma, unless it closes a bracket */
} JsonWriter;

/* `key` names a member of an object, and is NULL for an element of an array. */
void json_object(JsonWriter *json, const char *key);
void json_array(JsonWriter *json, const char *key);
void json_end_object(JsonWriter *json);
void json_end_array(JsonWriter *json);
void json_null(JsonWriter *json, const char *key);
void json_bool(JsonWriter *json, const char *key, bool value);
void json_uint(JsonWriter *json, const char *key, uint64_t value);
void json_number(JsonWriter *json, const char *key, double value);
void json_str(JsonWriter *json, const char *key, Str value);
/* A NULL `value` is written as null. */
void json_string(JsonWriter *json, const char *key, const char *value);
/* Puts the next member or element on a line of its own. */
void json_next_line(JsonWriter *json, size_t indent);
/* Puts the next closing bracket on a line of its own. */
void json_last_line(JsonWriter *json, size_t indent);

#endif

#include "base/json_writer.h"

#include "base/escape.h"

static void begin_value(JsonWriter *json, const char *key)
{
    if (json->after_value)
        buf_add(json->out, STR(", "));
    if (key) {
        escape_json(json->out, str_of(key));
        buf_add(json->out, STR(": "));
    }
    json->after_value = true;
}

static void open_bracket(JsonWriter *json, const char *key, char bracket)
{
    begin_value(json, key);
    buf_char(json->out, bracket);
    json->after_value = false;
}

static void close_bracket(JsonWriter *json, char bracket)
{
    buf_char(json->out, bracket);
    json->after_value = true;
}

void json_object(JsonWriter *json, const char *key)
{
    open_bracket(json, key, '{');
}

void json_array(JsonWriter *json, const char *key)
{
    open_bracket(json, key, '[');
}

void json_end_object(JsonWriter *json)
{
    close_bracket(json, '}');
}

void json_end_array(JsonWriter *json)
{
    close_bracket(json, ']');
}

void json_null(JsonWriter *json, const char *key)
{
    begin_value(json, key);
    buf_add(json->out, STR("null"));
}

void json_bool(JsonWriter *json, const char *key, bool value)
{
    begin_value(json, key);
    buf_puts(json->out, value ? "true" : "false");
}

void json_uint(JsonWriter *json, const char *key, uint64_t value)
{
    begin_value(json, key);
    buf_uint(json->out, value);
}

void json_number(JsonWriter *json, const char *key, double value)
{
    begin_value(json, key);
    buf_printf(json->out, "%.15g", value);
}

void json_str(JsonWriter *json, const char *key, Str value)
{
    begin_value(json, key);
    escape_json(json->out, value);
}

void json_string(JsonWriter *json, const char *key, const char *value)
{
    if (value)
        json_str(json, key, str_of(value));
    else
        json_null(json, key);
}

void json_next_line(JsonWriter *json, size_t indent)
{
    if (json->after_value)
        buf_char(json->out, ',');
    json_last_line(json, indent);
    json->after_value = false;
}

void json_last_line(JsonWriter *json, size_t indent)
{
    buf_char(json->out, '\n');
    buf_repeat(json->out, ' ', indent);
}

#include "policy/json_reader.h"

#include "base/buf.h"

#include <ctype.h>
#include <errno.h>
#include <strings.h>

enum { EXCERPT_MAX = 60 };

/* A rule's braces are inside those of the root and the brackets of a list. */
enum { MEMBER_DEPTH = 1, ELEMENT_DEPTH = 2 };

JsonCursor json_cursor(const char *path, Str text)
{
    return (JsonCursor){path, text, .line = 1, .column = 1};
}

static void advance(JsonCursor *cursor, size_t to)
{
    for (; cursor->counted < to; cursor->counted++) {
        char c = cursor->text.ptr[cursor->counted];
        bool continues_character = (c & 0xc0) == 0x80;
        cursor->column += !continues_character;
        if (c == '\n') {
            cursor->line++;
            cursor->column = 1;
            cursor->line_start = cursor->counted + 1;
        }
    }
}

Place json_place(JsonCursor *cursor, size_t at)
{
    advance(cursor, at);
    const char *caret = cursor->text.ptr + at;
    size_t before = at - cursor->line_start, shown = min_size(before, EXCERPT_MAX), after = 0;
    while (after <= EXCERPT_MAX && !strchr("\r\n", caret[after]))
        after++;
    return (Place){.file = cursor->path,
                   .line = cursor->line,
                   .column = cursor->column,
                   .before = {caret - shown, shown},
                   .after = {caret, min_size(after, EXCERPT_MAX)},
                   .clipped_before = before > EXCERPT_MAX,
                   .clipped_after = after > EXCERPT_MAX};
}

static noreturn void refuse(const Json *json, size_t at, const char *cause)
{
    JsonCursor cursor = json_cursor(json->path, json->text);
    advance(&cursor, at);
    fail("%s:%zu:%zu: %s", json->path, cursor.line, cursor.column, cause);
}

static bool is_escape(const char *c)
{
    if (c[1] != 'u')
        return c[1] && strchr("\"\\/bfnrt", c[1]);
    for (int i = 2; i < 6; i++)
        if (!isxdigit((unsigned char)c[i]))
            return false;
    return true;
}

/* Returns the offset of the closing quote. */
static size_t check_string(const Json *json, size_t start)
{
    for (size_t i = start + 1;; i++) {
        const char *c = json->text.ptr + i;
        if (*c == '"')
            return i;
        if (*c == '\n' || *c == '\0')
            refuse(json, start, "this string is not closed on its line");
        if (*c != '\\')
            continue;
        if (!is_escape(c))
            refuse(json, i, "an undoubled backslash; in JSON, write \\\\ for each backslash");
        if (strncmp(c, "\\u0000", 6) == 0)
            refuse(json, i, "a string cannot hold \\u0000");
        i++;
    }
}

static const char *mistake_at(const char *c)
{
    static const struct {
        const char *start, *cause;
    } mistakes[] = {
        {"//", "a comment, which JSON does not have; use a \"comment\" key"},
        {"/*", "a comment, which JSON does not have; use a \"comment\" key"},
        {"#", "a comment, which JSON does not have; use a \"comment\" key"},
        {"```", "a Markdown fence; keep only the JSON inside it"},
        {"'", "a single quote; JSON strings take double quotes"},
        {"\xe2\x80\x9c", "a curly quote; type a straight double quote"},
        {"\xe2\x80\x9d", "a curly quote; type a straight double quote"},
        {"\xc2\xa0", "a no-break space; type an ordinary space"},
    };
    if (*c == ',') {
        char next = c[1 + strspn(c + 1, " \t\r\n")];
        return next == ']' || next == '}' ? "a trailing comma; remove it" : NULL;
    }
    for (size_t i = 0; i < COUNT(mistakes); i++)
        if (*c == mistakes[i].start[0] &&
            strncmp(c, mistakes[i].start, strlen(mistakes[i].start)) == 0)
            return mistakes[i].cause;
    return NULL;
}

static const char *unquoted_word(Scope *scope, const char *c, size_t *len)
{
    for (*len = 0; isalnum((unsigned char)c[*len]) || c[*len] == '_';)
        ++*len;
    Str word = {c, *len};
    if (str_is(word, "true") || str_is(word, "false") || str_is(word, "null") || is_digit(*c))
        return NULL;
    static const char *const literals[][2] = {
        {"true", "true"}, {"false", "false"}, {"null", "null"}, {"none", "null"}};
    for (size_t i = 0; i < COUNT(literals); i++)
        if (*len == strlen(literals[i][0]) && strncasecmp(c, literals[i][0], *len) == 0)
            return format(scope, "JSON spells this %s", literals[i][1]);
    return format(scope,
                  "'%.*s' needs double quotes; only numbers, true, false and null go without",
                  WORD_ARG(word));
}

static bool is_key(Str quoted, const char *key)
{
    return key && quoted.len == strlen(key) + 2 &&
           strncasecmp(quoted.ptr + 1, key, strlen(key)) == 0;
}

/*
 * cJSON gives only a position, and lets some mistakes change the text silently; this pass does not.
 * It also finds the objects in the list `key`. Returns the depth of brackets at the end.
 */
static long check_text(Scope *scope, Json *json, const char *key)
{
    long depth = 0;
    bool in_list = false;
    for (size_t i = 0, len, start = 0; i < json->text.len; i += len) {
        const char *c = json->text.ptr + i;
        len = 1;
        const char *cause =
            isalnum((unsigned char)*c) ? unquoted_word(scope, c, &len) : mistake_at(c);
        if (cause)
            refuse(json, i, cause);
        if (*c == '"')
            len = check_string(json, i) + 1 - i;
        if (*c == '"' && depth == MEMBER_DEPTH)
            in_list = is_key((Str){c, len}, key);
        if ((*c == '{' || *c == '[') && depth++ == ELEMENT_DEPTH)
            start = i;
        if ((*c == '}' || *c == ']') && --depth == ELEMENT_DEPTH && in_list &&
            json->text.ptr[start] == '{')
            PUSH(scope, json->deferred) = (Span){start, i + 1};
    }
    return depth;
}

static void delete_json(void *json)
{
    cJSON_Delete(((Json *)json)->root);
}

static Json *json_new(Scope *scope, const char *path, Str text)
{
    Json *json = alloc_resource(scope, sizeof *json, delete_json);
    json->path = path;
    json->text = text;
    return json;
}

/* With `whole`, only space may follow the value. On failure, `*stop` is where the mistake is. */
static cJSON *parse(Str text, bool whole, size_t *stop)
{
    const char *end = text.ptr;
    errno = 0;
    cJSON *root = cJSON_ParseWithLengthOpts(text.ptr, text.len + 1, &end, whole);
    if (!root && errno == ENOMEM)
        fail("out of memory");
    *stop = min_size((size_t)(end - text.ptr), text.len);
    return root;
}

static noreturn void refuse_syntax(const Json *json, size_t at)
{
    refuse(json, at, "not valid JSON; look for a missing comma, colon or bracket just before here");
}

/* The text, with the inside of each deferred object left out. */
static cJSON *parse_outline(Scope *scope, const Json *json)
{
    Buf outline = {.scope = scope};
    size_t copied = 0, stop;
    EACH (const Span, span, json->deferred) {
        buf_add(&outline, (Str){json->text.ptr + copied, span->from + 1 - copied});
        copied = span->to - 1;
    }
    buf_add(&outline, str_after(json->text, copied));
    cJSON *root = parse((Str){buf_text(&outline), outline.len}, true, &stop);
    release(outline.ptr);
    return root;
}

static void refuse_other_formats(const Json *json)
{
    Str text = json->text;
    if (strlen(text.ptr) < text.len)
        refuse(json, 0, "the file is UTF-16 or binary; save it as UTF-8");
    if (!str_trim(text).len)
        refuse(json, 0, "the file is empty; it should hold a JSON object, such as {}");
    if (str_trim(text).ptr[0] != '{' && str_find(text, ".version ") && str_find(text, ".target "))
        refuse(json, 0, "this is PTX, not JSON; are the arguments the wrong way round?");
}

Json *json_parse_deferring(Scope *scope, const char *path, Str text, const char *key)
{
    Json *json = json_new(scope, path, str_after(text, str_starts(text, "\xef\xbb\xbf") ? 3 : 0));
    refuse_other_formats(json);
    long depth = check_text(scope, json, key);
    if (json->deferred.len && (json->root = parse_outline(scope, json)))
        return json;
    size_t stop;
    json->root = parse(json->text, true, &stop);
    if (!json->root && stop == json->text.len && depth > 0)
        refuse(json, stop, "the file ends before a closing '}' or ']'");
    if (!json->root)
        refuse_syntax(json, stop);
    return json;
}

Json *json_parse(Scope *scope, const char *path, Str text)
{
    return json_parse_deferring(scope, path, text, NULL);
}

Json *json_parse_deferred(Scope *scope, const Json *document, Span span)
{
    Json *json = json_new(scope, document->path, document->text);
    size_t stop;
    json->root = parse(str_after(document->text, span.from), false, &stop);
    if (!json->root)
        refuse_syntax(json, span.from + stop);
    return json;
}

bool json_key_is(const char *key, const char *name)
{
    return strcasecmp(key + (key[0] == '.'), name) == 0;
}

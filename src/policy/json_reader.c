#include "policy/json_reader.h"

#include <ctype.h>
#include <errno.h>
#include <strings.h>

enum { EXCERPT_MAX = 60 };

/* cJSON gives only a position, and lets some mistakes change the text silently; this pass does not.
 */
typedef struct {
    Scope *scope;
    const char *path;
    Str text;
    size_t counted, line, column, line_start; /* the place of the byte at `counted` */
} Reader;

/* Offsets must not decrease from call to call. */
static Place place_at(Reader *r, size_t at)
{
    for (; r->counted < at; r->counted++) {
        char c = r->text.ptr[r->counted];
        r->line += c == '\n';
        r->column = c == '\n' ? 1 : r->column + ((c & 0xc0) != 0x80);
        r->line_start = c == '\n' ? r->counted + 1 : r->line_start;
    }
    size_t before = min_size(at - r->line_start, EXCERPT_MAX), after = 0;
    while (after <= EXCERPT_MAX && !strchr("\r\n", r->text.ptr[at + after]))
        after++;
    return (Place){r->path,
                   r->line,
                   r->column,
                   {r->text.ptr + at - before, before},
                   {r->text.ptr + at, min_size(after, EXCERPT_MAX)},
                   before<at - r->line_start, after>
                       EXCERPT_MAX};
}

static noreturn void refuse(const Reader *r, size_t at, const char *cause)
{
    Reader fresh = {r->scope, r->path, r->text, .line = 1, .column = 1};
    Place place = place_at(&fresh, at);
    fail("%s:%zu:%zu: %s", r->path, (size_t)place.line, (size_t)place.column, cause);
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
static size_t check_string(const Reader *r, size_t start)
{
    for (size_t i = start + 1;; i++) {
        const char *c = r->text.ptr + i;
        if (*c == '"')
            return i;
        if (*c == '\n' || *c == '\0')
            refuse(r, start, "this string is not closed on its line");
        if (*c != '\\')
            continue;
        if (!is_escape(c))
            refuse(r, i, "an undoubled backslash; in JSON, write \\\\ for each backslash");
        if (strncmp(c, "\\u0000", 6) == 0)
            refuse(r, i, "a string cannot hold \\u0000");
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
    if (*c == ',' && strchr("]}", c[1 + strspn(c + 1, " \t\r\n")]) &&
        c[1 + strspn(c + 1, " \t\r\n")])
        return "a trailing comma; remove it";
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

/* Returns the depth of brackets at the end. */
static long check_text(Reader *r, Json *json)
{
    long depth = 0;
    for (size_t i = 0, len; i < r->text.len; i += len) {
        const char *c = r->text.ptr + i;
        len = 1;
        const char *cause =
            isalnum((unsigned char)*c) ? unquoted_word(r->scope, c, &len) : mistake_at(c);
        if (cause)
            refuse(r, i, cause);
        if (*c == '"')
            len = check_string(r, i) + 1 - i;
        if (*c == '{' && depth == 2) {
            Place place = place_at(r, i);
            PUSH(r->scope, json->objects) = place;
        }
        depth += (*c == '{' || *c == '[') - (*c == '}' || *c == ']');
    }
    return depth;
}

static void delete_json(void *json)
{
    cJSON_Delete(((Json *)json)->root);
}

Json *json_parse(Scope *scope, const char *path, Str text)
{
    if (str_starts(text, "\xef\xbb\xbf"))
        text = str_after(text, 3);
    Reader r = {scope, path, text, .line = 1, .column = 1};
    if (strlen(text.ptr) < text.len)
        refuse(&r, 0, "the file is UTF-16 or binary; save it as UTF-8");
    if (!str_trim(text).len)
        refuse(&r, 0, "the file is empty; it should hold a JSON object, such as {}");
    if (str_trim(text).ptr[0] != '{' && str_find(text, ".version ") && str_find(text, ".target "))
        refuse(&r, 0, "this is PTX, not JSON; are the arguments the wrong way round?");
    Json *json = alloc_resource(scope, sizeof *json, delete_json);
    long depth = check_text(&r, json);
    const char *end = text.ptr;
    errno = 0;
    json->root = cJSON_ParseWithLengthOpts(text.ptr, text.len + 1, &end, true);
    if (!json->root && errno == ENOMEM)
        fail("out of memory");
    size_t at = min_size((size_t)(end - text.ptr), text.len);
    if (!json->root && at == text.len && depth > 0)
        refuse(&r, at, "the file ends before a closing '}' or ']'");
    if (!json->root)
        refuse(&r, at,
               "not valid JSON; look for a missing comma, colon or bracket just before here");
    return json;
}

/* Regular expressions, by PCRE2. */
#include "policy/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <ctype.h>
#include <pcre2.h>

struct Regex {
    pcre2_code *code;
    uint8_t spellings;
};

static void free_regex(void *regex)
{
    pcre2_code_free(((Regex *)regex)->code);
}

static const char *regex_error(Scope *scope, int code)
{
    PCRE2_UCHAR message[256];
    pcre2_get_error_message(code, message, sizeof message);
    return copy_str(scope, str_of((const char *)message));
}

Regex *regex_compile(Scope *scope, const char *text, const char **error)
{
    Regex *regex = alloc_resource(scope, sizeof *regex, free_regex);
    int code;
    PCRE2_SIZE offset;
    regex->code = pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0, &code, &offset, NULL);
    regex->spellings = spellings_for(text);
    if (!regex->code)
        *error = format(scope, "%s, at character %zu", regex_error(scope, code), offset + 1);
    return regex->code ? regex : NULL;
}

static void free_match_data(void *slot)
{
    pcre2_match_data_free(*(pcre2_match_data **)slot);
}

static pcre2_match_data *match_data_of(KernelName *name)
{
    if (!name->match_data) {
        void **slot = alloc_resource(name->scope, sizeof *slot, free_match_data);
        name->match_data = *slot = pcre2_match_data_create(1, NULL);
    }
    if (!name->match_data)
        fail("out of memory");
    return name->match_data;
}

bool regex_matches(const Regex *regex, KernelName *name, const char *label)
{
    pcre2_match_data *data = match_data_of(name);
    for (unsigned spelling = 0; spelling < regex->spellings; spelling++) {
        Str text = name_text(name, spelling);
        if (!text.len)
            continue;
        int result = pcre2_match(regex->code, (PCRE2_SPTR)text.ptr, text.len, 0, 0, data, NULL);
        if (result >= 0)
            return true;
        if (result != PCRE2_ERROR_NOMATCH)
            fail("%s.regex: %s on the kernel '%.60s'; simplify the regex, for one by "
                 "removing nested repeats",
                 label, regex_error(name->scope, result), name->symbol);
    }
    return false;
}

/* Options, verbs, quoting and escapes with arguments change what the text around them means. */
static bool has_plain_syntax(const char *text)
{
    for (const char *c = text; *c; c++) {
        if (c[0] == '(' && (c[1] == '*' || (c[1] == '?' && !strchr(":=!", c[2]))))
            return false;
        if (c[0] == '[' && c[1] == ':')
            return false;
        if (c[0] == '\\' && isalnum((unsigned char)*++c) && !strchr("dDwWsSbBAzZ", *c))
            return false;
    }
    return true;
}

/* The length of the character, escape, [class], (group) or {count} that starts `text`. */
static size_t item_length(Str text)
{
    size_t len = 1;
    switch (text.ptr[0]) {
    case '\\':
        return 2;
    case '[':
        len += text.ptr[len] == '^';
        len += text.ptr[len] == ']';
        while (text.ptr[len] != ']')
            len += text.ptr[len] == '\\' ? 2 : 1;
        return len + 1;
    case '(':
        while (text.ptr[len] != ')')
            len += item_length(str_after(text, len));
        return len + 1;
    case '{':
        len += strspn(text.ptr + 1, "0123456789, ");
        return text.ptr[len] == '}' ? len + 1 : 1;
    default:
        return 1;
    }
}

/* "^(a|b)$" gives "a|b". */
static Str without_enclosing_group(Str text)
{
    Str group = str_after(text, str_starts(text, "^"));
    if (!str_starts(group, "(") || str_starts(group, "(?=") || str_starts(group, "(?!"))
        return text;
    size_t len = item_length(group);
    if (len < group.len && !str_is(str_after(group, len), "$"))
        return text;
    return str_after(str_first(group, len - 1), str_starts(group, "(?:") ? strlen("(?:") : 1);
}

Str regex_branches(const char *text)
{
    if (str_starts(str_of(text), "(?i)"))
        text += strlen("(?i)");
    if (!has_plain_syntax(text))
        return STR("");
    Str branches = without_enclosing_group(str_of(text));
    /* An empty last branch matches every name. */
    return str_ends(branches, "|") ? STR("") : branches;
}

static bool is_literal(Str item)
{
    if (item.ptr[0] == '\\')
        return !isalnum((unsigned char)item.ptr[1]);
    return !strchr("^$.*+?[({", item.ptr[0]);
}

void regex_literals(Str *branches, Literals *literals)
{
    while (branches->len) {
        Str item = str_first(*branches, item_length(*branches));
        *branches = str_after(*branches, item.len);
        if (str_is(item, "|"))
            break;
        bool optional = branches->len && strchr("?*{", branches->ptr[0]);
        if (is_literal(item) && !optional)
            literals_add(literals, item.ptr[item.len - 1]);
        else
            literals_break(literals);
    }
    literals_break(literals);
}

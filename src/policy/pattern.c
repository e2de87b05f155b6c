#include "policy/pattern.h"

#include "base/map.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <ctype.h>
#include <fnmatch.h>
#include <pcre2.h>

static void free_name(void *name)
{
    pcre2_match_data_free(((KernelName *)name)->match_data);
}

KernelName *name_new(Scope *scope)
{
    KernelName *name = alloc_resource(scope, sizeof *name, free_name);
    name->scope = scope;
    for (NameForm form = 0; form < NAME_FORM_COUNT; form++)
        name->text[form].scope = name->squeezed[form].scope = scope;
    return name;
}

void name_set(KernelName *name, const char *symbol)
{
    name->symbol = symbol;
    name->made = name->squeezed_made = 0;
}

/* Empty if the name has no such form, or if it is the same as an earlier one. */
static Str name_text(KernelName *name, NameForm form)
{
    if (form == NAME_SYMBOL)
        return str_of(name->symbol);
    Buf *text = &name->text[form];
    if (name->made & 1U << form)
        return buf_str(text);
    name->made |= 1U << form;
    text->len = 0;
    if (form == NAME_BARE) {
        Str instance = name_text(name, NAME_INSTANCE), bare = name_without_arguments(instance);
        buf_add(text, bare.len < instance.len ? bare : STR(""));
    } else if (!demangle(text, name->symbol, form) && is_mangled(name->symbol) &&
               strlen(name->symbol) > MANGLED_MAX) {
        fail("cannot match the kernel '%.60s...' by its readable name: its symbol is "
             "longer than the limit of %d KiB",
             name->symbol, MANGLED_MAX >> 10);
    }
    return buf_str(text);
}

static void squeeze(Buf *out, Str text)
{
    char *to = buf_reserve(out, text.len);
    size_t len = 0;
    for (size_t i = 0; i < text.len; i++) {
        to[len] = text.ptr[i];
        len += text.ptr[i] != ' ';
    }
    out->len += len;
    buf_text(out);
}

/* NUL-terminated. */
static Str name_squeezed(KernelName *name, NameForm form)
{
    if (form == NAME_SYMBOL)
        return str_of(name->symbol);
    if (!(name->squeezed_made & 1U << form)) {
        name->squeezed_made |= 1U << form;
        name->squeezed[form].len = 0;
        squeeze(&name->squeezed[form], name_text(name, form));
    }
    return buf_str(&name->squeezed[form]);
}

/*
 * Demangling costs more than all else that is done for a kernel. But the parts of a qualified name
 * stand in its symbol as they are, so in "ns::stencil<*" the word "stencil" is a clue. Words that
 * the demangler supplies itself are not.
 */
static Str find_clue(Str pattern)
{
    static const char *const supplied[] = {"std", "void", "auto", "decltype", "operator"};
    Str word;
    do {
        word = (Str){pattern.ptr, 0};
        while (word.len < pattern.len &&
               (isalnum((unsigned char)word.ptr[word.len]) || word.ptr[word.len] == '_'))
            word.len++;
        for (size_t i = 0; i < COUNT(supplied); i++)
            if (str_starts(word, supplied[i]) || strncmp(supplied[i], word.ptr, word.len) == 0)
                return STR("");
        pattern = str_after(pattern, word.len);
    } while (str_starts(pattern, "::") && isalpha((unsigned char)pattern.ptr[2]) &&
             (pattern = str_after(pattern, 2)).len);
    return word;
}

Glob glob_compile(Scope *scope, const char *text)
{
    Buf squeezed = {.scope = scope};
    squeeze(&squeezed, str_of(text));
    Glob glob = {.text = squeezed.ptr, .exact = true, .clue = find_clue(str_of(text))};
    for (const char *c = glob.text; *c && glob.exact; c += 1 + (c[0] == '\\' && c[1]))
        glob.exact = !strchr("*?[", *c);
    if (!glob.exact)
        return glob;
    char *to = squeezed.ptr;
    for (const char *c = glob.text; *c; *to++ = *c++)
        c += c[0] == '\\' && c[1];
    *to = '\0';
    return glob;
}

bool glob_matches(const Glob *glob, KernelName *name)
{
    if (glob->symbol_only)
        return strcmp(glob->text, name->symbol) == 0;
    if (strcmp(glob->text, "*") == 0)
        return true;
    if (glob->clue.len &&
        !memmem(name->symbol, strlen(name->symbol), glob->clue.ptr, glob->clue.len))
        return false;
    for (NameForm form = 0; form < NAME_FORM_COUNT; form++) {
        Str text = name_squeezed(name, form);
        if (text.len &&
            (glob->exact ? str_is(text, glob->text) : fnmatch(glob->text, text.ptr, 0) == 0))
            return true;
    }
    return false;
}

void glob_quote(Buf *out, Str text)
{
    for (size_t i = 0; i < text.len; i++) {
        if (strchr("*?[\\", text.ptr[i]))
            buf_char(out, '\\');
        buf_char(out, text.ptr[i]);
    }
}

bool path_matches(const char *glob, const char *path)
{
    while (strncmp(glob, "./", 2) == 0 || strncmp(glob, "**/", 3) == 0)
        glob = strchr(glob, '/') + 1;
    while (fnmatch(glob, path, 0) != 0) {
        const char *slash = strchr(path, '/');
        if (!slash)
            return false;
        path = slash + 1;
    }
    return true;
}

struct Regex {
    pcre2_code *code;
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
    if (!regex->code)
        *error = format(scope, "%s, at character %zu", regex_error(scope, code), offset + 1);
    return regex->code ? regex : NULL;
}

bool regex_matches(const Regex *regex, KernelName *name, const char *label)
{
    if (!name->match_data && !(name->match_data = pcre2_match_data_create(1, NULL)))
        fail("out of memory");
    for (NameForm form = 0; form < NAME_FORM_COUNT; form++) {
        Str text = name_text(name, form);
        int result = text.len ? pcre2_match(regex->code, (PCRE2_SPTR)text.ptr, text.len, 0, 0,
                                            name->match_data, NULL)
                              : PCRE2_ERROR_NOMATCH;
        if (result >= 0)
            return true;
        if (result != PCRE2_ERROR_NOMATCH)
            fail("%s.regex: %s on the kernel '%.60s'; simplify the regex, for one by "
                 "removing nested repeats",
                 label, regex_error(name->scope, result), name->symbol);
    }
    return false;
}

typedef struct {
    size_t number;
    size_t next; /* the index of the next link for the same name, plus 1; or 0 */
} Link;

struct PatternIndex {
    Map first; /* a name's first link, as `next` has it */
    VEC(Link) links;
    NameForm last_form; /* no glob could match a later one, so they need not be worked out */
};

PatternIndex *pattern_index_new(Scope *scope)
{
    PatternIndex *index = alloc(scope, sizeof *index);
    index->first = MAP(scope, size_t);
    return index;
}

void pattern_index_add(PatternIndex *index, const Glob *exact, size_t number)
{
    size_t *first = map_add(&index->first, digest_of(str_of(exact->text)), NULL);
    PUSH(index->first.scope, index->links) = (Link){number, *first};
    *first = index->links.len;
    /* A signature has C++ parameters, or the hash of a Rust crate or symbol. */
    bool signature = strpbrk(exact->text, "([") || strstr(exact->text, "::h");
    NameForm last = signature ? NAME_SIGNATURE : is_mangled(exact->text) ? NAME_SYMBOL : NAME_BARE;
    index->last_form = last > index->last_form ? last : index->last_form;
}

void pattern_index_find(const PatternIndex *index, KernelName *name, Numbers *found)
{
    for (NameForm form = 0; form <= index->last_form && index->links.len; form++) {
        Str text = name_squeezed(name, form);
        const size_t *first = text.len ? map_find(&index->first, digest_of(text)) : NULL;
        for (size_t link = first ? *first : 0; link; link = index->links.at[link - 1].next)
            PUSH(name->scope, *found) = index->links.at[link - 1].number;
    }
}

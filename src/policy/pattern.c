/* Globs. */
#include "policy/pattern.h"

#include <ctype.h>
#include <fnmatch.h>

void literals_add(Literals *literals, char c)
{
    if (c != ' ')
        buf_char(&literals->text, (char)tolower((unsigned char)c));
}

void literals_break(Literals *literals)
{
    if (literals->text.len > literals->open)
        buf_char(&literals->text, '\0');
    literals->open = literals->text.len;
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

static bool is_escape(const char *c)
{
    return c[0] == '\\' && c[1];
}

static bool has_wildcard(const char *text)
{
    for (const char *c = text; *c; c += 1 + is_escape(c))
        if (strchr("*?[", *c))
            return true;
    return false;
}

static void remove_escapes(char *text)
{
    for (const char *c = text; *c; c++) {
        c += is_escape(c);
        *text++ = *c;
    }
    *text = '\0';
}

/* Those that an exact name could equal. A signature has parameters, or one of Rust's hashes. */
static uint8_t spellings_for_exact(const char *text)
{
    bool may_be_signature = strpbrk(text, "([") || strstr(text, "::h");
    uint8_t spellings = spellings_for(text);
    return may_be_signature || spellings == SPELLING_COUNT ? spellings : NAME_BARE + 1;
}

Glob glob_compile_into(char *room, const char *text)
{
    room[squeeze(room, str_of(text))] = '\0';
    Glob glob = {.text = room,
                 .clue = find_clue(str_of(text)),
                 .exact = !has_wildcard(room),
                 .only_stars = !strpbrk(room, "?[\\")};
    if (glob.exact)
        remove_escapes(room);
    glob.spellings = glob.exact ? spellings_for_exact(room) : spellings_for(room);
    return glob;
}

Glob glob_compile(Scope *scope, const char *text)
{
    return glob_compile_into(alloc(scope, strlen(text) + 1), text);
}

Glob glob_of_symbol(const char *symbol)
{
    return (Glob){.text = symbol, .exact = true, .spellings = NAME_SYMBOL + 1};
}

/* As fnmatch, and several times as fast. Between stars, the leftmost fit is always the best. */
static bool stars_match(const char *glob, Str text)
{
    for (; *glob != '*'; glob++, text = str_after(text, 1))
        if (!text.len || *glob != text.ptr[0])
            return false;
    for (const char *star; (star = strchr(++glob, '*')); glob = star) {
        size_t len = (size_t)(star - glob);
        const char *found = len ? memmem(text.ptr, text.len, glob, len) : text.ptr;
        if (!found)
            return false;
        text = str_after(text, (size_t)(found - text.ptr) + len);
    }
    return str_ends(text, glob);
}

static bool text_matches(const Glob *glob, Str text)
{
    if (glob->exact)
        return strcmp(glob->text, text.ptr) == 0;
    return glob->only_stars ? stars_match(glob->text, text) : fnmatch(glob->text, text.ptr, 0) == 0;
}

static bool has_clue(const Glob *glob, const KernelName *name)
{
    return !glob->clue.len ||
           memmem(name->symbol, name->symbol_len, glob->clue.ptr, glob->clue.len);
}

bool glob_matches(const Glob *glob, KernelName *name)
{
    if (glob->text[0] == '*' && !glob->text[1] && !glob->exact)
        return true;
    if (text_matches(glob, (Str){name->symbol, name->symbol_len}))
        return true;
    if (!name->mangled || !has_clue(glob, name))
        return false;
    for (unsigned spelling = NAME_SYMBOL + 1; spelling < glob->spellings; spelling++) {
        Str text = name_squeezed(name, spelling);
        if (text.len && text_matches(glob, text))
            return true;
    }
    return false;
}

bool glob_is_untried(const Glob *glob, KernelName *name)
{
    if (glob->spellings <= NAME_SYMBOL + 1 || has_mangled_name(glob->text) || !has_clue(glob, name))
        return false;
    bool needs_signature = strchr(glob->text, '(') != NULL;
    return !name_text(name, needs_signature ? NAME_SIGNATURE : NAME_INSTANCE).len;
}

void glob_literals(const Glob *glob, Literals *literals)
{
    for (const char *c = glob->text; *c; c++) {
        if (glob->exact || !strchr("*?[\\", *c)) {
            literals_add(literals, *c);
        } else if (is_escape(c)) {
            literals_add(literals, *++c);
        } else {
            literals_break(literals);
            if (*c == '[' && strrchr(c, ']'))
                c = strrchr(c, ']'); /* classes nest, so nothing before the last ] is sure */
        }
    }
    literals_break(literals);
}

void glob_quote(Buf *out, Str text)
{
    for (size_t i = 0; i < text.len; i++) {
        if (strchr("*?[\\", text.ptr[i]))
            buf_char(out, '\\');
        buf_char(out, text.ptr[i]);
    }
}

/* A quick refusal: what follows a glob's last special character must end the path. */
static bool endings_differ(Str glob, Str path)
{
    for (; glob.len && path.len; glob.len--, path.len--) {
        char c = glob.ptr[glob.len - 1];
        if (c == '*' || c == '?' || c == ']' || c == '\\')
            return false;
        if (c != path.ptr[path.len - 1])
            return true;
    }
    return false;
}

bool path_matches(const char *glob, const char *path)
{
    while (strncmp(glob, "./", 2) == 0 || strncmp(glob, "**/", 3) == 0)
        glob = strchr(glob, '/') + 1;
    if (endings_differ(str_of(glob), str_of(path)))
        return false;
    while (fnmatch(glob, path, 0) != 0) {
        const char *slash = strchr(path, '/');
        if (!slash)
            return false;
        path = slash + 1;
    }
    return true;
}

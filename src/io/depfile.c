#include "io/depfile.h"

#include "io/output.h"

#include <errno.h>
#include <unistd.h>

enum { DEPFILE_SIZE_MAX = 64 << 20 };

/*
 * To make, ; and | end the prerequisites, = makes an assignment, % a pattern, * ? [ a wildcard and
 * ( an archive member. ninja ends a path at ; | * < > ^ ` and, before 1.12, at ? " ' &, and keeps a
 * backslash in front of any of them.
 */
static bool can_spell(const char *path)
{
    for (const unsigned char *c = (const unsigned char *)path; *c; c++)
        if (*c < ' ' || *c == 0x7f || strchr(";|=%*?[]()<>^`\"'&:\\", *c))
            return false;
    return path[0] != '~' && !str_ends(str_of(path), " ");
}

static void put_path(Buf *out, const char *path)
{
    for (const char *c = path; *c; c++) {
        if (*c == ' ' || *c == '#')
            buf_char(out, '\\');
        else if (*c == '$')
            buf_char(out, '$');
        buf_char(out, *c);
    }
}

/* A build tool takes the time of the file that a link leads to. */
static const char *link_beside(Scope *scope, const char *depfile, size_t number, const char *target)
{
    const char *link = format(scope, "%s.%zu.ptxpost", depfile, number);
    if (!can_spell(link))
        fail("a dependency file can name neither '%s' nor a link to it beside '%s'; rename one",
             target, depfile);
    if ((unlink(link) != 0 && errno != ENOENT) || symlink(target, link) != 0)
        fail_errno("create", link);
    return link;
}

/* Like the compiler's own, a relative path starts from the working folder. */
static const char *choose_name(Scope *scope, const char *depfile, size_t number, const char *path)
{
    const char *absolute = path_resolve(scope, path);
    if (can_spell(absolute))
        return absolute;
    return can_spell(path) ? path : link_beside(scope, depfile, number, absolute);
}

/* The offset of the first line end that no backslash continues. */
static size_t first_rule_end(Str text)
{
    size_t end = 0;
    while (end < text.len && (text.ptr[end] != '\n' || end == 0 || text.ptr[end - 1] == '\\'))
        end++;
    return end;
}

void depfile_extend(Scope *scope, const char *depfile, Strings paths)
{
    Str text = file_read(scope, depfile, DEPFILE_SIZE_MAX);
    size_t end = first_rule_end(text);
    Str rest = end < text.len ? str_after(text, end) : STR("\n");
    Buf extended = {.scope = scope}, empty_rules = {.scope = scope};
    buf_add(&extended, str_first(text, end));
    for (size_t i = 0; i < paths.len; i++) {
        const char *name = choose_name(scope, depfile, i, paths.at[i]);
        buf_puts(&extended, " \\\n    ");
        put_path(&extended, name);
        buf_char(&empty_rules, '\n');
        put_path(&empty_rules, name);
        buf_puts(&empty_rules, ":\n");
    }
    buf_add(&extended, rest);
    /* Under -MP each prerequisite has an empty rule, so that make survives a rename. */
    if (str_trim(rest).len)
        buf_add(&extended, buf_str(&empty_rules));
    output_save(scope, depfile, buf_str(&extended));
}

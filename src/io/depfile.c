#include "io/depfile.h"

#include "io/output.h"

enum { DEPFILE_SIZE_MAX = 64 << 20 };

/* These are the escapes that both make and ninja read. */
static void put_path(Buf *out, const char *path)
{
    if (strpbrk(path, "\n\r"))
        fail("a dependency file cannot name '%s', since it has a line end; rename it", path);
    size_t backslashes = 0;
    for (const char *c = path; *c; c++) {
        if (strchr(" \t", *c))
            buf_repeat(out, '\\', backslashes + 1);
        else if (strchr("#:", *c))
            buf_char(out, '\\');
        buf_repeat(out, *c, *c == '$' ? 2 : 1);
        backslashes = *c == '\\' ? backslashes + 1 : 0;
    }
}

void depfile_extend(Scope *scope, const char *depfile, Strings paths)
{
    Str text = file_read(scope, depfile, DEPFILE_SIZE_MAX);
    size_t end = 0;
    while (end < text.len && (text.ptr[end] != '\n' || end == 0 || text.ptr[end - 1] == '\\'))
        end++;
    Buf extended = {.scope = scope};
    buf_add(&extended, str_first(text, end));
    EACH (const char *, path, paths) {
        buf_puts(&extended, " \\\n    ");
        put_path(&extended, *path);
    }
    buf_add(&extended, end < text.len ? str_after(text, end) : STR("\n"));
    /* A rule without a recipe lets make go on if the file is later renamed, as -MP does. */
    if (str_trim(str_after(text, end)).len)
        EACH (const char *, path, paths) {
            buf_char(&extended, '\n');
            put_path(&extended, *path);
            buf_puts(&extended, ":\n");
        }
    output_save(scope, depfile, buf_str(&extended));
}

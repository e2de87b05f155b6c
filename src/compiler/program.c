#include "compiler/program.h"

#include <sys/stat.h>
#include <unistd.h>

static bool is_program(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

const char *program_find(Scope *scope, const char *program, const char *folders)
{
    if (strchr(program, '/'))
        return program;
    for (Str rest = str_of(folders ? folders : ""); rest.len;) {
        Str folder = str_cut(&rest, ':');
        if (!folder.len)
            folder = STR(".");
        const char *candidate = format(scope, "%.*s/%s", STR_ARG(folder), program);
        if (is_program(candidate))
            return candidate;
    }
    fail("cannot find '%s' on PATH", program);
}

const char *search_setting(Scope *scope, const char *name, const char *first, const char *rest)
{
    if (strchr(first, ':'))
        fail("%s cannot hold '%s', since it has a colon; set TMPDIR to another folder", name,
             first);
    if (!rest || !*rest)
        return format(scope, "%s=%s", name, first);
    return format(scope, "%s=%s:%s", name, first, rest);
}

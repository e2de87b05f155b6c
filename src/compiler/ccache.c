#include "compiler/ccache.h"

#include "compiler/program.h"
#include "io/file.h"
#include "tool/process.h"

#include <stdlib.h>

const char *ccache_behind(Scope *scope, const char *program)
{
    const char *path = path_resolve(scope, program_find(scope, program, getenv("PATH")));
    return str_is(path_name(path), "ccache") ? path : NULL;
}

/* The variable replaces the list in ccache's configuration, so it must hold that too. */
static const char *extra_files_setting(Scope *scope, const char *ccache, Strings files)
{
    Ending answer = process_run(scope, STRINGS(ccache, "--get-config", "extra_files_to_hash"),
                                (Strings){0}, CAPTURE_STDOUT, "name the compiler without it");
    if (!ended_well(answer))
        fail("'%s' cannot show its configuration; name the compiler without it", ccache);
    Buf setting = {.scope = scope};
    buf_puts(&setting, "CCACHE_EXTRAFILES=");
    EACH (const char *, file, files)
        buf_printf(&setting, "%s:", *file);
    buf_add(&setting, str_trim(answer.output));
    return buf_text(&setting);
}

/* ccache splits its prefix at spaces, so the program is found through PATH. */
Strings ccache_settings(Scope *scope, const char *ccache, Strings files, const char *folder,
                        const char *prefix)
{
    Strings settings = {0};
    PUSH(scope, settings) = search_setting(scope, "PATH", folder, getenv("PATH"));
    PUSH(scope, settings) = format(scope, "CCACHE_PREFIX=%s", prefix);
    PUSH(scope, settings) = extra_files_setting(scope, ccache, files);
    return settings;
}

void ccache_drop_prefix(void)
{
    unsetenv("CCACHE_PREFIX");
}

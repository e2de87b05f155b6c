#include "tool/nvlink.h"

#include "io/temp.h"
#include "tool/process.h"
#include "tool/ptxas_message.h"

Str nvlink_assembly(Scope *scope, const Ptxas *ptxas, Link link, Assembly *assembly)
{
    Temp *object = temp_file(scope, ".cubin"), *linked = temp_file(scope, ".cubin");
    file_write(object->fd, assembly->cubin, object->path);
    Strings argv = {0};
    Strings start = STRINGS(path_beside(scope, ptxas->program, "nvlink"), "-arch", link.arch->name,
                            "--kernels-used", link.kernel, "-o", linked->path, object->path);
    EACH (const char *, word, start)
        PUSH(scope, argv) = *word;
    EACH (const char *, path, link.cubins)
        PUSH(scope, argv) = *path;
    Ending ending = process_run(scope, argv, (Strings){0}, CAPTURE_ALL,
                                "relocatable code needs the nvlink of the CUDA toolkit");
    if (ended_well(ending)) {
        assembly->cubin = file_read(scope, linked->path, SIZE_MAX);
        assembly->unlinked = false;
    }
    release(linked);
    release(object);
    return ended_well(ending) ? STR("") : ptxas_first_error(scope, ending.output);
}

Str nvlink_undefined(Str error)
{
    return str_starts(error, "Undefined reference") ? ptxas_next_quoted(&error) : STR("");
}

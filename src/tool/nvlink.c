#include "tool/nvlink.h"

#include "io/temp.h"
#include "tool/process.h"
#include "tool/ptxas_message.h"

static const char *refusal(Scope *scope, Str output)
{
    if (str_find(output, "Undefined reference"))
        return "it needs code from another module, so it cannot be measured alone";
    Str error = ptxas_first_error(scope, output);
    return format(scope, "nvlink: %.*s", STR_ARG(error));
}

const char *nvlink_alone(Scope *scope, const Ptxas *ptxas, const Target *arch, Assembly *assembly)
{
    Temp *object = temp_file(scope, ".cubin"), *linked = temp_file(scope, ".cubin");
    file_write(object->fd, assembly->cubin, object->path);
    const char *program = path_beside(scope, ptxas->program, "nvlink");
    Ending ending = process_run(
        scope, STRINGS(program, "-arch", arch->name, "-o", linked->path, object->path),
        (Strings){0}, CAPTURE_ALL, "relocatable code needs the nvlink of the CUDA toolkit");
    if (ended_well(ending)) {
        assembly->cubin = file_read(scope, linked->path, SIZE_MAX);
        assembly->unlinked = false;
    }
    release(linked);
    release(object);
    return ended_well(ending) ? NULL : refusal(scope, ending.output);
}

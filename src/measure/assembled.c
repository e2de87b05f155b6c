#include "measure/assembled.h"

#include "binary/artifact.h"

Assembled assembled_read(Scope *scope, const Assembly *assembly)
{
    Assembled assembled = {ptxas_log_parse(scope, assembly->output),
                           MAP(scope, const CubinKernel *), .unlinked = assembly->unlinked};
    if (!assembly->cubin.len)
        return assembled;
    const Artifact *written = artifact_memory(scope, "the output of ptxas", assembly->cubin);
    if (!written->images.len || written->images.at[0].kind != IMAGE_CUBIN)
        return assembled;
    Cubin cubin = cubin_read(scope, &written->images.at[0]);
    assembled.toolkit = cubin.toolkit;
    EACH (const CubinKernel, kernel, cubin.kernels)
        *(const CubinKernel **)map_add(&assembled.kernels, digest_of(str_of(kernel->symbol)),
                                       NULL) = kernel;
    return assembled;
}

bool assembled_has(const Assembled *assembled, const char *symbol)
{
    return ptxas_log_find(&assembled->log, symbol) != NULL;
}

static void fill_in(unsigned *figure, unsigned logged)
{
    if (*figure == UNKNOWN)
        *figure = logged;
}

CubinKernel assembled_kernel(const Assembled *assembled, const char *file, const char *symbol)
{
    const Resources *logged = ptxas_log_require(&assembled->log, file, symbol);
    const CubinKernel *const *built =
        (const CubinKernel **)map_find(&assembled->kernels, digest_of(str_of(symbol)));
    CubinKernel kernel = built ? **built : (CubinKernel){symbol, *logged, .register_cap = UNKNOWN};
    Resources *resources = &kernel.resources;
    fill_in(&resources->spill_stores, logged->spill_stores);
    fill_in(&resources->spill_loads, logged->spill_loads);
    if (!assembled->unlinked)
        fill_in(&resources->callee_spill_stores, logged->callee_spill_stores);
    if (assembled->unlinked && !built) {
        resources->callee_spill_stores = resources->total_stack = UNKNOWN;
        kernel.why_unknown = "it is not device-linked yet";
    }
    return kernel;
}

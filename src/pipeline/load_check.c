#include "pipeline/load_check.h"

/* The kernels of one file or archive member that a GPU cannot load. */
typedef struct {
    const Image *image; /* has the first of them */
    const char *symbol;
    size_t count;
} Missing;

static const char *container_archs(Scope *scope, const Image *image)
{
    const Artifact *artifact = image->artifact;
    size_t first = (size_t)(image - artifact->images.at);
    while (first > 0 && artifact->images.at[first - 1].container == image->container)
        first--;
    ArchImages archs = {0};
    for (size_t end = container_end(artifact, first); first < end; first++)
        if (image_is_readable(&artifact->images.at[first]))
            arch_images_add(scope, &archs, &artifact->images.at[first]);
    Buf text = {.scope = scope};
    arch_images_put(&text, archs);
    return buf_text(&text);
}

static void report_missing(Findings *findings, const Missing *missing, const Target *gpu)
{
    if (!missing->count)
        return;
    Scope *scope = findings->scope;
    Place place = {missing->image->file, .subject.kernel = missing->symbol};
    size_t more = missing->count - 1;
    const char *others = more ? format(scope, " and %zu more kernel%s", more, plural(more)) : "";
    Finding *finding = diagnose(findings, RULE_NO_IMAGE, place,
                                "sm_%u has no image to load for it%s", gpu->sm, others);
    if (finding)
        with_note(finding, "its fatbin has %s", container_archs(scope, missing->image));
    const char *number = gpu->name + strlen("sm_");
    with_help(finding,
              "add -gencode arch=compute_%s,code=sm_%s; in CMake, add %s to "
              "CMAKE_CUDA_ARCHITECTURES",
              number, number, number);
}

static void check_gpu(const LoadCheck *check, const Inventory *inventory, const Target *gpu,
                      Findings *findings)
{
    Matcher *matcher = matcher_new(findings->scope, check->policy, check->path, gpu);
    GpuSet bit = gpu_bit(gpu);
    Missing missing = {0};
    for (size_t i = 0; i < inventory->copies.len; i++) {
        const KernelCopy *copy = map_at(&inventory->copies, i);
        const InventoryKernel *kernel = map_at(&inventory->kernels, copy->kernel);
        if (copy_loading(inventory, copy, bit) != LOADS_NOTHING ||
            ruleset_has(matcher_run(matcher, kernel->symbol, &(Tuning){0})->allow, RULE_NO_IMAGE))
            continue;
        if (!missing.count || missing.image->file != copy->image->file) {
            report_missing(findings, &missing, gpu);
            missing = (Missing){copy->image, kernel->symbol};
        }
        missing.count++;
    }
    report_missing(findings, &missing, gpu);
}

static void advise(Finding *finding, const DriverNeed *need, Driver driver, const Target *gpu)
{
    const Release *release = driver_release(driver);
    if (!finding || !release)
        return;
    Scope *scope = finding->scope;
    if (need->cause == NEED_COMPRESSION)
        with_help(finding, "build with --compress-mode=speed or none, which older drivers read");
    else if (need->cause != NEED_PTX)
        with_help(finding, "build with CUDA %.*s.x or earlier; this driver came with %s",
                  (int)strcspn(release->cuda, "."), release->cuda, release->cuda);
    else
        with_help(
            finding,
            "%sbuild with CUDA %s or earlier, or lower the module to PTX %u.%u with "
            "\"max_version\": \"r%u\"",
            gpu ? format(scope, "add machine code for sm_%u that this driver loads, ", gpu->sm)
                : "",
            release->cuda, VERSION_ARG(release->ptx), driver.branch);
}

/* `gpu` is one on which the need arises, or NULL. */
static void check_driver(const LoadCheck *check, const DriverNeed *need, const char *file,
                         const Target *gpu, Findings *findings)
{
    if (!check->driver.branch || driver_meets(check->driver, need->driver))
        return;
    Scope *scope = findings->scope;
    Place place = {need->image ? need->image->name : file};
    Finding *finding =
        diagnose(findings, RULE_NEEDS_DRIVER, place, "%s%s needs driver %s, and --driver is %s",
                 gpu ? format(scope, "on sm_%u, ", gpu->sm) : "", driver_need_text(scope, need),
                 driver_text(scope, need->driver), driver_text(scope, check->driver));
    advise(finding, need, check->driver, gpu);
}

void load_check_binary(const LoadCheck *check, const Inventory *inventory, Findings *findings)
{
    const char *file = inventory->artifact->name;
    GpuSet seen = 0;
    EACH (const Target *, gpu, check->gpus) {
        if (seen & gpu_bit(*gpu))
            continue;
        seen |= gpu_bit(*gpu);
        check_gpu(check, inventory, *gpu, findings);
        DriverNeed need = inventory_driver_need(inventory, gpu_bit(*gpu));
        check_driver(check, &need, file, *gpu, findings);
    }
    if (!check->gpus.len) {
        DriverNeed need = inventory_driver_need(inventory, inventory_own_gpus(inventory));
        check_driver(check, &need, file, NULL, findings);
    }
}

void load_check_ptx(const LoadCheck *check, const Image *image, Version version, Findings *findings)
{
    DriverNeed need = image_driver_need(image, version);
    check_driver(check, &need, image->name, NULL, findings);
}

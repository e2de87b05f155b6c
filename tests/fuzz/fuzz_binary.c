/* The readers of ELF files, archives, fatbins and cubins. */
#include "fuzz/fuzz.h"

#include "binary/archive.h"
#include "binary/cubin.h"
#include "binary/inventory.h"

/* Larger images take the same path, and would only slow the fuzzer. */
enum { LOADED_MAX = 4 << 20 };

static ImageContents read_image(Scope *scope, const Image *image)
{
    ImageContents contents = {image};
    if (image->kind == IMAGE_PTX) {
        require(image_source(scope, image)->memory.len <= image->size, "PTX has its stated size");
        PUSH(scope, contents.symbols) = "k";
        return contents;
    }
    Cubin cubin = cubin_read(scope, image);
    contents.version = cubin.toolkit;
    EACH (const CubinKernel, kernel, cubin.kernels) {
        const Resources *resources = &kernel->resources;
        bool known = resources->registers != UNKNOWN && resources->stack != UNKNOWN &&
                     resources->total_stack != UNKNOWN;
        require(known || kernel->why_unknown, "what is unknown has a reason");
        PUSH(scope, contents.symbols) = kernel->symbol;
    }
    return contents;
}

static void read_all(Scope *scope, void *input)
{
    const Artifact *artifact = artifact_memory(scope, "input", *(const Str *)input);
    Inventory *inventory = inventory_new(scope, artifact);
    EACH (const Image, image, artifact->images)
        if (artifact->binary && image_is_readable(image) && image->size <= LOADED_MAX) {
            ImageContents contents = read_image(scope, image);
            inventory_add(inventory, &contents);
        }
    GpuSet own = inventory_own_gpus(inventory);
    require(driver_meets(inventory_driver_need(inventory, ~(GpuSet)0).driver,
                         inventory_driver_need(inventory, own).driver),
            "more GPUs never need an older driver");
}

void fuzz_one(Scope *scope, Str input)
{
    Failure failure;
    /* A thin archive would have the fuzzer open files of its own choosing. */
    if (!str_starts(input, THIN_ARCHIVE_MAGIC) && !scope_try(scope, read_all, &input, &failure))
        require(strstr(failure.message, "'input") != NULL, "a refusal names the file");
}

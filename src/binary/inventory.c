#include "binary/inventory.h"

/* Real binaries have a few dozen; the rest of a lying one's are not listed. */
enum { ARCHS_MAX = 256 };

Inventory *inventory_new(Scope *parent, const Artifact *artifact)
{
    Scope *scope = scope_child(parent);
    Inventory *inventory = alloc(scope, sizeof *inventory);
    inventory->scope = scope;
    inventory->artifact = artifact;
    inventory->kernels = MAP(scope, InventoryKernel);
    inventory->copies = MAP(scope, KernelCopy);
    return inventory;
}

static uint64_t arch_rank(const Image *image)
{
    return (uint64_t)(image->kind == IMAGE_PTX) << 40 | (uint64_t)image->arch.sm << 8 |
           (uint8_t)image->arch.suffix;
}

void arch_images_add(Scope *scope, ArchImages *images, const Image *image)
{
    size_t at = images->len;
    while (at > 0 && arch_rank(images->at[at - 1]) > arch_rank(image))
        at--;
    if (images->len == ARCHS_MAX || (at > 0 && arch_rank(images->at[at - 1]) == arch_rank(image)))
        return;
    PUSH(scope, *images) = image;
    memmove(images->at + at + 1, images->at + at, (images->len - 1 - at) * sizeof(Image *));
    images->at[at] = image;
}

static void add_kernel(Inventory *inventory, const Image *image, const char *symbol)
{
    bool added;
    Digest name = digest_of(str_of(symbol));
    InventoryKernel *kernel = map_add(&inventory->kernels, name, &added);
    if (added)
        kernel->symbol = copy_str(inventory->scope, str_of(symbol));
    arch_images_add(inventory->scope, &kernel->images, image);
    if (image->superseded) {
        kernel->relinked_on |= image->loaded_on;
        return;
    }
    KernelCopy *copy = map_add(&inventory->copies, digest_with(name, image->container), &added);
    if (added)
        *copy = (KernelCopy){map_number(&inventory->kernels, kernel), image};
    *(image->kind == IMAGE_CUBIN ? &copy->machine_on : &copy->jit_on) |= image->loaded_on;
    inventory->built_kernels += !kernel->built;
    kernel->built = true;
}

static void note_toolkit(Inventory *inventory, unsigned toolkit)
{
    if (toolkit && (!inventory->oldest_toolkit || toolkit < inventory->oldest_toolkit))
        inventory->oldest_toolkit = toolkit;
    inventory->newest_toolkit = version_max(inventory->newest_toolkit, toolkit);
}

/* An image without kernels, such as the stub that every link adds, stops no launch. */
void inventory_add(Inventory *inventory, const ImageContents *contents)
{
    const Image *image = contents->image;
    if (!contents->symbols.len)
        return;
    EACH (const char *, symbol, contents->symbols)
        add_kernel(inventory, image, *symbol);
    arch_images_add(inventory->scope, &inventory->images, image);
    if (image->kind == IMAGE_CUBIN)
        note_toolkit(inventory, contents->version);
    DriverNeed need = image_driver_need(image, contents->version);
    DriverNeed *needs = image->superseded ? inventory->relink_needs : inventory->needs;
    for (unsigned gpu = 0; gpu < GPUS_MAX; gpu++)
        if (image->loaded_on >> gpu & 1)
            needs[gpu] = driver_need_max(needs[gpu], need);
}

/* The GPUs for which the driver has to go back to the PTX of the objects that were linked. */
static GpuSet relinked_on(const Inventory *inventory, const KernelCopy *copy)
{
    const InventoryKernel *kernel = map_at(&inventory->kernels, copy->kernel);
    return kernel->relinked_on & ~(copy->machine_on | copy->jit_on);
}

Loading copy_loading(const Inventory *inventory, const KernelCopy *copy, GpuSet gpu)
{
    if (copy->machine_on & gpu)
        return LOADS_MACHINE_CODE;
    return (copy->jit_on | relinked_on(inventory, copy)) & gpu ? LOADS_JIT : LOADS_NOTHING;
}

Loading inventory_loading(const Inventory *inventory, GpuSet gpu)
{
    size_t counts[LOADING_COUNT] = {0};
    for (size_t i = 0; i < inventory->copies.len; i++)
        counts[copy_loading(inventory, map_at(&inventory->copies, i), gpu)]++;
    if (counts[LOADS_NOTHING] == inventory->copies.len)
        return LOADS_NOTHING;
    if (counts[LOADS_NOTHING])
        return LOADS_PARTLY;
    return counts[LOADS_JIT] ? LOADS_JIT : LOADS_MACHINE_CODE;
}

DriverNeed inventory_driver_need(const Inventory *inventory, GpuSet gpus)
{
    GpuSet relinked = 0;
    for (size_t i = 0; i < inventory->copies.len; i++)
        relinked |= relinked_on(inventory, map_at(&inventory->copies, i));
    DriverNeed need = {0};
    for (unsigned gpu = 0; gpu < GPUS_MAX; gpu++) {
        if (gpus >> gpu & 1)
            need = driver_need_max(need, inventory->needs[gpu]);
        if ((gpus & relinked) >> gpu & 1)
            need = driver_need_max(need, inventory->relink_needs[gpu]);
    }
    return driver_need_max(need, runtime_driver_need(inventory->artifact->runtime));
}

GpuSet inventory_own_gpus(const Inventory *inventory)
{
    GpuSet gpus = 0;
    EACH (const Image *, image, inventory->images)
        if ((*image)->target)
            gpus |= gpu_bit((*image)->target);
    return gpus;
}

void arch_images_put(Buf *out, ArchImages images)
{
    EACH (const Image *, image, images)
        buf_printf(out, "%s%s%s", image == images.at ? "" : " ",
                   (*image)->kind == IMAGE_PTX ? "compute_" : "sm_",
                   (*image)->arch.text + strlen("sm_"));
}

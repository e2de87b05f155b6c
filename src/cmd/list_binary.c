#include "cmd/list_binary.h"

#include "base/demangle.h"
#include "base/escape.h"
#include "measure/variety.h"

enum { LABEL_WIDTH = 24, OLDEST_LISTED = 50 };

static const struct {
    const char *json, *label;
} loadings[LOADING_COUNT] = {
    [LOADS_MACHINE_CODE] = {"machine", "runs machine code on"},
    [LOADS_JIT] = {"jit", "compiles at load time on"},
    [LOADS_PARTLY] = {"partial", "lacks some kernels on"},
    [LOADS_NOTHING] = {"no", "has no kernel image for"},
};

static bool is_listed(const Inventory *inventory, const Target *gpu)
{
    if (gpu->suffix)
        return false;
    bool current =
        gpu->sm >= OLDEST_LISTED && target_is_documented(gpu) && target_current_sm(gpu) == gpu->sm;
    return current || (inventory_own_gpus(inventory) & gpu_bit(gpu));
}

/* Sorts the listed GPUs by what they do. */
static void sort_gpus(const Inventory *inventory, GpuSet by_loading[LOADING_COUNT])
{
    for (const Target *gpu = targets; gpu < targets + target_count; gpu++)
        if (inventory->copies.len && is_listed(inventory, gpu))
            by_loading[inventory_loading(inventory, gpu_bit(gpu))] |= gpu_bit(gpu);
}

static void put_count(Buf *out, const char *lead, size_t count, const char *noun)
{
    if (count)
        buf_printf(out, "%s%zu %s%s", lead, count, noun, plural(count));
}

static bool awaits_link(const Artifact *artifact)
{
    EACH (const Image, image, artifact->images)
        if (image->relocatable && !image->superseded && image->beside_cubin)
            return true;
    return false;
}

static void put_title(Buf *out, const Inventory *inventory)
{
    const Artifact *artifact = inventory->artifact;
    escape_terminal(out, str_of(artifact->name));
    buf_printf(out, ": found %zu kernel%s", inventory->built_kernels,
               plural(inventory->built_kernels));
    put_count(out, ", ", count_images(artifact, IMAGE_CUBIN), "cubin");
    put_count(out, ", ", count_images(artifact, IMAGE_PTX), "PTX module");
    put_count(out, ", ", count_images(artifact, IMAGE_IR), "LTO IR module");
    put_count(out, ", ", count_images(artifact, IMAGE_UNKNOWN), "unknown image");
    buf_puts(out, awaits_link(artifact) ? "; not device-linked\n" : "\n");
}

static void put_label(Buf *out, const char *label)
{
    buf_printf(out, "  %-*s ", LABEL_WIDTH, label);
}

static void put_toolkits(Buf *out, const Inventory *inventory)
{
    if (!inventory->newest_toolkit)
        return;
    put_label(out, "built by");
    buf_printf(out, " CUDA %u.%u", VERSION_ARG(inventory->oldest_toolkit));
    if (inventory->newest_toolkit != inventory->oldest_toolkit)
        buf_printf(out, " to %u.%u", VERSION_ARG(inventory->newest_toolkit));
    buf_char(out, '\n');
}

/* Other GPUs than its own may have to compile PTX that is too new for the first driver. */
static void put_drivers(Buf *out, const Inventory *inventory)
{
    Scope *scope = out->scope;
    DriverNeed own = inventory_driver_need(inventory, inventory_own_gpus(inventory));
    DriverNeed any = inventory_driver_need(inventory, ~(GpuSet)0);
    if (!own.driver.branch)
        return;
    put_label(out, "needs driver");
    buf_printf(out, " %s, for %s", driver_text(scope, own.driver), driver_need_text(scope, &own));
    if (!driver_meets(own.driver, any.driver))
        buf_printf(out, "; %s where it compiles %s", driver_text(scope, any.driver),
                   driver_need_text(scope, &any));
    buf_char(out, '\n');
}

static void put_gpus(Buf *out, const Inventory *inventory)
{
    GpuSet gpus[LOADING_COUNT] = {0};
    sort_gpus(inventory, gpus);
    for (size_t loading = 0; loading < LOADING_COUNT; loading++) {
        if (!gpus[loading])
            continue;
        put_label(out, loadings[loading].label);
        for (const Target *gpu = targets; gpu < targets + target_count; gpu++)
            if (!gpu->suffix && (gpus[loading] & gpu_bit(gpu)))
                buf_printf(out, " %s", gpu->name);
        buf_char(out, '\n');
    }
}

/* The readable name of each built kernel, with its parameters where it has overloads. */
static const char **name_kernels(Scope *scope, const Inventory *inventory)
{
    const char **names = alloc(scope, inventory->kernels.len * sizeof *names);
    Map namesakes = MAP(scope, Variety);
    Buf name = {.scope = scope};
    for (size_t i = 0; i < inventory->kernels.len; i++) {
        const InventoryKernel *kernel = map_at(&inventory->kernels, i);
        if (!kernel->built)
            continue;
        name.len = 0;
        readable_name(&name, kernel->symbol);
        names[i] = copy_str(scope, buf_str(&name));
        variety_add(&namesakes, digest_of(buf_str(&name)), i);
    }
    for (size_t i = 0; i < inventory->kernels.len; i++) {
        const InventoryKernel *kernel = map_at(&inventory->kernels, i);
        if (kernel->built && varies(&namesakes, digest_of(str_of(names[i]))))
            names[i] = full_name(scope, kernel->symbol);
    }
    return names;
}

/* Names can be very long, so the architectures come first, once for a run of kernels. */
static void put_kernels(Buf *out, const Inventory *inventory, const Map *matched,
                        const Policy *policy)
{
    Scope *scope = scope_child(out->scope);
    const char **names = name_kernels(scope, inventory);
    Buf archs = {.scope = scope}, heading = archs;
    for (size_t i = 0; i < inventory->kernels.len; i++) {
        const InventoryKernel *kernel = map_at(&inventory->kernels, i);
        if (!kernel->built)
            continue;
        archs.len = 0;
        arch_images_put(&archs, kernel->images);
        if (!str_equal(buf_str(&archs), buf_str(&heading)))
            buf_printf(out, "  kernels for %s\n", buf_text(&archs));
        heading.len = 0;
        buf_add(&heading, buf_str(&archs));
        buf_puts(out, "    ");
        escape_terminal(out, str_of(names[i]));
        const Numbers *numbers = map_find(matched, map_key(&inventory->kernels, i));
        for (size_t k = 0; numbers && k < numbers->len; k++)
            buf_printf(out, "%s%s", k ? ", " : "  <- ", policy->rules.at[numbers->at[k]].label);
        buf_char(out, '\n');
    }
    release(scope);
}

void list_binary_text(Buf *out, const Inventory *inventory, const Map *matched,
                      const Policy *policy)
{
    put_title(out, inventory);
    put_toolkits(out, inventory);
    put_drivers(out, inventory);
    put_gpus(out, inventory);
    put_kernels(out, inventory, matched, policy);
}

void list_binary_json(JsonWriter *json, const Inventory *inventory)
{
    Driver driver = inventory_driver_need(inventory, inventory_own_gpus(inventory)).driver;
    json_object(json, NULL);
    json_string(json, "file", inventory->artifact->name);
    json_string(json, "needs_driver", driver.branch ? driver_text(inventory->scope, driver) : NULL);
    json_object(json, "runs_on");
    for (const Target *gpu = targets; gpu < targets + target_count; gpu++)
        if (inventory->copies.len && is_listed(inventory, gpu))
            json_string(json, gpu->name, loadings[inventory_loading(inventory, gpu_bit(gpu))].json);
    json_end_object(json);
    json_end_object(json);
}

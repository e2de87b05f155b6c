/* The rules are those of NVIDIA's programming guide, under "Binary Compatibility" and after it. */
#include "binary/loading.h"

/* The first driver that reads a fatbin compressed with zstd. */
static const Driver zstd_driver = {550, 54};

unsigned gpu_number(const Target *target)
{
    unsigned number = 0;
    for (const Target *earlier = targets; earlier->sm < target->sm; earlier++)
        number += !earlier->suffix;
    return number;
}

/* Machine code passes neither between these nor between them and other GPUs. */
static bool is_tegra(unsigned sm)
{
    return sm == 32 || sm == 53 || sm == 62 || sm == 72 || sm == 87 || sm == 101 || sm == 110;
}

static bool cubin_runs_on(const ArchName *arch, const Target *gpu)
{
    if (arch->suffix == 'a' || is_tegra(arch->sm) || is_tegra(gpu->sm))
        return arch->sm == gpu->sm;
    return arch->sm / 10 == gpu->sm / 10 && arch->sm <= gpu->sm;
}

const Target *ptx_compiled_as(const Image *image, const Target *gpu)
{
    bool specific = image->arch.suffix == 'a';
    return target_find(str_of(arch_name(gpu->sm, specific ? 'a' : '\0').text));
}

static bool ptx_runs_on(const Image *image, const Target *gpu)
{
    if (!image->arch.suffix)
        return image->arch.sm && image->arch.sm <= gpu->sm;
    const Target *arch = ptx_compiled_as(image, gpu);
    return image->target && arch && target_runs_on(image->target, arch);
}

static bool runs_on(const Image *image, const Target *gpu)
{
    if (image->kind == IMAGE_CUBIN)
        return !image->superseded && cubin_runs_on(&image->arch, gpu);
    return image->kind == IMAGE_PTX && ptx_runs_on(image, gpu);
}

/* Machine code before PTX, then the newest architecture, then the most specific. */
static bool is_preferred(const Image *image, const Image *other)
{
    if (image->kind != other->kind)
        return image->kind == IMAGE_CUBIN;
    if (image->arch.sm != other->arch.sm)
        return image->arch.sm > other->arch.sm;
    return other->arch.suffix != 'a' && image->arch.suffix;
}

void pick_images(Image *images, size_t count)
{
    GpuSet bit = 1;
    for (const Target *gpu = targets; gpu < targets + target_count; gpu++) {
        if (gpu->suffix)
            continue;
        Image *best = NULL;
        for (Image *image = images; image < images + count; image++)
            if ((!best || is_preferred(image, best)) && runs_on(image, gpu))
                best = image;
        if (best)
            best->loaded_on |= bit;
        bit <<= 1;
    }
}

DriverNeed image_driver_need(const Image *image, unsigned version)
{
    DriverNeed need = {.version = version, .image = image};
    need.cause = image->kind == IMAGE_PTX ? NEED_PTX : NEED_MACHINE_CODE;
    if (version && image->kind == IMAGE_PTX)
        need.driver = driver_for_ptx(version);
    else if (version)
        need.driver = driver_for_machine_code(VERSION_ARG(version));
    if (image->compression != COMPRESSION_ZSTD)
        return need;
    return driver_need_max(need, (DriverNeed){zstd_driver, NEED_COMPRESSION, .image = image});
}

DriverNeed runtime_driver_need(unsigned major)
{
    return (DriverNeed){major ? driver_for_machine_code(major, 0) : (Driver){0}, NEED_RUNTIME,
                        major};
}

DriverNeed driver_need_max(DriverNeed a, DriverNeed b)
{
    bool newer = b.driver.branch > a.driver.branch ||
                 (b.driver.branch == a.driver.branch && b.driver.update > a.driver.update);
    return newer ? b : a;
}

const char *driver_need_text(Scope *scope, const DriverNeed *need)
{
    switch (need->cause) {
    case NEED_PTX:
        return format(scope, "PTX %u.%u", VERSION_ARG(need->version));
    case NEED_MACHINE_CODE:
        return format(scope, "machine code from CUDA %u.%u", VERSION_ARG(need->version));
    case NEED_COMPRESSION:
        return "a fatbin compressed with zstd";
    default:
        return format(scope, "libcudart.so.%u", need->version);
    }
}

/* Which image of a fatbin a GPU loads, and the driver that this takes. */
#ifndef BINARY_LOADING_H
#define BINARY_LOADING_H

#include "binary/image.h"
#include "isa/driver.h"

/* A GPU is a target without a suffix. They are numbered in the order of the table. */
enum { GPUS_MAX = 64 };

/* Any suffix of `target` is ignored. */
unsigned gpu_number(const Target *target);

static inline GpuSet gpu_bit(const Target *target)
{
    return (GpuSet)1 << gpu_number(target);
}

/* Whether it is the image of its container that the driver picks for `gpu`. */
static inline bool image_loaded_on(const Image *image, const Target *gpu)
{
    return (image->loaded_on & gpu_bit(gpu)) != 0;
}

/* The -arch with which the driver compiles this PTX for `gpu`; NULL if there is none such. */
const Target *ptx_compiled_as(const Image *image, const Target *gpu);
/* Sets `loaded_on` for the images of one container. */
void pick_images(Image *images, size_t count);

typedef enum { NEED_PTX, NEED_MACHINE_CODE, NEED_COMPRESSION, NEED_RUNTIME } NeedCause;

typedef struct {
    Driver driver;
    NeedCause cause;
    unsigned version;   /* of the PTX, of the toolkit, or libcudart's major */
    const Image *image; /* NULL for libcudart */
} DriverNeed;

/* `version` is the module's for PTX, and the toolkit's for a cubin; 0 if that is not known. */
DriverNeed image_driver_need(const Image *image, unsigned version);
/* For a libcudart of version `major`, or none for 0. */
DriverNeed runtime_driver_need(unsigned major);
/* The one with the newer driver; `a` if they are equal. */
DriverNeed driver_need_max(DriverNeed a, DriverNeed b);
/* "PTX 9.0", "machine code from CUDA 13.0". */
const char *driver_need_text(Scope *scope, const DriverNeed *need);

#endif

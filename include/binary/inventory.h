/* The kernels of one binary, gathered image by image, and how each GPU would load them. */
#ifndef BINARY_INVENTORY_H
#define BINARY_INVENTORY_H

#include "base/map.h"
#include "binary/artifact.h"
#include "binary/loading.h"

/* One image of each kind and architecture: the cubins and then the PTX, oldest first. */
typedef VEC(const Image *) ArchImages;

void arch_images_add(Scope *scope, ArchImages *images, const Image *image);
/* Appends "sm_80 sm_86 compute_86", as nvcc's -code spells them. */
void arch_images_put(Buf *out, ArchImages images);

typedef struct {
    const char *symbol;
    ArchImages images;
    bool built;         /* false if it is only in -rdc PTX, and the device link dropped it */
    GpuSet relinked_on; /* where the driver can compile and link it from -rdc PTX */
} InventoryKernel;

/* A kernel in one container. Each must load, since the host code of each source calls its own. */
typedef struct {
    size_t kernel;      /* its number in the inventory */
    const Image *image; /* the first that has it */
    GpuSet machine_on, jit_on;
} KernelCopy;

typedef struct {
    Scope *scope;
    const Artifact *artifact;
    Map kernels, copies; /* of InventoryKernel and KernelCopy, in order of appearance */
    size_t built_kernels;
    ArchImages images;                       /* of those that have kernels */
    unsigned oldest_toolkit, newest_toolkit; /* 0 if no cubin says */
    DriverNeed needs[GPUS_MAX], relink_needs[GPUS_MAX];
} Inventory;

/* What reading an image gave. */
typedef struct {
    const Image *image;
    unsigned version; /* the module's for PTX, and the toolkit's for a cubin */
    Strings symbols;  /* of its kernels */
} ImageContents;

/* It has a scope of its own, which may be released. */
Inventory *inventory_new(Scope *parent, const Artifact *artifact);
void inventory_add(Inventory *inventory, const ImageContents *contents);

typedef enum { LOADS_MACHINE_CODE, LOADS_JIT, LOADS_PARTLY, LOADS_NOTHING, LOADING_COUNT } Loading;

/* Never LOADS_PARTLY. */
Loading copy_loading(const Inventory *inventory, const KernelCopy *copy, GpuSet gpu);
/* LOADS_JIT if all kernels load, and any has to be compiled. */
Loading inventory_loading(const Inventory *inventory, GpuSet gpu);
/* What it takes to load the kernels that these GPUs can load. */
DriverNeed inventory_driver_need(const Inventory *inventory, GpuSet gpus);
/* The GPUs that its images were built for. */
GpuSet inventory_own_gpus(const Inventory *inventory);

#endif

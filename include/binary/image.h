/* One PTX module or cubin, with where it came from. A PTX file is the simplest case. */
#ifndef BINARY_IMAGE_H
#define BINARY_IMAGE_H

#include "binary/compression.h"
#include "io/source.h"
#include "isa/target.h"

typedef enum { IMAGE_PTX, IMAGE_CUBIN, IMAGE_IR, IMAGE_UNKNOWN } ImageKind;

/* "sm_100f". It need not be in the table of targets. */
typedef struct {
    unsigned sm;
    char suffix; /* as in a Target */
    char text[16];
} ArchName;

ArchName arch_name(unsigned sm, char suffix);
/* Reads "sm_90a". Anything else gives "sm_0". */
ArchName arch_name_of(Str text);

/* A bit for each GPU, by its gpu_number. */
typedef uint64_t GpuSet;

/* It does not change once its artifact is open, so any thread may load it. */
typedef struct Image {
    const struct Artifact *artifact;
    ImageKind kind;
    const char *name;   /* the place: "libx.a(k.o)[2 sm_86]"; of a PTX file or a cubin, its name */
    const char *file;   /* the same without the brackets */
    const char *member; /* of an archive, or NULL */
    size_t number;      /* from 1, in its file or member; 0 for a PTX file */

    /* The rest is not set for a PTX file. */
    ArchName arch;
    const Target *target; /* NULL if `arch` is not in the table */
    size_t container;     /* its fatbin's number; the driver loads one image of each */
    bool relocatable;     /* built with -rdc, so that it is input to a device link */
    bool superseded;      /* that link is done; its PTX is kept for GPUs that the result lacks */
    GpuSet loaded_on;     /* the GPUs for which the driver picks it from its container */
    bool beside_cubin;    /* its container has machine code, for whichever architecture */

    const char *path; /* the file that `stored` lies in; NULL if `stored` can be read as it is */
    Extent stored;
    Compression compression;
    uint64_t size; /* once decompressed */
} Image;

/* Whether the commands look at it. */
static inline bool image_is_readable(const Image *image)
{
    return image->kind == IMAGE_PTX || (image->kind == IMAGE_CUBIN && !image->superseded);
}

/* Its bytes, decompressed onto `scope` if need be. Not for a PTX file. */
Extent image_load(Scope *scope, const Image *image);
/* The text of a PTX image. source_close gives its memory back. A pipe can be read only once. */
Source *image_source(Scope *scope, const Image *image);

#endif

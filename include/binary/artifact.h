/* An input as a list of images: PTX text, a cubin, a fatbin, a host ELF file or an archive. */
#ifndef BINARY_ARTIFACT_H
#define BINARY_ARTIFACT_H

#include "binary/image.h"

typedef struct Artifact {
    const char *path;   /* "-" for standard input */
    const char *name;   /* as shown to the user */
    bool binary;        /* if not, it has one image, which is taken for PTX */
    VEC(Image) images;  /* those of one container are neighbours; none if it has no device code */
    unsigned runtime;   /* the major version of the libcudart that it links with, or 0 */
    const char *opaque; /* a file or member whose host code is LTO IR, which hides any images */
    Source *pipe;       /* PTX whose first bytes have been read already, or NULL */
} Artifact;

/*
 * Reads only headers, and keeps no file open. `name` may be NULL. Fails on a damaged binary; a file
 * that cannot be opened counts as PTX, and fails when its image is read.
 */
Artifact *artifact_open(Scope *scope, const char *path, const char *name);
/* The same for bytes in memory, which must outlast it. */
Artifact *artifact_memory(Scope *scope, const char *name, Str content);
/* Superseded cubins and IR are not counted. */
size_t count_images(const Artifact *artifact, ImageKind kind);
/* The index of the first image after `first` that is in another container, or their number. */
size_t container_end(const Artifact *artifact, size_t first);
/* Whether the file is a binary that holds at least one image. Never fails. */
bool has_device_code(Scope *scope, const char *path);

#endif

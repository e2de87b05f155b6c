/* What wraps device images for a host file: NVIDIA's fatbins and LLVM's offload binaries. */
#ifndef BINARY_CONTAINER_H
#define BINARY_CONTAINER_H

#include "binary/image.h"

#define FATBIN_MAGIC "\x50\xed\x55\xba"
#define OFFLOAD_MAGIC "\x10\xff\x10\xad"
#define BITCODE_MAGIC "BC\xc0\xde"

/* Gets each image with its kind, architecture and storage set. */
typedef struct {
    void (*add)(void *context, const Image *image, bool begins_container);
    void *context;
} ImageSink;

/* Each reads a run of containers, with any zeros between them. */
void fatbins_read(Extent section, ImageSink sink);
void offload_binaries_read(Extent section, ImageSink sink);

#endif

/* The two ways in which a fatbin compresses its images. */
#ifndef BINARY_COMPRESSION_H
#define BINARY_COMPRESSION_H

#include "binary/extent.h"

typedef enum { COMPRESSION_NONE, COMPRESSION_LZ4, COMPRESSION_ZSTD } Compression;

/* Fails unless `packed` gives exactly `size` bytes. `compression` is not NONE. */
Str decompress(Scope *scope, Compression compression, Extent packed, uint64_t size);

#endif

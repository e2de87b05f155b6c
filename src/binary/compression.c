#include "binary/compression.h"

#include <lz4.h>
#include <zstd.h>

static bool decode(Compression compression, Str packed, char *into, size_t size)
{
    if (compression == COMPRESSION_ZSTD)
        return ZSTD_decompress(into, size, packed.ptr, packed.len) == size;
    return LZ4_decompress_safe(packed.ptr, into, (int)packed.len, (int)size) == (int)size;
}

Str decompress(Scope *scope, Compression compression, Extent packed, uint64_t size)
{
    char *bytes = image_buffer(scope, packed.name, size);
    Scope *reading = scope_child(scope);
    if (!decode(compression, extent_bytes(reading, packed), bytes, (size_t)size))
        damaged(packed.name, "its %s data does not give the %llu bytes that its header states",
                compression == COMPRESSION_ZSTD ? "zstd" : "LZ4", (unsigned long long)size);
    release(reading);
    return (Str){bytes, (size_t)size};
}

#include "binary/extent.h"

#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

void damaged(const char *name, const char *format, ...)
{
    char detail[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    fail("'%s' is damaged: %s", name, detail);
}

Extent extent_open(Scope *scope, const char *path, const char *name)
{
    int *fd = file_descriptor(scope);
    /* A thin archive may name a FIFO, on which open would wait. */
    *fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    if (*fd < 0 || fstat(*fd, &status) != 0)
        fail_errno("read", name);
    if (!S_ISREG(status.st_mode))
        fail("cannot read '%s': it is not a regular file", name);
    return (Extent){.name = name, .fd = *fd, .size = (uint64_t)status.st_size};
}

Extent extent_memory(const char *name, Str bytes)
{
    return (Extent){
        .name = name, .memory = bytes.ptr ? bytes.ptr : "", .fd = -1, .size = bytes.len};
}

Extent extent_part(Extent whole, uint64_t offset, uint64_t size, const char *what)
{
    if (offset > whole.size || size > whole.size - offset)
        damaged(whole.name, "%s is cut short", what);
    whole.offset += offset;
    whole.size = size;
    return whole;
}

static void read_all(Extent extent, char *into)
{
    for (size_t done = 0; done < extent.size;) {
        ssize_t got =
            pread(extent.fd, into + done, extent.size - done, (off_t)(extent.offset + done));
        if (got < 0 && errno != EINTR)
            fail_errno("read", extent.name);
        if (got == 0)
            fail("'%s' changed while it was being read", extent.name);
        done += got > 0 ? (size_t)got : 0;
    }
}

void extent_copy(Extent whole, uint64_t offset, void *into, size_t size, const char *what)
{
    Extent part = extent_part(whole, offset, size, what);
    if (part.memory)
        memcpy(into, part.memory + part.offset, size);
    else
        read_all(part, into);
}

char *image_buffer(Scope *scope, const char *name, uint64_t size)
{
    if (size > IMAGE_MAX)
        fail("'%s' is too large: a part of it would take %llu MiB of memory, and the limit is %d",
             name, (unsigned long long)(size >> 20), IMAGE_MAX_MIB);
    return resize(scope, NULL, (size_t)size);
}

Str extent_bytes(Scope *scope, Extent extent)
{
    if (extent.memory)
        return (Str){extent.memory + extent.offset, (size_t)extent.size};
    char *bytes = image_buffer(scope, extent.name, extent.size);
    read_all(extent, bytes);
    return (Str){bytes, (size_t)extent.size};
}

Str extent_start(Extent extent, char *into, size_t size)
{
    size = extent.size < size ? (size_t)extent.size : size;
    extent_copy(extent, 0, into, size, "its start");
    return (Str){into, size};
}

Extent extent_skip_zeros(Extent extent)
{
    char block[4096];
    for (size_t size = 64; extent.size; size = sizeof block) {
        Str start = extent_start(extent, block, size);
        size_t zeros = 0;
        while (zeros < start.len && !start.ptr[zeros])
            zeros++;
        extent = extent_after(extent, zeros, "its padding");
        if (zeros < start.len)
            break;
    }
    return extent;
}

/*
 * A run of bytes in a file or in memory. Every offset and size that a binary states is checked
 * here, so the readers above need no bounds checks of their own.
 */
#ifndef BINARY_EXTENT_H
#define BINARY_EXTENT_H

#include "base/scope.h"

/* The most that one image, or one table of a binary, may take in memory. */
enum { IMAGE_MAX_MIB = 512, IMAGE_MAX = IMAGE_MAX_MIB << 20 };

typedef struct {
    const char *name;   /* for messages */
    const char *memory; /* NULL if the bytes are in the file `fd` */
    int fd;
    uint64_t offset, size;
} Extent;

/* All of a regular file, which stays open until `scope` ends. */
Extent extent_open(Scope *scope, const char *path, const char *name);
Extent extent_memory(const char *name, Str bytes);
/* Fails if the part does not lie inside; `what` names it for the message, as "a section". */
Extent extent_part(Extent whole, uint64_t offset, uint64_t size, const char *what);
/* Copies a part, which is checked in the same way. */
void extent_copy(Extent whole, uint64_t offset, void *into, size_t size, const char *what);
/* Its bytes: in place if it is in memory, and otherwise read onto `scope`. */
Str extent_bytes(Scope *scope, Extent extent);
/* Copies its first `size` bytes, or all of it if it is shorter. */
Str extent_start(Extent extent, char *into, size_t size);
/* What is left of it from its first byte that is not zero. */
Extent extent_skip_zeros(Extent extent);
/* Memory, not zeroed, of a size that the binary `name` states. Fails above IMAGE_MAX. */
char *image_buffer(Scope *scope, const char *name, uint64_t size);
/* Fails with "'NAME' is damaged: " and the rest. */
noreturn void damaged(const char *name, const char *format, ...) PRINTF(2, 3);

static inline Extent extent_after(Extent whole, uint64_t offset, const char *what)
{
    return extent_part(whole, offset, whole.size - offset, what);
}

/* Little-endian numbers, at any alignment. */
static inline uint16_t le16(const char *at)
{
    return (uint16_t)((uint8_t)at[0] | (uint8_t)at[1] << 8);
}

static inline uint32_t le32(const char *at)
{
    return le16(at) | (uint32_t)le16(at + 2) << 16;
}

static inline uint64_t le64(const char *at)
{
    return le32(at) | (uint64_t)le32(at + 4) << 32;
}

#endif

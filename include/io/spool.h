/* Bytes kept for later: in memory while they are few, then in an unlinked temporary file. */
#ifndef IO_SPOOL_H
#define IO_SPOOL_H

#include "base/buf.h"
#include "io/temp.h"

/* Start from SPOOL(). */
typedef struct {
    Buf tail;         /* the bytes after those in the file; callers may append to it directly */
    Temp *file;       /* NULL until the tail first grows large */
    uint64_t spilled; /* bytes in the file */
} Spool;

#define SPOOL(owner) ((Spool){.tail.scope = (owner)})

void spool_write(Spool *spool, Str bytes);
Writer spool_writer(Spool *spool);
/* Call after appending to the tail. */
void spool_settle(Spool *spool);
/* Reads up to `size` bytes; fewer does not mean that there are no more. */
size_t spool_read(const Spool *spool, uint64_t offset, char *into, size_t size);
void spool_copy(const Spool *spool, Writer to);
void spool_clear(Spool *spool);

static inline uint64_t spool_size(const Spool *spool)
{
    return spool->spilled + spool->tail.len;
}

#endif

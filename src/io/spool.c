#include "io/spool.h"

#include <errno.h>
#include <unistd.h>

enum { MEMORY_MAX = 256 << 10 };

static void spill(Spool *spool, Str bytes)
{
    Scope *scope = spool->tail.scope;
    if (!spool->file) {
        spool->file = temp_file(scope, ".spool");
        unlink(spool->file->path);
        temp_commit(spool->file);
    }
    file_write(spool->file->fd, bytes, spool->file->path);
    spool->spilled += bytes.len;
}

void spool_settle(Spool *spool)
{
    if (spool->tail.len > (spool->file ? MEMORY_MAX / 8 : MEMORY_MAX)) {
        spill(spool, buf_str(&spool->tail));
        spool->tail.len = 0;
    }
}

void spool_write(Spool *spool, Str bytes)
{
    if (spool->file && spool->tail.len == 0 && bytes.len > MEMORY_MAX / 8) {
        spill(spool, bytes);
    } else {
        buf_add(&spool->tail, bytes);
        spool_settle(spool);
    }
}

static void write_to_spool(void *spool, Str bytes)
{
    spool_write(spool, bytes);
}

Writer spool_writer(Spool *spool)
{
    return (Writer){write_to_spool, spool};
}

size_t spool_read(const Spool *spool, uint64_t offset, char *into, size_t size)
{
    if (offset >= spool->spilled) {
        Str part =
            str_first(str_after(buf_str(&spool->tail), (size_t)(offset - spool->spilled)), size);
        memcpy(into, part.ptr, part.len);
        return part.len;
    }
    ssize_t got;
    do
        got = pread(spool->file->fd, into, size, (off_t)offset);
    while (got < 0 && errno == EINTR);
    if (got <= 0)
        fail_errno("read", spool->file->path);
    return (size_t)got;
}

/* Apart, so that a short text does not pay for the stack that this takes. */
__attribute__((noinline)) static void copy_spilled(const Spool *spool, Writer to)
{
    char block[64 << 10];
    for (uint64_t offset = 0; offset < spool->spilled;) {
        size_t got = spool_read(spool, offset, block, sizeof block);
        to.write(to.context, (Str){block, got});
        offset += got;
    }
}

void spool_copy(const Spool *spool, Writer to)
{
    if (spool->spilled)
        copy_spilled(spool, to);
    to.write(to.context, buf_str(&spool->tail));
}

void spool_clear(Spool *spool)
{
    release(spool->file);
    spool->file = NULL;
    spool->spilled = spool->tail.len = 0;
}

#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static void write_to_buf(void *buf, Str bytes)
{
    buf_add(buf, bytes);
}

Writer buf_writer(Buf *buf)
{
    return (Writer){write_to_buf, buf};
}

static void write_to_stream(void *stream, Str bytes)
{
    fwrite(bytes.ptr, 1, bytes.len, stream);
}

Writer stream_writer(FILE *stream)
{
    return (Writer){write_to_stream, stream};
}

static void close_descriptor(void *fd)
{
    if (*(int *)fd >= 0)
        close(*(int *)fd);
}

int *file_descriptor(Scope *scope)
{
    int *fd = alloc_resource(scope, sizeof *fd, close_descriptor);
    *fd = -1;
    return fd;
}

void widen_pipe(int fd)
{
#ifdef F_SETPIPE_SZ
    fcntl(fd, F_SETPIPE_SZ, 1 << 20);
#endif
    (void)fd;
}

bool write_all(int fd, Str bytes)
{
    while (bytes.len) {
        ssize_t written = write(fd, bytes.ptr, bytes.len);
        if (written >= 0)
            bytes = str_after(bytes, (size_t)written);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

void file_write(int fd, Str bytes, const char *name)
{
    if (!write_all(fd, bytes))
        fail_errno("write", name);
}

Str file_read(Scope *scope, const char *path, size_t limit)
{
    enum { ROOM_MIN = 1 << 10 };
    int *fd = file_descriptor(scope);
    *fd = open(path, O_RDONLY | O_CLOEXEC);
    if (*fd < 0)
        fail_errno("read", path);
    Buf text = {.scope = scope};
    for (ssize_t got = 1; got;) {
        char *room = buf_reserve(&text, ROOM_MIN);
        got = read(*fd, room, text.cap - text.len - 1);
        if (got < 0 && errno != EINTR)
            fail_errno("read", path);
        text.len += got > 0 ? (size_t)got : 0;
        if (text.len > limit)
            fail("'%s' is larger than the limit of %zu MiB", path, limit >> 20);
    }
    release(fd);
    return (Str){buf_text(&text), text.len};
}

Str path_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    return (Str){path, slash ? (size_t)(slash + 1 - path) : 0};
}

Str path_name(const char *path)
{
    return str_after(str_of(path), path_folder(path).len);
}

char *path_beside(Scope *scope, const char *base, const char *path)
{
    Str folder = path[0] == '/' ? STR("") : path_folder(base);
    return format(scope, "%.*s%s", STR_ARG(folder), path);
}

const char *path_resolve(Scope *scope, const char *path)
{
    char resolved[PATH_MAX];
    if (!realpath(path, resolved))
        fail_errno("find", path);
    return copy_str(scope, str_of(resolved));
}

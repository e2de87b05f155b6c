#include "io/output.h"

#include "io/async_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_SIZE = 64 << 10, LINKS_MAX = 40, SIGNAL_WAIT_MS = 200 };

struct Output {
    Scope *scope;
    Scope own; /* for the buffer and `async`, which go when the output does */
    const char *name;
    const char *path; /* of the file to replace; NULL for a stream */
    Temp *temp;       /* its replacement, made at the first flush */
    int fd;
    off_t origin; /* where a stream that can be truncated began; otherwise -1 */
    bool appends; /* then others may be writing too, and it is truncated only as a last resort */
    bool unfinished_stream;
    bool large; /* a whole block has been written */
    Undo undo;
    Porter *porter;     /* may be NULL */
    AsyncWriter *async; /* if set, the buffer is the porter's except after async_drain */
    char *buffer;
    size_t used;
};

/* The first line end closes whatever line was cut short. */
static void spoil(const Output *output, int fd)
{
    static const char line[] = "\n#error ptxpost failed, so this module is incomplete\n";
    /* On a full disk there is no room for the line, but an empty module is rejected too. */
    bool spoilt = write(fd, line, sizeof line - 1) == sizeof line - 1 ||
                  (output->origin >= 0 && ftruncate(fd, output->origin) == 0);
    (void)spoilt; /* if not, the exit status is all that is left */
}

/* The other threads are still running, so what they write from here on is sent nowhere. */
static void spoil_on_signal(void *memory, int signal)
{
    (void)signal;
    const Output *output = memory;
    struct pollfd stream = {.fd = dup(output->fd), .events = POLLOUT};
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (stream.fd < 0 || nowhere < 0 || dup2(nowhere, output->fd) < 0)
        stream.fd = output->fd;
    /* If the reader has stopped reading, the signal must still end the program. */
    if (poll(&stream, 1, SIGNAL_WAIT_MS) == 1)
        spoil(output, stream.fd);
}

static void finalize(void *memory)
{
    Output *output = memory;
    scope_close(&output->own);
    if (output->unfinished_stream)
        spoil(output, output->fd);
    cleanup_remove(&output->undo);
}

static Output *new_output(Scope *scope, const char *name)
{
    Output *output = alloc_resource(scope, sizeof *output, finalize);
    *output = (Output){
        .scope = scope, .own = {.cleanup = scope->cleanup}, .name = name, .fd = -1, .origin = -1};
    output->buffer = resize(&output->own, NULL, BUFFER_SIZE);
    return output;
}

static Output *open_stream(Scope *scope, const char *name, int fd)
{
    Output *output = new_output(scope, name);
    output->fd = fd;
    output->unfinished_stream = true;
    struct stat status;
    output->appends = fcntl(fd, F_GETFL) & O_APPEND;
    off_t at = lseek(fd, 0, output->appends ? SEEK_END : SEEK_CUR);
    if (at >= 0 && fstat(fd, &status) == 0 && at == status.st_size && !isatty(fd))
        output->origin = at;
    return output;
}

/* Unlike realpath, this also follows a link to a file that is not there yet. */
static const char *follow_links(Scope *scope, const char *path)
{
    char link[PATH_MAX];
    ssize_t len;
    for (int i = 0; i < LINKS_MAX && (len = readlink(path, link, sizeof link - 1)) > 0; i++) {
        link[len] = '\0';
        path = path_beside(scope, path, link);
    }
    return path;
}

Output *output_open(Scope *scope, const char *path)
{
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return open_stream(scope, "<stdout>", STDOUT_FILENO);
    /* Replacing the file behind a descriptor would lose what was written to it before. */
    uint64_t descriptor = STDERR_FILENO;
    if (strcmp(path, "/dev/stderr") == 0 ||
        (str_starts(str_of(path), "/dev/fd/") && str_to_uint(path_name(path), &descriptor) &&
         descriptor < INT_MAX))
        return open_stream(scope, path, (int)descriptor);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (!exists && errno != ENOENT)
        fail_errno("write", path);
    if (exists && !S_ISREG(status.st_mode)) {
        int *fd = file_descriptor(scope);
        *fd = open(path, O_WRONLY | O_CLOEXEC);
        if (*fd < 0)
            fail_errno("write", path);
        return open_stream(scope, path, *fd);
    }
    Output *output = new_output(scope, path);
    output->path = follow_links(scope, path);
    return output;
}

Output *output_into(Scope *scope, Temp *temp)
{
    Output *output = new_output(scope, temp->path);
    output->path = temp->path;
    output->temp = temp;
    output->fd = temp->fd;
    return output;
}

static void write_buffer(Output *output)
{
    if (output->path && !output->temp) {
        output->temp = temp_beside(output->scope, output->path);
        output->fd = output->temp->fd;
    }
    if (!write_all(output->fd, (Str){output->buffer, output->used}))
        fail_errno("write", output->name);
    output->used = 0;
}

/* The system is fastest with whole blocks. */
static void write_blocks(void *context, Str bytes)
{
    Output *output = context;
    while (bytes.len) {
        Str part = str_first(bytes, BUFFER_SIZE - output->used);
        memcpy(output->buffer + output->used, part.ptr, part.len);
        output->used += part.len;
        bytes = str_after(bytes, part.len);
        if (output->used == BUFFER_SIZE)
            write_buffer(output);
    }
}

/* The first block has all that is not the porter's to do: it opens the file, or guards the stream.
 */
static void write_first_block(Output *output, Str rest_of_it)
{
    Scope *scope = output->scope;
    if (output->unfinished_stream) {
        cleanup_start(scope);
        cleanup_add(scope->cleanup, &output->undo, spoil_on_signal, output);
        widen_pipe(output->fd);
    }
    output->large = true;
    write_blocks(output, rest_of_it);
    if (output->porter && porter_start(output->porter)) {
        output->async = async_new(&output->own, output->porter, (Writer){write_blocks, output});
        adopt(scope, output); /* now the newest, it is released before its descriptor is closed */
    }
}

static void write_bytes(void *context, Str bytes)
{
    Output *output = context;
    if (!output->large && bytes.len >= BUFFER_SIZE - output->used) {
        Str rest_of_block = str_first(bytes, BUFFER_SIZE - output->used);
        write_first_block(output, rest_of_block);
        bytes = str_after(bytes, rest_of_block.len);
    }
    if (output->async)
        async_copy(output->async, bytes);
    else
        write_blocks(output, bytes);
}

Writer output_writer(Output *output)
{
    return (Writer){write_bytes, output};
}

void output_use_porter(Output *output, Porter *porter)
{
    output->porter = porter;
}

void output_lend(Output *output, Str bytes)
{
    if (output->async)
        async_lend(output->async, bytes);
    else
        write_bytes(output, bytes);
}

void output_send(Output *output)
{
    if (output->async)
        async_send(output->async);
}

static void drain(Output *output)
{
    if (output->async)
        async_drain(output->async);
}

bool output_can_rewind(const Output *output)
{
    return output->path || (output->origin >= 0 && !output->appends);
}

void output_rewind(Output *output)
{
    off_t origin = output->path ? 0 : output->origin;
    drain(output);
    output->used = 0;
    /* A device such as /dev/null seeks, but cannot be truncated. */
    if (output->fd >= 0 && (lseek(output->fd, origin, SEEK_SET) < 0 ||
                            (ftruncate(output->fd, origin) != 0 && errno != EINVAL)))
        fail_errno("write", output->name);
}

Temp *output_finish(Output *output)
{
    drain(output);
    write_buffer(output);
    scope_close(&output->own);
    output->unfinished_stream = false;
    cleanup_remove(&output->undo);
    if (output->temp)
        temp_close(output->temp);
    return output->temp;
}

void output_commit(Output *output)
{
    Temp *file = output_finish(output);
    if (file && !temp_commit(file))
        fail_errno("replace", output->name);
}

void output_save(Scope *scope, const char *path, Str text)
{
    Output *output = output_open(scope, path);
    write_bytes(output, text);
    output_commit(output);
    release(output);
}

/* An input, read by offset, whether it is a file, a pipe or memory. */
#ifndef IO_SOURCE_H
#define IO_SOURCE_H

#include "io/spool.h"

typedef struct {
    const char *name; /* as shown to the user */
    size_t chunk;     /* the most that one read returns */
    Str memory;       /* the content, if fd < 0 */
    int fd;
    void *owned; /* what source_close releases: a descriptor opened here, or the memory */
    bool seekable;
    uint64_t size;     /* when it was opened; of a pipe, 0 until it is drained */
    uint64_t origin;   /* where a seekable descriptor stood when it was opened */
    uint64_t consumed; /* bytes taken from a pipe */
    bool ended;        /* the pipe has no more */
    bool reread;       /* set before the first read if any offset will be read twice */
    Spool spool;       /* what a pipe gave, if `reread` */
} Source;

/* "-" is standard input. */
Source *source_open(Scope *scope, const char *path);
/* What messages call it. */
const char *source_name(const char *path);
Source *source_memory(Scope *scope, const char *name, Str content);
/* Gives up its descriptors before its scope ends. It cannot be read after this. */
void source_close(Source *source);

static inline bool source_is_pipe(const Source *source)
{
    return source->fd >= 0 && !source->seekable;
}

/* Whether it has many chunks, and any thread can read them in any order. */
bool source_is_large(const Source *source);
/* Returns 0 only at the end. A pipe cannot be skipped ahead. */
size_t source_read(Source *source, uint64_t offset, char *into, size_t size);
/* Its first `size` bytes, or all if there are fewer. Even a pipe will give them again. */
Str source_peek(Source *source, char *into, size_t size);
/* Reads a pipe now, to its end or to about `most` bytes, and keeps it all for later. */
void source_drain(Source *source, uint64_t most);
/* Hands the bytes from `from` up to `to`, or to the end if that comes first, to `writer`. */
void source_copy(Source *source, uint64_t from, uint64_t to, Writer writer);

/* `name` less its ".ptx", in any letter case, if it has one. */
Str source_stem(Str name);
/* Appends `path` if it is not a folder, and otherwise every *.ptx below it, in order of name. */
void source_find(Scope *scope, const char *path, Strings *paths);
/* Appends every file below the folder `path`. Both pass over CMake's compiler probes. */
void source_find_all(Scope *scope, const char *path, Strings *paths);

#endif

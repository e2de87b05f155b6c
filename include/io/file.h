/* Descriptors, whole files and paths. */
#ifndef IO_FILE_H
#define IO_FILE_H

#include "base/buf.h"

#include <stdio.h>

/* Takes bytes; may fail. */
typedef struct {
    void (*write)(void *context, Str bytes);
    void *context;
} Writer;

Writer buf_writer(Buf *buf);
/* Errors are left for ferror. */
Writer stream_writer(FILE *stream);

/* A descriptor, -1 at first, that is closed when released. */
int *file_descriptor(Scope *scope);
/* Lets a pipe hold more, where the system can, so that its two ends take turns less often. */
void widen_pipe(int fd);
/* Returns false, with errno, if it cannot. */
bool write_all(int fd, Str bytes);
/* The same, but it fails; `name` is for the message. */
void file_write(int fd, Str bytes, const char *name);
/* The whole file, NUL-terminated. Fails if it is larger than `limit`, a whole number of MiB. */
Str file_read(Scope *scope, const char *path, size_t limit);

/* `path` up to and including its last slash; empty if it has none. */
Str path_folder(const char *path);
/* The rest of it, which ends in its NUL. */
Str path_name(const char *path);
/* `path` taken from the folder of the file `base`. */
char *path_beside(Scope *scope, const char *base, const char *path);

/* Absolute, and without links. */
const char *path_resolve(Scope *scope, const char *path);

#endif

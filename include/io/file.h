/* Descriptors and temporary files that a scope owns. */
#ifndef IO_FILE_H
#define IO_FILE_H

#include "base/buf.h"
#include "base/guard.h"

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
/* Returns false, with errno, if it cannot. */
bool write_all(int fd, Str bytes);
/* The same, but it fails; `name` is for the message. */
void file_write(Scope *scope, int fd, Str bytes, const char *name);
/* The whole file, NUL-terminated. Fails if it is larger than `limit`, a whole number of MiB. */
Str file_read(Scope *scope, const char *path, size_t limit);

/* `path` up to and including its last slash; empty if it has none. */
Str path_folder(const char *path);
/* `path` taken from the folder of the file `base`. */
char *path_beside(Scope *scope, const char *base, const char *path);

/* Absolute, and without links. */
const char *path_resolve(Scope *scope, const char *path);

/* A file or a folder that is removed when it is released or a signal arrives, unless kept. */
typedef struct {
    Undo undo;
    int fd; /* of a file, until temp_close */
    bool exists;
    const char *destination; /* where temp_commit moves it; or NULL */
    char path[];
} Temp;

/* A new file that only the user can read, in TMPDIR. Its name ends in `suffix`. */
Temp *temp_file(Scope *scope, const char *suffix);
/* A new folder in TMPDIR. It is removed with all that it then holds. */
Temp *temp_folder(Scope *scope);
/* A new file in the folder of `destination`, with its permissions if it exists. */
Temp *temp_beside(Scope *scope, const char *destination);
/* Creates the folder `path`; NULL if it is there already. It is removed only if empty. */
Temp *temp_new_folder(Scope *scope, const char *path);
/* Treats a regular file that is there already as temporary. */
Temp *temp_claim(Scope *scope, const char *path);
void temp_close(Scope *scope, Temp *temp);
/* Keeps it, moved to its destination if it has one. Returns false, with errno, if it cannot. */
bool temp_commit(Temp *temp);

typedef VEC(Temp *) Temps;

/* Commits them all before any signal acts, or fails; with `undo`, after putting back what was
 * there. */
void temps_commit(Scope *scope, Temps temps, bool undo);

#endif

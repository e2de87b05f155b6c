/* Telling whether two paths are one file, and whether a file has changed. */
#ifndef IO_STAMP_H
#define IO_STAMP_H

#include "base/map.h"

/* A regular file at one moment. All is zero for anything else, and for a file that is not there. */
typedef struct {
    bool regular;
    Digest identity; /* of its device and inode */
    Digest content;  /* of its size and modification time */
    Digest status;   /* of the time of any change, which a program cannot set back */
} Stamp;

Stamp stamp_of_descriptor(int fd);
/* "-" is standard input. Links are followed. */
Stamp stamp_of(const char *path);
bool stamp_same_file(Stamp a, Stamp b);
/* Whether `path` is no longer just what it was, so that replacing it could lose somebody's work. */
bool stamp_is_stale(Stamp stamp, const char *path);

/* Files that a command reads, and so must not write. */
typedef struct {
    Map files;
} Protected;

Protected protected_new(Scope *scope);
/* `role` is for the message: "the policy". A path may be NULL. */
void protected_add(Protected *set, Strings paths, const char *role);
/* Fails if writing to `destination` would replace one of them. */
void protected_check(const Protected *set, const char *destination);

#endif

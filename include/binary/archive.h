/* The members of a static library: GNU, BSD or thin. */
#ifndef BINARY_ARCHIVE_H
#define BINARY_ARCHIVE_H

#include "binary/extent.h"

#define ARCHIVE_MAGIC "!<arch>\n"
#define THIN_ARCHIVE_MAGIC "!<thin>\n"

typedef struct {
    Extent file;
    const char *path; /* a thin archive's members are found from here */
    bool thin;
    uint64_t next; /* the offset of the next header */
    Str long_names;
    Scope *scope;
} Archive;

typedef struct {
    const char *name;
    const char *path; /* of the file that `content` lies in, if that is not the archive; or NULL */
    Extent content;   /* named "libx.a(k.o)" */
} Member;

Archive archive_open(Scope *scope, Extent file, const char *path);
/* Returns false at the end. Its names last as long as the archive, its file as `reading`. */
bool archive_next(Archive *archive, Scope *reading, Member *member);

#endif

/* PTX ISA versions, and the CUDA releases that brought them. */
#ifndef ISA_VERSION_H
#define ISA_VERSION_H

#include "base/str.h"

/* 10 * major + minor, as ptxas counts: 78 is PTX 7.8. Zero is "none". */
typedef unsigned Version;

/* The arguments of "%u.%u". */
#define VERSION_ARG(v) (v) / 10, (v) % 10

/* Reads "X.Y". Returns 0 for anything else. */
Version version_parse(Str text);
bool version_exists(Version version);
/* The newest whose instructions ptxpost knows. The table of releases may go further. */
Version version_latest(void);
/* The oldest existing version that is not below `version`, or `version` if it is past them all. */
Version version_round_up(Version version);
/* The same, but never 5.1, which ptxas takes and no manual lists. */
Version version_documented(Version version);
/* The first CUDA release that reads `version`, such as "12.4"; NULL past the table. */
const char *version_first_cuda(Version version);

/* As the CUDA_VERSION macro counts: 12020 is CUDA 12.2. */
#define CUDA_NUMBER(major, minor) (1000 * (major) + 10 * (minor))

typedef struct {
    Version ptx;     /* the newest that it reads */
    char cuda[8];    /* "12.2" */
    unsigned number; /* its CUDA_NUMBER */
    unsigned driver; /* the branch that came with it; 0 if none is recorded */
} Release;

/* Oldest first. */
extern const Release releases[];
extern const size_t release_count;

/* Reads "12.4", "12.4.1" or "12". One newer than the table gives the last; an unknown one, NULL. */
const Release *release_find(Str cuda);

static inline Version version_max(Version a, Version b)
{
    return a > b ? a : b;
}

#endif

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
Version version_latest(void);
/* The oldest existing version that is not below `version`, or `version` if it is past them all. */
Version version_round_up(Version version);
/* The same, but never 5.1, which ptxas takes and no manual lists. */
Version version_documented(Version version);
/* The first CUDA release that reads `version`, such as "12.4"; NULL past the table. */
const char *version_first_cuda(Version version);
/* The newest version that CUDA `release` ("12.4", "12.4.1", "12") reads; 0 if there is none such.
 */
Version version_of_cuda(Str release);

static inline Version version_max(Version a, Version b)
{
    return a > b ? a : b;
}

#endif

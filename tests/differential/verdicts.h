/* What ptxas says of a module, remembered in a file from one run to the next. */
#ifndef DIFFERENTIAL_VERDICTS_H
#define DIFFERENTIAL_VERDICTS_H

#include "differential/harness.h"

typedef struct {
    enum { ACCEPTS, REJECTS, CRASHES } answer;
    const char *message; /* the first error */
} Verdict;

typedef struct Verdicts Verdicts;

/* Several runs, and several releases of ptxas, may share the file. */
Verdicts *verdicts_open(Scope *scope, const Harness *harness, const char *path);
/* On any thread. WHOLE_PROGRAM turns into RELOCATABLE for a module with unresolved externs. */
Verdict verdict_of(Verdicts *verdicts, const Bench *bench, Str module, const Target *arch,
                   Depth depth);

#endif

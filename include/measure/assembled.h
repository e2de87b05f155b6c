/* The kernels of an assembly, measured as those of a built cubin are. */
#ifndef MEASURE_ASSEMBLED_H
#define MEASURE_ASSEMBLED_H

#include "binary/cubin.h"
#include "tool/ptxas.h"
#include "tool/ptxas_log.h"

/*
 * Neither source is enough alone. The log of -v hides recursion, old releases' barriers and, under
 * -c, who calls whom. The cubins of old releases do not mark their spills.
 */
typedef struct {
    Map log;
    Map kernels; /* to a `const CubinKernel *` */
    unsigned toolkit;
    bool unlinked;
} Assembled;

/* Of an accepted assembly, which need not outlast the result. */
Assembled assembled_read(Scope *scope, const Assembly *assembly);
bool assembled_has(const Assembled *assembled, const char *symbol);
/* Fails if ptxas gave no figures for it; `file` is for the message. */
CubinKernel assembled_kernel(const Assembled *assembled, const char *file, const char *symbol);

#endif

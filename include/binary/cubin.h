/* The kernels of a cubin, with what their machine code takes. */
#ifndef BINARY_CUBIN_H
#define BINARY_CUBIN_H

#include "binary/elf.h"
#include "binary/image.h"
#include "isa/cap.h"
#include "isa/resources.h"

typedef struct {
    const char *symbol;
    Resources resources;
    const char *why_unknown; /* a clause, as "it recurses", if some figure is UNKNOWN; or NULL */
    unsigned register_cap;   /* that ptxas worked under, whatever set it; may be UNKNOWN */
    /* The thread bound and cluster directives. A cubin keeps neither .maxnreg nor .minnctapersm. */
    Tuning tuning;
} CubinKernel;

typedef struct {
    ArchName arch;
    const Target *target; /* NULL if `arch` is not in the table */
    unsigned toolkit;     /* 130 for CUDA 13.0; 0 if it does not say */
    bool linked;          /* false for an -rdc object before the device link */
    VEC(CubinKernel) kernels;
} Cubin;

/* The result belongs to `scope`, and holds nothing of the image's bytes. */
Cubin cubin_read(Scope *scope, const Image *image);
/* The same for a file that ptxas or nvlink wrote. */
Cubin cubin_read_file(Scope *scope, const char *path);
/* From its headers alone. */
ArchName cubin_arch(const Elf *elf);

#endif

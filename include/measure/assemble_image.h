/* Measuring a PTX image: rewritten by the policy, and assembled with and without it. */
#ifndef MEASURE_ASSEMBLE_IMAGE_H
#define MEASURE_ASSEMBLE_IMAGE_H

#include "measure/row.h"
#include "tool/ptxas.h"

typedef struct {
    const Ptxas *ptxas; /* NULL if there is none: then every figure is unknown */
    Archs archs;        /* none: the module's target, or the nearest that ptxas has */
    Launch flags;
    unsigned jobs;        /* how many assemblies may run at once */
    const char *progress; /* as in a Work */
} Assembler;

/*
 * Gives a module for each architecture. One that has errors has no rows, and is not `measured`.
 * PTX in a binary is what ships, so the policy judges it but does not change it.
 */
Modules assemble_image(Scope *scope, const Image *image, Job job, const Assembler *assembler);

#endif

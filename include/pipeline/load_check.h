/* Whether code loads on a customer's GPUs and driver. */
#ifndef PIPELINE_LOAD_CHECK_H
#define PIPELINE_LOAD_CHECK_H

#include "binary/inventory.h"
#include "policy/match.h"
#include "validate/uses.h"

typedef struct {
    const Policy *policy; /* a rule may allow no-image for some kernels */
    const char *path;     /* for the "files" of a rule */
    Archs gpus;           /* if there are none, the driver is judged on the binary's own */
    Driver driver;        /* none: any */
} LoadCheck;

void load_check_binary(const LoadCheck *check, const Inventory *inventory, Findings *findings);
/* For a PTX file, which only a driver can be too old for. */
void load_check_ptx(const LoadCheck *check, const Image *image, Version version,
                    Findings *findings);

#endif

/* Running nvlink, for the figures that code built with -c has only once it is linked. */
#ifndef TOOL_NVLINK_H
#define TOOL_NVLINK_H

#include "tool/ptxas.h"

/*
 * Links an accepted assembly on its own, with the nvlink that is beside `ptxas`, and gives it the
 * linked cubin. Returns NULL, or else why nvlink refused. Fails if it cannot be run.
 */
const char *nvlink_alone(Scope *scope, const Ptxas *ptxas, const Target *arch, Assembly *assembly);

#endif

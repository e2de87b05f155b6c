/* The kernels that `tune` is asked about, in each variant of each module. */
#ifndef CMD_TUNE_KERNELS_H
#define CMD_TUNE_KERNELS_H

#include "cmd/run.h"
#include "tune/tuned_policy.h"

typedef struct {
    Trials trials;   /* those that --kernel selects; with --sort or --top, each has its `rank` */
    Strings symbols; /* of all kernels, selected or not */
} KernelList;

/* Troubles or fails the run on a bad input, and otherwise fails if there is no trial. */
KernelList tune_find_kernels(Run *run, const Ptxas *ptxas, const TunedPolicy *policy);

#endif

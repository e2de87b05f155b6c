/* The JSON that `list` and `report` share. Objects that are begun are left open. */
#ifndef PIPELINE_DESCRIBE_H
#define PIPELINE_DESCRIBE_H

#include "base/json_writer.h"
#include "binary/cubin.h"
#include "pipeline/job.h"

/* `arch` and `toolkit` are those with which the PTX was assembled; NULL and 0 if it was not. */
void describe_ptx(JsonWriter *json, const Image *image, const Outcome *outcome, const Target *arch,
                  unsigned toolkit);
/* It does not look at the kernels. */
void describe_cubin(JsonWriter *json, const Image *image, const Cubin *cubin);
/* Adds what only `list` says of a module: how far back it reaches, its externs, and `left_out`. */
void describe_reach(JsonWriter *json, const Outcome *outcome, Strings left_out);
/* The cap that its directives give; UNKNOWN if its target is. */
unsigned kernel_cap(const Kernel *kernel);
/* `demangled` is its full_name. `policy` gives the labels of the rules that matched. */
void describe_kernel(JsonWriter *json, const Kernel *kernel, const char *demangled,
                     unsigned register_cap, const Policy *policy);
/* `wanted` gives the rules that matched. */
void describe_cubin_kernel(JsonWriter *json, const Cubin *cubin, const CubinKernel *kernel,
                           const char *demangled, const Wanted *wanted, const Policy *policy);

#endif

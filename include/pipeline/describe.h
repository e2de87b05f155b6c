/* The JSON that `list` and `report` share. Each function begins an object and leaves it open. */
#ifndef PIPELINE_DESCRIBE_H
#define PIPELINE_DESCRIBE_H

#include "base/json_writer.h"
#include "binary/cubin.h"
#include "pipeline/job.h"

/* `arch` is what the PTX was assembled for, or NULL. */
void describe_ptx(JsonWriter *json, const Image *image, const Outcome *outcome, const Target *arch);
/* It does not look at the kernels. */
void describe_cubin(JsonWriter *json, const Image *image, const Cubin *cubin);
/* `demangled` is its full_name. `policy` gives the labels of the rules that matched. */
void describe_kernel(JsonWriter *json, const Kernel *kernel, const char *demangled,
                     const Policy *policy);
/* `wanted` gives the rules that matched. */
void describe_cubin_kernel(JsonWriter *json, const Cubin *cubin, const CubinKernel *kernel,
                           const char *demangled, const Wanted *wanted, const Policy *policy);

/* What goes around the modules. */
#define MODULES_JSON_BEGIN "{\"version\": 1, \"modules\": ["
#define MODULES_JSON_END "\n]}\n"

void module_json(Buf *out, const char *file, const Outcome *outcome);
/* `policy` gives the labels of the rules that matched. */
void kernel_json(Buf *out, const Kernel *kernel, const Policy *policy);

#endif

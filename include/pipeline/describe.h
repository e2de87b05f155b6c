/* The JSON that `list` and `report` share. Both functions leave their object open. */
#ifndef PIPELINE_DESCRIBE_H
#define PIPELINE_DESCRIBE_H

#include "pipeline/job.h"

/* What goes around the modules. */
#define MODULES_JSON_BEGIN "{\"version\": 1, \"modules\": ["
#define MODULES_JSON_END "\n]}\n"

void module_json(Buf *out, const char *file, const Outcome *outcome);
/* `policy` gives the labels of the rules that matched. */
void kernel_json(Buf *out, const Kernel *kernel, const Policy *policy);

#endif

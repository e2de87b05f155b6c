/* The JSON that `list` and `report` share. Both functions leave their object open. */
#ifndef PIPELINE_DESCRIBE_H
#define PIPELINE_DESCRIBE_H

#include "pipeline/job.h"

void module_json(Buf *out, const char *file, const Outcome *outcome);
/* `policy` gives the labels of the rules that matched. */
void kernel_json(Buf *out, const Kernel *kernel, const Policy *policy);

#endif

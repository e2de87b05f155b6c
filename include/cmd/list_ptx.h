/* What `list` prints for a PTX file, as text. */
#ifndef CMD_LIST_PTX_H
#define CMD_LIST_PTX_H

#include "pipeline/job.h"

/* The lines above the kernels. */
void list_ptx_title(Buf *out, const char *file, const Outcome *outcome);
/* `scratch` is overwritten. */
void list_ptx_row(Buf *out, Buf *scratch, const Kernel *kernel, const Policy *policy);

#endif

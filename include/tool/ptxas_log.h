/* The figures that ptxas -v prints for each kernel. */
#ifndef TOOL_PTXAS_LOG_H
#define TOOL_PTXAS_LOG_H

#include "base/map.h"
#include "isa/resources.h"

Map ptxas_log_parse(Scope *scope, Str output);
/* NULL unless ptxas gave all of them for this kernel. */
const Resources *ptxas_log_find(const Map *figures, const char *kernel);
/* The same, but it fails instead; `file` is for the message. */
const Resources *ptxas_log_require(const Map *figures, const char *file, const char *kernel);

#endif

/* Reads the ELF files that ptxas writes. */
#ifndef DIFFERENTIAL_CUBIN_H
#define DIFFERENTIAL_CUBIN_H

#include "base/scope.h"

/* The name and the bytes of each .text section, one after another. */
Str cubin_code(Scope *scope, Str cubin);

#endif

/* The glob by which a rule names one instance of a kernel, and no other kernel of the build. */
#ifndef TUNE_NAMING_H
#define TUNE_NAMING_H

#include "base/map.h"

/* Start from namesakes_new. */
typedef struct {
    Map owners; /* by name, in each form */
} Namesakes;

Namesakes namesakes_new(Scope *scope);
void namesakes_add(Namesakes *namesakes, const char *symbol);
/* The shortest that matches only this kernel and its copies; NULL if there is none. */
const char *namesakes_glob(Scope *scope, const Namesakes *namesakes, const char *symbol);
/* Equal for the copies of a kernel: symbols that differ at most in what a build puts into them. */
Digest kernel_copy_key(Scope *scope, const char *symbol);

#endif

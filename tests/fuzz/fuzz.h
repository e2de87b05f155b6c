/* A target defines fuzz_one. A failure is a refusal, and fine; a broken property aborts. */
#ifndef FUZZ_H
#define FUZZ_H

#include "base/scope.h"

/* `input` is NUL-terminated. */
void fuzz_one(Scope *scope, Str input);
void require(bool property, const char *what);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif

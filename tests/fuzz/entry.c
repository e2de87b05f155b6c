#include "fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>

void require(bool property, const char *what)
{
    if (!property) {
        fprintf(stderr, "broken property: %s\n", what);
        abort();
    }
}

static void call(Scope *scope, void *bytes)
{
    Str input = *(Str *)bytes;
    fuzz_one(scope, (Str){copy_str(scope, input), input.len});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Scope scope = {0};
    Failure failure;
    if (!scope_try(&scope, call, &(Str){(const char *)data, size}, &failure))
        require(!str_starts(str_of(failure.message), "'in.ptx' changed"),
                "the readings of a module settle");
    scope_close(&scope);
    return 0;
}

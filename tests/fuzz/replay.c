/* Stands in for libFuzzer, so that any compiler can run a target on the inputs kept as tests. */
#include "fuzz/fuzz.h"

#include "io/file.h"

static void replay(Scope *scope, void *path)
{
    Str input = file_read(scope, path, 1 << 20);
    LLVMFuzzerTestOneInput((const uint8_t *)input.ptr, input.len);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        Scope scope = {0};
        Failure failure;
        require(scope_try(&scope, replay, argv[i], &failure), argv[i]);
        scope_close(&scope);
    }
    return argc < 2;
}

/*
 * extract FILE [FOLDER]: what the readers find, for comparing with NVIDIA's tools. Prints
 *
 *   cubin ARCH linked|unlinked
 *   kernel SYMBOL REGISTERS BARRIERS SHARED FRAME TOTAL-STACK STORES LOADS CALLEE-STORES
 *
 * with ? for a figure that is unknown, and writes each PTX module into FOLDER.
 */
#include "binary/artifact.h"
#include "binary/cubin.h"

static void print_kernel(const CubinKernel *kernel)
{
    const Resources *r = &kernel->resources;
    const unsigned figures[] = {r->registers,   r->barriers,           r->shared,
                                r->stack,       r->total_stack,        r->spill_stores,
                                r->spill_loads, r->callee_spill_stores};
    printf("kernel %s", kernel->symbol);
    for (size_t i = 0; i < COUNT(figures); i++)
        printf(figures[i] == UNKNOWN ? " ?" : " %u", figures[i]);
    putchar('\n');
}

static void save_ptx(Scope *scope, const Image *image, const char *folder)
{
    const char *path = format(scope, "%s/%td.ptx", folder, image - image->artifact->images.at);
    Source *source = image_source(scope, image);
    FILE *file = fopen(path, "w");
    if (!file)
        fail_errno("write", path);
    source_copy(source, 0, UINT64_MAX, stream_writer(file));
    if (fclose(file) != 0)
        fail_errno("write", path);
}

static void extract(Scope *scope, void *context)
{
    char **arguments = context;
    const Artifact *artifact = artifact_open(scope, arguments[0], NULL);
    Scope *loaded = scope_child(scope);
    EACH (const Image, image, artifact->images) {
        if (!image_is_readable(image))
            continue;
        if (image->kind == IMAGE_CUBIN) {
            Cubin cubin = cubin_read(loaded, image);
            printf("cubin %s %s\n", cubin.arch.text, cubin.linked ? "linked" : "unlinked");
            EACH (const CubinKernel, kernel, cubin.kernels)
                print_kernel(kernel);
        } else if (arguments[1]) {
            save_ptx(loaded, image, arguments[1]);
        }
        scope_close(loaded);
    }
}

int main(int count, char **arguments)
{
    Scope scope = {0};
    Failure failure = {.message = "usage: extract FILE [FOLDER]"};
    bool done = count > 1 && scope_try(&scope, extract, arguments + 1, &failure);
    scope_close(&scope);
    if (!done)
        fprintf(stderr, "extract: %s\n", failure.message);
    return !done;
}

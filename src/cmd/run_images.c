/* The inputs of a run as one list of images, so that those of one library spread over the cores. */
#include "cmd/run.h"

#include <stdlib.h>
#include <sys/stat.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

/*
 * What the images that are loaded at one time may take together, unless one alone takes more. With
 * what malloc keeps for each thread, a run then stays below twice this.
 */
enum { LOADED_MAX = 96 << 20 };
enum { NAMED_MAX = 5 };

static void report_trouble(Run *run, const char *message)
{
    printer_notice(&run->printer, message);
    run->troubled = true;
}

/* LTO IR and images of unknown kinds are harmless beside code that can be read. */
static const Image *first_unreadable(const Artifact *artifact)
{
    const Image *images = artifact->images.at;
    for (size_t first = 0, end; first < artifact->images.len; first = end) {
        end = container_end(artifact, first);
        bool readable = false;
        for (size_t i = first; i < end; i++)
            readable |= image_is_readable(&images[i]) || images[i].superseded;
        if (!readable)
            return &images[first];
    }
    return NULL;
}

/* NULL if all of its device code can be read. */
static const char *trouble_with(Scope *scope, const Artifact *artifact)
{
    const Image *image = first_unreadable(artifact);
    if (image && image->kind == IMAGE_IR)
        return format(scope,
                      "'%s' is LTO IR, which becomes PTX or machine code only when it is "
                      "device-linked; give the linked file",
                      image->name);
    if (image)
        return format(scope, "'%s' is an image of a kind that is not known", image->name);
    if (artifact->opaque)
        return format(scope,
                      "'%s' was built with -flto, which hides any device code until it is "
                      "linked; give the linked file",
                      artifact->opaque);
    return NULL;
}

typedef struct {
    Run *run;
    const char *path;
    Source *pipe; /* the last one opened, or NULL */
} Opening;

static bool is_regular(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static void open_input(Scope *scope, void *context)
{
    Opening *opening = context;
    Run *run = opening->run;
    /* Whoever writes one pipe may turn to the next only when the first has been read. */
    if (opening->pipe && !is_regular(opening->path))
        source_drain(opening->pipe, UINT64_MAX);
    const char *name = source_name(run_input_name(run, opening->path));
    const Artifact *artifact = artifact_open(scope, opening->path, name);
    const char *trouble = trouble_with(scope, artifact);
    if (trouble)
        report_trouble(run, trouble);
    else if (!artifact->images.len)
        printer_notice(&run->printer, format(scope, "no device code was found in '%s'", name));
    opening->pipe = artifact->pipe ? artifact->pipe : opening->pipe;
    PUSH(scope, run->artifacts) = artifact;
    EACH (const Image, image, artifact->images)
        if (image_is_readable(image))
            PUSH(scope, run->images) = image;
}

void run_find_images(Run *run)
{
    Opening opening = {run};
    run_find_inputs(run, true);
    EACH (const char *, path, run->inputs) {
        Failure failure;
        opening.path = *path;
        if (!scope_try(run->scope, open_input, &opening, &failure))
            report_trouble(run, failure.message);
    }
    run->troubled |= run->inputs.len && !run->images.len;
}

static int largest_first(const void *a, const void *b)
{
    return compare_numbers(*(const uint64_t *)b, *(const uint64_t *)a);
}

/* As many as could load the largest images at once. */
static unsigned threads_for_images(const Run *run)
{
    unsigned wanted = run_jobs(run), threads = 0;
    if (run->images.len < 2)
        return 1;
    wanted = wanted ? wanted : core_count();
    uint64_t *sizes = alloc(run->scope, run->images.len * sizeof *sizes), sum = 0;
    for (size_t i = 0; i < run->images.len; i++)
        sizes[i] = run->images.at[i]->size;
    qsort(sizes, run->images.len, sizeof *sizes, largest_first);
    while (threads < min_size(wanted, run->images.len) && (sum += sizes[threads]) <= LOADED_MAX)
        threads++;
    release(sizes);
    return threads ? threads : 1;
}

/* glibc would give each image's memory back, and the next one's page faults cost an eighth. */
static void keep_freed_memory(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

void run_images(Run *run, const char *progress, void (*work)(Task *, void *),
                void (*finish)(Task *, void *), void *context)
{
    if (run->images.len > run->artifacts.len)
        keep_freed_memory();
    pool_run(run->scope,
             &(Work){run->images.len, threads_for_images(run), progress, work, finish, context});
}

bool run_begins_artifact(const Run *run, size_t image)
{
    return image == 0 || run->images.at[image - 1]->artifact != run->images.at[image]->artifact;
}

bool run_gather(Run *run, const Task *task, const ImageContents *contents)
{
    const Artifact *artifact = run->images.at[task->index]->artifact;
    if (run_begins_artifact(run, task->index)) {
        if (run->inventory)
            release(run->inventory->scope);
        run->inventory = artifact->binary ? inventory_new(run->scope, artifact) : NULL;
        run->artifact_failed = false;
    }
    /* A binary does not show what was injected, so no definition is reported as unused. */
    for (size_t i = 0; artifact->binary && run->injected && i < run->setup.injection->symbols.len;
         i++)
        run->injected[i] = true;
    run->artifact_failed |= !contents;
    if (contents && run->inventory)
        inventory_add(run->inventory, contents);
    size_t next = task->index + 1;
    return !run->artifact_failed && (next == run->images.len || run_begins_artifact(run, next));
}

Job run_image_job(const Run *run, Scope *scope, const Image *image)
{
    return (Job){&run->setup, image_source(scope, image), run_image_path(run, image)};
}

const char *run_image_path(const Run *run, const Image *image)
{
    return run_input_name(run, image->artifact->path);
}

Archs archs_compiling(Scope *scope, const Image *image, Archs gpus)
{
    Archs archs = {0};
    EACH (const Target *, gpu, gpus) {
        const Target *arch = image_loaded_on(image, *gpu) ? ptx_compiled_as(image, *gpu) : NULL;
        if (arch)
            PUSH(scope, archs) = arch;
    }
    return archs;
}

static void find_version_directive(Scope *scope, void *context)
{
    const char **path = context;
    char start[512];
    if (!str_find(source_peek(source_open(scope, *path), start, sizeof start), "\n.version "))
        *path = NULL;
}

/* llc and clang -S name their PTX so. */
static bool is_ptx_named_s(Scope *scope, const char *path)
{
    if (!str_ends(str_of(path), ".s"))
        return false;
    Scope *opened = scope_child(scope);
    Failure failure;
    bool read = scope_try(opened, find_version_directive, &path, &failure);
    release(opened);
    return read && path;
}

static void name_some(Run *run, Strings files, bool (*test)(Scope *, const char *),
                      const char *lead)
{
    Buf names = {.scope = run->scope};
    size_t count = 0;
    EACH (const char *, path, files)
        if (test(run->scope, *path) && ++count <= NAMED_MAX)
            buf_printf(&names, "%s%s", count > 1 ? ", " : "", *path);
    if (count > NAMED_MAX)
        buf_printf(&names, " and %zu more", count - NAMED_MAX);
    if (count)
        printer_notice(&run->printer, format(run->scope, "%s: %s", lead, buf_text(&names)));
}

void run_found_nothing(Run *run)
{
    Strings files = {0};
    EACH (const char *, path, run->options->operands)
        source_find_all(run->scope, *path, &files);
    name_some(run, files, has_device_code,
              "a folder means its *.ptx; name these binaries, which have device code");
    name_some(run, files, is_ptx_named_s,
              "a folder means its *.ptx; name these .s files, which hold PTX");
    run->troubled = true;
}

#include "cmd/tune_variants.h"

/* The images of one fatbin, or the one image of any other file. */
typedef struct {
    const Image *at;
    size_t len;
} Container;

typedef struct {
    Run *run;
    const Ptxas *ptxas;
    Variants variants;
    const char **lacking; /* by row of the target table: the first binary without PTX for it */
} Finder;

/* A pipe can be read only once, and by one thread. */
static const char *copy_of_pipe(Scope *scope, const Image *image)
{
    if (!image->artifact->pipe)
        return NULL;
    Output *copy = output_into(scope, temp_file(scope, ".ptx"));
    source_copy(image_source(scope, image), 0, UINT64_MAX, output_writer(copy));
    return output_finish(copy)->path;
}

static void add_file(Finder *finder, const Image *image)
{
    Run *run = finder->run;
    Variant variant = {image, .path = run_image_path(run, image), copy_of_pipe(run->scope, image)};
    if (!run->options->archs.len)
        PUSH(run->scope, finder->variants) = variant;
    EACH (const Target *, arch, run->options->archs) {
        variant.when = variant.arch = *arch;
        PUSH(run->scope, finder->variants) = variant;
    }
}

static bool is_asked_for(const Finder *finder, const Target *arch)
{
    EACH (const Target *, asked, finder->run->options->archs)
        if (*asked == arch)
            return true;
    return false;
}

static void add_embedded(Finder *finder, Container container, const Target *arch)
{
    Run *run = finder->run;
    Variant variant = {.arch = arch, .when = arch};
    bool held = false;
    EACH (const Image, image, container) {
        held |= image_is_readable(image) && image->target == arch;
        if (image->kind == IMAGE_CUBIN && image->target == arch)
            variant.cubin = image;
        bool usable =
            image->kind == IMAGE_PTX && image->target && target_runs_on(image->target, arch);
        if (usable && (!variant.image || image->target > variant.image->target))
            variant.image = image;
    }
    if (run->options->archs.len ? !is_asked_for(finder, arch) : !held)
        return;
    if (!variant.image || !finder->ptxas->supports[arch - targets]) {
        if (!finder->lacking[arch - targets])
            finder->lacking[arch - targets] = container.at->artifact->name;
        return;
    }
    variant.path = run_image_path(run, variant.image);
    variant.unlinked = variant.image->relocatable;
    PUSH(run->scope, finder->variants) = variant;
}

static void add_binary(Finder *finder, const Artifact *artifact)
{
    for (size_t first = 0, end; first < artifact->images.len; first = end) {
        end = container_end(artifact, first);
        for (const Target *arch = targets; arch < targets + target_count; arch++)
            add_embedded(finder, (Container){artifact->images.at + first, end - first}, arch);
    }
}

static void tell_lacking(const Finder *finder, const char *file, const Target *arch)
{
    Scope *scope = finder->run->scope;
    const char *reason =
        finder->ptxas->supports[arch - targets]
            ? format(scope, "it has no PTX; add -gencode arch=compute_%s,code=compute_%s",
                     arch->name + strlen("sm_"), arch->name + strlen("sm_"))
            : format(scope, "'%s' does not support that", finder->ptxas->program);
    print_notice(scope, format(scope, "some code in '%s' is not tuned for %s, since %s", file,
                               arch->name, reason));
}

Variants variants_find(Run *run, const Ptxas *ptxas)
{
    Finder finder = {run, ptxas, .lacking = alloc(run->scope, target_count * sizeof(const char *))};
    EACH (const Target *, arch, run->options->archs)
        ptxas_arch(ptxas, NULL, *arch);
    EACH (const Artifact *, artifact, run->artifacts)
        if ((*artifact)->binary)
            add_binary(&finder, *artifact);
        else
            add_file(&finder, (*artifact)->images.at);
    EACH (Variant, variant, finder.variants)
        variant->stamp = stamp_of(variant->image->artifact->path);
    for (size_t i = 0; i < target_count; i++)
        if (finder.lacking[i])
            tell_lacking(&finder, finder.lacking[i], &targets[i]);
    return finder.variants;
}

Job variant_job(const Run *run, Scope *scope, const Variant *variant)
{
    Job job = variant->copy ? (Job){&run->setup, source_open(scope, variant->copy), variant->path}
                            : run_image_job(run, scope, variant->image);
    job.source->name = variant->image->name;
    job.arch = variant->when;
    return job;
}

void variant_write(const Run *run, Scope *scope, Variant *variant)
{
    Scope *working = scope_child(scope);
    Job job = variant_job(run, working, variant);
    job.output = output_into(working, temp_file(working, ".ptx"));
    job_run(working, &job);
    if (!digest_equal(variant->stamp.content, stamp_of(variant->image->artifact->path).content))
        fail("'%s' changed while it was being read", variant->image->artifact->name);
    Temp *file = output_finish(job.output);
    adopt(scope, file);
    variant->file = file->path;
    release(working);
}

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

static bool can_build(const Image *image, const Target *arch)
{
    return image->kind == IMAGE_PTX && image->target && target_runs_on(image->target, arch);
}

/* Its `image` is NULL if the container has no PTX for `arch`. */
static Variant variant_in(Scope *scope, Container container, const Target *arch)
{
    Variant variant = {.arch = arch, .when = arch};
    EACH (const Image, image, container) {
        if (image->kind == IMAGE_CUBIN && image->target == arch)
            PUSH(scope, variant.cubins) = image;
        if (can_build(image, arch) && (!variant.image || image->target > variant.image->target))
            variant.image = image;
    }
    return variant;
}

static bool is_wanted(const Finder *finder, const Variant *variant)
{
    if (finder->run->options->archs.len)
        return is_asked_for(finder, variant->arch);
    return variant->cubins.len || (variant->image && variant->image->target == variant->arch);
}

/* A device link makes machine code without PTX of the relocatable variants from `first` on. */
static bool adopt_linked(Finder *finder, size_t first, Images cubins)
{
    bool adopted = false;
    for (size_t i = first; i < finder->variants.len; i++) {
        Variant *variant = &finder->variants.at[i];
        adopted |= variant->unlinked;
        EACH (const Image *, cubin, cubins)
            if (variant->unlinked && !(*cubin)->relocatable)
                PUSH(finder->run->scope, variant->cubins) = *cubin;
    }
    return adopted;
}

static void add_binary(Finder *finder, const Artifact *artifact, const Target *arch)
{
    Run *run = finder->run;
    size_t first_variant = finder->variants.len;
    Images without_ptx = {0};
    bool lacking = false;
    for (size_t first = 0, end; first < artifact->images.len; first = end) {
        end = container_end(artifact, first);
        Variant variant =
            variant_in(run->scope, (Container){artifact->images.at + first, end - first}, arch);
        if (!is_wanted(finder, &variant))
            continue;
        if (variant.image && finder->ptxas->supports[arch - targets]) {
            variant.path = run_image_path(run, variant.image);
            variant.unlinked = variant.image->relocatable;
            PUSH(run->scope, finder->variants) = variant;
            continue;
        }
        lacking = true;
        EACH (const Image *, cubin, variant.cubins)
            PUSH(run->scope, without_ptx) = *cubin;
    }
    if (lacking && !adopt_linked(finder, first_variant, without_ptx) &&
        !finder->lacking[arch - targets])
        finder->lacking[arch - targets] = artifact->name;
}

static void add_artifact(Finder *finder, const Artifact *artifact)
{
    if (!artifact->binary)
        add_file(finder, artifact->images.at);
    for (size_t i = 0; artifact->binary && i < target_count; i++)
        add_binary(finder, artifact, &targets[i]);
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
        add_artifact(&finder, *artifact);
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

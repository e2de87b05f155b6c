#include "tune/trial.h"

#include "binary/artifact.h"
#include "measure/assembled.h"
#include "pipeline/module_index.h"
#include "tool/nvlink.h"
#include "tool/ptxas_message.h"

/* A job that reads `path`, and changes at most the cap of one kernel. */
static Job job_on(Scope *scope, const char *path, const Trial *trial, const Candidate *candidate)
{
    Policy *policy = policy_load(scope, NULL);
    if (candidate && candidate->kind != CAP_AS_IS) {
        Setting cap = candidate_tuning(candidate, trial->tuning).of[KW_MAXNREG];
        policy_add_symbol(policy, trial->symbol, (Assignment){KW_MAXNREG, cap});
    }
    policy_finish(policy);
    Setup *setup = alloc(scope, sizeof *setup);
    *setup = (Setup){policy, .verified = true};
    return (Job){setup, source_open(scope, path), path};
}

static void extract(Scope *scope, const ModuleIndex *index, Job job, Trial *trial)
{
    Scope *working = scope_child(scope);
    Isolation isolation = index_isolate(working, index, trial->number);
    trial->file = job.path;
    if (isolation.sets_registers) {
        trial->skipped = "it shares out its registers with setmaxnreg, which a new cap would upset";
    } else if (isolation.alone) {
        job.submodule = isolation.alone;
        job.output = output_into(working, temp_file(working, ".ptx"));
        job_run(working, &job);
        Temp *file = output_finish(job.output);
        adopt(scope, file);
        trial->file = file->path;
    }
    release(working);
}

void trials_extract(Scope *scope, Variant *variant, Trials trials)
{
    Scope *working = scope_child(scope);
    Job job = job_on(working, variant->file, NULL, NULL);
    const ModuleIndex *index = index_module(working, &job);
    variant->unlinked |= index_needs_linking(index);
    EACH (Trial *, trial, trials)
        if (!(*trial)->skipped)
            extract(scope, index, job, *trial);
    release(working);
}

const char *trial_write(Scope *scope, const Trial *trial, const char *module, Candidate *candidate)
{
    if (candidate->kind == CAP_AS_IS)
        return module;
    Job job = job_on(scope, module, trial, candidate);
    job.output = output_into(scope, temp_file(scope, ".ptx"));
    Outcome outcome = job_run(scope, &job);
    source_close(job.source);
    EACH (const Finding, finding, outcome.findings->list)
        if (finding->error) {
            candidate->refusal = finding->message;
            return NULL;
        }
    return output_finish(job.output)->path;
}

static CubinKernel kernel_of(Scope *scope, const Trial *trial, const Assembly *assembly)
{
    Assembled assembled = assembled_read(scope, assembly);
    return assembled_kernel(&assembled, trial->variant->image->name, trial->symbol);
}

/* Temporary files with the build's other relocatable cubins for the variant's architecture. */
static Strings other_cubins(Scope *scope, const Variant *variant)
{
    Strings paths = {0};
    EACH (const Image, image, variant->image->artifact->images) {
        if (image->kind != IMAGE_CUBIN || !image->relocatable || image->target != variant->arch ||
            image->container == variant->image->container)
            continue;
        Temp *file = temp_file(scope, ".cubin");
        Scope *loading = scope_child(scope);
        file_write(file->fd, extent_bytes(loading, image_load(loading, image)), file->path);
        release(loading);
        temp_close(file);
        PUSH(scope, paths) = file->path;
    }
    return paths;
}

/* Alone if that will do, and else with the rest of its binary. Returns why it cannot, or NULL. */
static const char *link_kernel(Scope *scope, const Ptxas *ptxas, const Trial *trial,
                               Assembly *assembly)
{
    Link link = {trial->variant->arch, trial->symbol};
    Str error = nvlink_assembly(scope, ptxas, link, assembly);
    if (nvlink_undefined(error).len && (link.cubins = other_cubins(scope, trial->variant)).len)
        error = nvlink_assembly(scope, ptxas, link, assembly);
    Str undefined = nvlink_undefined(error);
    if (!undefined.len)
        return error.len ? format(scope, "nvlink: %.*s", STR_ARG(error)) : NULL;
    Buf name = {.scope = scope};
    readable_name(&name, copy_str(scope, undefined));
    return format(scope, "it needs '%.100s' from another file; tune a library that has both",
                  buf_text(&name));
}

/* Sets the measurement and returns NULL, or returns why there is none to go by. */
static const char *read_figures(Scope *scope, const Ptxas *ptxas, const Trial *trial,
                                Assembly assembly, Candidate *candidate)
{
    const Target *arch = trial->variant->arch;
    CubinKernel kernel = kernel_of(scope, trial, &assembly);
    /* ptxas may let a callee exceed the cap, and leave it to the linker to refuse. */
    bool exceeds = candidate->kind == CAP_SET && kernel.resources.registers > candidate->cap;
    if (assembly.unlinked && assembly.cubin.len && (kernel.why_unknown || exceeds)) {
        const char *refusal = link_kernel(scope, ptxas, trial, &assembly);
        if (refusal)
            return refusal;
        kernel = kernel_of(scope, trial, &assembly);
    }
    Tuning tuning = candidate_tuning(candidate, trial->tuning);
    Measurement measurement = measurement_of(&kernel.resources, &tuning, arch, trial->launch);
    if (!has_occupancy(&measurement) || resources_spills(&kernel.resources) == UNKNOWN)
        return kernel.why_unknown ? kernel.why_unknown : "ptxas does not give all its figures";
    candidate->measurement = measurement;
    return NULL;
}

static void measure(Scope *scope, const Ptxas *ptxas, const Trial *trial, Candidate *candidate)
{
    const Variant *variant = trial->variant;
    const char *path = trial_write(scope, trial, trial->file, candidate);
    if (!path)
        return;
    Assembly assembly = ptxas_assemble(scope, ptxas, path, variant->arch, variant->unlinked);
    if (!assembly.accepted) {
        Str error = ptxas_first_error(scope, assembly.output);
        candidate->refusal = format(scope, "ptxas: %.*s", STR_ARG(error));
        return;
    }
    candidate->refusal = read_figures(scope, ptxas, trial, assembly, candidate);
    candidate->unknown = candidate->refusal != NULL;
}

void trial_assemble(Scope *scope, const Ptxas *ptxas, const Trial *trial, Candidate *candidate)
{
    Scope *working = scope_child(scope);
    measure(working, ptxas, trial, candidate);
    if (candidate->refusal)
        candidate->refusal = copy_str(scope, str_of(candidate->refusal));
    release(working);
}

#include "measure/assemble_image.h"

#include "base/pool.h"
#include "binary/artifact.h"
#include "measure/assembled.h"
#include "verify/ptxas_verdict.h"

/* One run of ptxas. */
typedef struct {
    const char *path; /* a temporary file; NULL if there is nothing to assemble */
    const Target *arch;
    Assembly assembly;
} Side;

/* The image on one architecture. */
typedef struct {
    Scope *kept, *scratch;
    const Assembler *assembler;
    const Policy *policy;
    Measured *module;
    Setup setup;
    Job job;
    Edits edits;
    Matcher *matcher;    /* for PTX in a binary, whose job has no policy; otherwise NULL */
    VEC(Tuning) untuned; /* for each row, its directives in the input */
    Side now, before;
} Unit;

static void restart(void *context)
{
    Unit *unit = context;
    unit->module->rows.len = unit->untuned.len = 0;
}

static void add_kernel(void *context, const Kernel *kernel)
{
    Unit *unit = context;
    Place place = kernel->place;
    place.subject.kernel = kernel->name;
    const Wanted *wanted =
        unit->matcher ? matcher_run(unit->matcher, kernel->name, kernel->tuning) : kernel->wanted;
    row_match(unit->kept, row_add(unit->kept, unit->module, place, kernel->tuning), wanted,
              unit->assembler->flags);
    PUSH(unit->scratch, unit->untuned) = *kernel->before;
}

static const Policy *without_rules(Scope *scope, const Policy *policy)
{
    Policy *none = policy_load(scope, NULL);
    none->lint = policy->lint;
    policy_finish(none);
    return none;
}

/* Returns the path of the result, which is on `scratch`, or NULL if there are errors. */
static const char *write_module(Scope *kept, Scope *scratch, Job job, Outcome *outcome)
{
    job.output = output_into(scratch, temp_file(scratch, ".ptx"));
    *outcome = job_run(kept, &job);
    const char *path = outcome->findings->errors ? NULL : output_finish(job.output)->path;
    release(job.output);
    return path;
}

/* For a fair comparison both sides are assembled for one architecture, if the input allows that. */
static void prepare_before(Unit *unit)
{
    Scope *scope = unit->scratch;
    Job job = {&(Setup){without_rules(scope, unit->policy), .verified = true}, unit->job.source,
               unit->job.path};
    Outcome input;
    const char *path = write_module(scope, scope, job, &input);
    const Target *target = input.result.target, *arch = unit->now.arch;
    if (target && !target_runs_on(target, arch))
        arch = ptxas_nearest_arch(unit->assembler->ptxas, target);
    if (arch)
        unit->before = (Side){path, arch};
}

/* `asked` is NULL, or points to the architecture. */
static void set_up(Unit *unit, const Image *image, const Target **asked)
{
    unit->setup = *unit->job.setup;
    unit->setup.archs = (Archs){asked, asked != NULL};
    unit->setup.verified = unit->assembler->ptxas != NULL;
    unit->job.setup = &unit->setup;
    unit->job.arch = asked ? *asked : NULL;
    unit->edits.text.scope = unit->scratch;
    unit->job.edits = &unit->edits;
    if (image->artifact->binary) {
        unit->matcher =
            matcher_new(unit->kept, unit->policy, unit->job.path, asked ? *asked : image->target);
        unit->setup.policy = without_rules(unit->kept, unit->policy);
        unit->setup.injection = NULL;
    }
}

static void prepare(Unit *unit, const Image *image)
{
    const Ptxas *ptxas = unit->assembler->ptxas;
    Measured *module = unit->module = alloc(unit->kept, sizeof *module);
    Job job = unit->job;
    job.observer = (Observer){restart, NULL, add_kernel, unit};
    const char *path = write_module(unit->kept, unit->scratch, job, &module->outcome);
    if (unit->matcher)
        module->outcome.usage = unit->matcher->usage;
    module->image = image;
    if (!path)
        return;
    module->target = job.arch ? job.arch : module->outcome.result.target;
    if (ptxas)
        module->target = ptxas_arch(ptxas, module->outcome.result.target, job.arch);
    module->arch =
        module->target ? arch_name(module->target->sm, module->target->suffix) : image->arch;
    unit->now = (Side){path, module->target};
    if (ptxas && unit->setup.policy->path && module->outcome.changed)
        prepare_before(unit);
}

typedef struct {
    Scope *scope;
    const Image *image;
    const Ptxas *ptxas;
    VEC(Side *) sides;
    const Unit *units;
    size_t unit_count;
} Batch;

static void assemble_side(Task *task, void *context)
{
    const Batch *batch = context;
    Side *side = batch->sides.at[task->index];
    Scope *scope = task->result = scope_child(&task->scope);
    side->assembly =
        ptxas_assemble(scope, batch->ptxas, side->path, side->arch, batch->image->relocatable);
}

static bool is_before(const Batch *batch, const Side *side)
{
    for (size_t i = 0; i < batch->unit_count; i++)
        if (side == &batch->units[i].before)
            return true;
    return false;
}

/* The input need not assemble, since the policy may be what mends it. */
static void keep_side(Task *task, void *context)
{
    const Batch *batch = context;
    if (!task->error)
        adopt(batch->scope, task->result);
    else if (!is_before(batch, batch->sides.at[task->index]))
        fail("%s", task->error);
}

static void assemble_all(Scope *scope, const Image *image, Unit *units, size_t count)
{
    const Assembler *assembler = units->assembler;
    Batch batch = {scope, image, assembler->ptxas, .units = units, .unit_count = count};
    for (Unit *unit = units; unit < units + count; unit++) {
        if (unit->now.path)
            PUSH(scope, batch.sides) = &unit->now;
        if (unit->before.path)
            PUSH(scope, batch.sides) = &unit->before;
    }
    pool_run(scope, &(Work){batch.sides.len, assembler->jobs, assembler->progress, assemble_side,
                            keep_side, &batch});
}

static void measure_before(Unit *unit)
{
    Measured *module = unit->module;
    module->before_arch = unit->before.arch;
    module->before_refused = !unit->before.assembly.accepted;
    if (module->before_refused)
        return;
    Assembled assembled = assembled_read(unit->scratch, &unit->before.assembly);
    Measurement *before = alloc(unit->kept, module->rows.len * sizeof *before);
    for (size_t i = 0; i < module->rows.len; i++) {
        Row *row = &module->rows.at[i];
        if (!assembled_has(&assembled, row_symbol(row)))
            continue;
        CubinKernel code = assembled_kernel(&assembled, module->image->name, row_symbol(row));
        before[i] = row_measurement(row, &code, &unit->untuned.at[i], unit->before.arch);
        row->before = &before[i];
    }
}

static void measure(Unit *unit)
{
    Measured *module = unit->module;
    const Assembly *assembly = &unit->now.assembly;
    if (!assembly->accepted) {
        Rewritten rewritten = {&unit->job, unit->now.path, &unit->edits,
                               module->outcome.result.target};
        verdict_add(unit->scratch, unit->assembler->ptxas, &rewritten, unit->now.arch, *assembly,
                    module->outcome.findings);
        return;
    }
    Assembled assembled = assembled_read(unit->scratch, assembly);
    module->toolkit = assembled.toolkit;
    module->unlinked = assembled.unlinked;
    EACH (Row, row, module->rows) {
        CubinKernel code = assembled_kernel(&assembled, module->image->name, row_symbol(row));
        row_measure(row, &code);
        if (unit->setup.policy->path && !module->outcome.changed)
            row->before = &row->now;
    }
    module->measured = true;
    if (unit->before.path)
        measure_before(unit);
}

static void leave_unknown(Measured *module)
{
    const CubinKernel code = {
        .resources = {UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN},
        .why_unknown = "it is only PTX, and there is no ptxas to assemble it",
        .register_cap = UNKNOWN};
    EACH (Row, row, module->rows)
        row_measure(row, &code);
    module->measured = true;
}

static void conclude(Unit *unit)
{
    if (!unit->now.path)
        verdict_withhold(unit->module->outcome.findings);
    else if (unit->assembler->ptxas)
        measure(unit);
    else
        leave_unknown(unit->module);
    if (!unit->module->measured)
        unit->module->rows.len = 0;
}

Modules assemble_image(Scope *scope, const Image *image, Job job, const Assembler *assembler)
{
    Scope *scratch = scope_child(scope);
    Archs archs = assembler->archs;
    size_t count = archs.len ? archs.len : 1;
    Unit *units = alloc(scratch, count * sizeof *units);
    job.source->reread = true;
    for (size_t i = 0; i < count; i++) {
        units[i] = (Unit){scope, scratch, assembler, job.setup->policy, .job = job};
        set_up(&units[i], image, archs.len ? &archs.at[i] : NULL);
        prepare(&units[i], image);
    }
    if (assembler->ptxas)
        assemble_all(scratch, image, units, count);
    Modules modules = {0};
    for (size_t i = 0; i < count; i++) {
        conclude(&units[i]);
        PUSH(scope, modules) = units[i].module;
    }
    release(scratch);
    return modules;
}

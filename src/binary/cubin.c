#include "binary/cubin.h"

#include "binary/functions.h"
#include "isa/runtime.h"

/* The first toolkit that marks spill instructions. */
enum { MARKS_SPILLS_SINCE = 126 };
/* Limits on what a lying cubin can cost. */
enum { WALK_STEPS_MAX = 1 << 26, CALL_DEPTH_MAX = 1000, SYMBOL_COPIES_MAX = 2 };
/* The layout of the ELF header's flags changed with this version. */
enum { NEW_ABI = 8, OLD_ARCH_SPECIFIC = 0x800 };

/* What follows `lead` in the note in which ptxas or nvlink records its release and options. */
static Str tool_note_after(const Elf *elf, const char *lead)
{
    for (size_t i = 1; i < elf->section_count; i++) {
        ElfSection section = elf_section(elf, i);
        if (strcmp(section.name, ".note.nv.tkinfo") != 0)
            continue;
        Str rest = str_past(elf_bytes(elf, &section), lead);
        return rest.ptr ? rest : STR("");
    }
    return STR("");
}

ArchName cubin_arch(const Elf *elf)
{
    if (elf->abi_version < NEW_ABI)
        return arch_name(elf->flags & 0xff, elf->flags & OLD_ARCH_SPECIFIC ? 'a' : '\0');
    Str options = tool_note_after(elf, "-arch ");
    return arch_name(elf->flags >> 8 & 0xff, arch_name_of(str_cut(&options, ' ')).suffix);
}

static unsigned toolkit_of(const Elf *elf)
{
    if (elf->abi_version < NEW_ABI)
        return elf->version;
    Str release = tool_note_after(elf, "release ");
    return version_parse(str_cut(&release, ','));
}

typedef struct {
    Cubin *cubin;
    const char *name;
    CubinFunctions functions;
    Scope *scope; /* for what the reading needs and the result does not */
    VEC(CubinFunction *) reached;
    bool reached_indirectly; /* so that `reached` may hold too many */
    size_t steps;
    CubinKernel *kernel;
} Measurer;

static const char recursion[] = "it recurses, so its stack has no bound";

static void set_unknown(Measurer *measurer, unsigned *figure, const char *why)
{
    *figure = UNKNOWN;
    if (!measurer->kernel->why_unknown)
        measurer->kernel->why_unknown = why;
}

/* Why the spill instructions in the section of `owner` cannot be found; NULL if they can. */
static const char *why_no_marks(const Measurer *measurer, const CubinFunction *owner)
{
    if (measurer->cubin->arch.sm < ENCODING_KNOWN_SINCE)
        return "spills cannot be read from code for GPUs before sm_70";
    if (owner->toolkit < MARKS_SPILLS_SINCE)
        return "it was built before CUDA 12.6, whose ptxas is the first to mark spills";
    return owner->spills_unreadable ? "its spill instructions are of an unknown form" : NULL;
}

/* Without a frame there is nowhere to spill to. A helper spills into its own, or its owner's. */
static const char *why_no_spills(const Measurer *measurer, const CubinFunction *function)
{
    const CubinFunction *owner = function->owner;
    if (!owner)
        return "the cubin does not have its code";
    bool frameless = !function->frame && !owner->frame && !owner->spills_unreadable;
    return frameless ? NULL : why_no_marks(measurer, owner);
}

static void reach(Measurer *measurer, CubinFunction *function)
{
    size_t walk = measurer->cubin->kernels.len;
    if (++measurer->steps > WALK_STEPS_MAX)
        fail("'%s' is too large: its call graph takes more than %d steps", measurer->name,
             WALK_STEPS_MAX);
    if (function->visited != walk)
        PUSH(measurer->scope, measurer->reached) = function;
    function->visited = walk;
}

/* A call through a pointer may reach any function whose address is taken. */
static void reach_indirectly(Measurer *measurer)
{
    measurer->reached_indirectly = true;
    EACH (CubinFunction *, target, measurer->functions.address_taken)
        if (!(*target)->is_kernel)
            reach(measurer, *target);
}

static void reach_all(Measurer *measurer, CubinFunction *kernel)
{
    measurer->reached.len = 0;
    measurer->reached_indirectly = false;
    reach(measurer, kernel);
    for (size_t i = 0; i < measurer->reached.len; i++) {
        const CubinFunction *function = measurer->reached.at[i];
        EACH (CubinFunction *, helper, function->helpers)
            reach(measurer, *helper);
        EACH (CubinFunction *, callee, function->callees)
            reach(measurer, *callee);
        if (function->calls_indirectly && !measurer->reached_indirectly)
            reach_indirectly(measurer);
    }
}

static void add_callee(Measurer *measurer, const CubinFunction *callee)
{
    unsigned *sum = &measurer->kernel->resources.callee_spill_stores;
    if (!callee->owner) /* the driver supplies it, as it does printf */
        return;
    const char *why = why_no_spills(measurer, callee);
    unsigned saved = callee->frame ? callee->saved_bytes : 0;
    if (!why && saved == UNKNOWN)
        why = "a callee does not record which registers it saves";
    if (why)
        set_unknown(measurer, sum, why);
    else
        *sum = figure_sum(*sum, figure_sum(callee->spill_stores, saved));
}

static bool reaches_other_objects(const Measurer *measurer)
{
    EACH (CubinFunction *, function, measurer->reached)
        if (!(*function)->owner && !is_system_call(str_of((*function)->symbol.name)))
            return true;
    return measurer->reached_indirectly;
}

static unsigned most(unsigned a, unsigned b)
{
    return a > b ? a : b;
}

/* As nvlink will sum it. A function that is reached again from itself finds UNKNOWN there. */
static unsigned deepest_stack(CubinFunction *function, unsigned depth)
{
    if (!function->owner)
        return 0;
    if (function->stack_summed || depth == CALL_DEPTH_MAX)
        return function->stack_summed ? function->total_stack : UNKNOWN;
    function->stack_summed = true;
    function->total_stack = UNKNOWN;
    unsigned below = 0;
    EACH (CubinFunction *, callee, function->callees)
        below = most(below, deepest_stack(*callee, depth + 1));
    return function->total_stack = figure_sum(function->frame, below);
}

/* The figures that the device link will give, as far as this object settles them. */
static void foresee_link(Measurer *measurer, CubinFunction *kernel)
{
    const char *why = "it is not device-linked yet";
    Resources *resources = &measurer->kernel->resources;
    if (reaches_other_objects(measurer)) {
        unsigned *figures[] = {&resources->registers, &resources->barriers, &resources->shared,
                               &resources->callee_spill_stores, &resources->total_stack};
        for (size_t i = 0; i < COUNT(figures); i++)
            set_unknown(measurer, figures[i], why);
        return;
    }
    bool shared_open = kernel->shared == UNKNOWN;
    for (size_t i = 1; i < measurer->reached.len; i++) {
        const CubinFunction *callee = measurer->reached.at[i];
        if (callee->owner == callee)
            resources->registers = most(resources->registers, callee->registers);
        resources->barriers = most(resources->barriers, callee->barriers);
        shared_open |= callee->shared > 0;
    }
    resources->total_stack = deepest_stack(kernel, 0);
    if (resources->total_stack == UNKNOWN)
        set_unknown(measurer, &resources->total_stack, recursion);
    if (resources->registers == UNKNOWN)
        set_unknown(measurer, &resources->registers, why);
    if (shared_open)
        set_unknown(measurer, &resources->shared, why);
}

/* With recursion, nvlink states no total, and ptxas one that leaves out every callee. */
static bool recurses(const Measurer *measurer, const CubinFunction *kernel)
{
    if (kernel->total_stack != kernel->frame)
        return kernel->total_stack == UNKNOWN;
    EACH (CubinFunction *, reached, measurer->reached) {
        const CubinFunction *callee = *reached;
        bool certain = callee->owner == kernel || (callee->owner && !measurer->reached_indirectly);
        if (callee != kernel && certain && callee->frame && callee->frame != UNKNOWN)
            return true;
    }
    return false;
}

static void add_callees(Measurer *measurer, CubinFunction *kernel)
{
    reach_all(measurer, kernel);
    if (!measurer->cubin->linked)
        foresee_link(measurer, kernel);
    else if (recurses(measurer, kernel))
        set_unknown(measurer, &measurer->kernel->resources.total_stack, recursion);
    for (size_t i = 1; i < measurer->reached.len; i++)
        add_callee(measurer, measurer->reached.at[i]);
}

static void measure_kernel(Measurer *measurer, CubinFunction *function)
{
    CubinKernel *kernel = measurer->kernel;
    kernel->resources = (Resources){.registers = function->registers,
                                    .barriers = function->barriers,
                                    .spill_stores = function->spill_stores,
                                    .spill_loads = function->spill_loads,
                                    .stack = function->frame,
                                    .shared = function->shared,
                                    .total_stack = function->total_stack};
    kernel->register_cap = function->register_cap;
    if (function->tuning)
        kernel->tuning = *function->tuning;
    if (function->registers == UNKNOWN || function->frame == UNKNOWN)
        kernel->why_unknown = "the cubin does not state its figures";
    const char *why = why_no_spills(measurer, function);
    if (why) {
        set_unknown(measurer, &kernel->resources.spill_stores, why);
        set_unknown(measurer, &kernel->resources.spill_loads, why);
    }
    add_callees(measurer, function);
}

/* `arch` is NULL if no fatbin states it. */
static Cubin read_cubin(Scope *scope, Scope *reading, Extent file, const ArchName *arch)
{
    Elf elf = elf_open(reading, file);
    if (elf.machine != ELF_MACHINE_CUDA)
        damaged(file.name, "it is not a cubin");
    Cubin cubin = {.arch = arch ? *arch : cubin_arch(&elf),
                   .toolkit = toolkit_of(&elf),
                   .linked = elf.type != ELF_RELOCATABLE};
    cubin.target = target_find(str_of(cubin.arch.text));
    Measurer measurer = {&cubin, file.name, cubin_functions(&elf, cubin.arch.sm), reading};
    uint64_t copied = 0;
    /* ptxas lists the last kernel of the source first. */
    for (size_t i = measurer.functions.all.len; i-- > 0;) {
        CubinFunction *function = &measurer.functions.all.at[i];
        if (!function->is_kernel)
            continue;
        copied += strlen(function->symbol.name);
        if (copied > SYMBOL_COPIES_MAX * file.size)
            damaged(file.name, "the names of its kernels overlap");
        const char *symbol = copy_str(scope, str_of(function->symbol.name));
        measurer.kernel = &PUSH(scope, cubin.kernels);
        *measurer.kernel = (CubinKernel){symbol};
        measure_kernel(&measurer, function);
    }
    release(reading);
    return cubin;
}

Cubin cubin_read(Scope *scope, const Image *image)
{
    Scope *reading = scope_child(scope);
    return read_cubin(scope, reading, image_load(reading, image), &image->arch);
}

Cubin cubin_read_file(Scope *scope, const char *path)
{
    Scope *reading = scope_child(scope);
    return read_cubin(scope, reading, extent_open(reading, path, path), NULL);
}

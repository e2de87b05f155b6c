/* Sums of memory: each kernel's shared memory with that of its callees, and the constant bank. */
#include "validate/state.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    STATIC_SHARED_MAX = 48 * KIB,
    CONSTANT_BANK = 64 * KIB,
    /* Many kernels that share a deep call graph would take quadratic time; the rest go unsummed. */
    STEPS_MAX = 20000000,
};

static uint64_t saturating_sum(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

/* ptxas gives room to an .extern variable too, if it has a size, and none to a negative size. */
static uint64_t bytes_in(const Symbol *symbol, Keyword space)
{
    const VarDecl *decl = symbol_in_space(symbol, space);
    if (!decl || decl_size(decl) > INT64_MAX)
        return 0;
    return decl_size(decl) * (symbol->declaration.is_range ? symbol->declaration.count : 1);
}

/* The variables that take room in `space`, in the order of the module. */
static SymbolIds variables_in(Scope *scope, const NameTable *names, Keyword space)
{
    SymbolIds variables = {0};
    for (SymbolId id = 1; id <= symbol_count(names); id++)
        if (bytes_in(symbol_at(names, id), space))
            PUSH(scope, variables) = id;
    return variables;
}

typedef struct {
    uint64_t bytes, largest_bytes;
    SymbolId largest;
} Footprint;

static void add_variable(Footprint *footprint, const NameTable *names, SymbolId id)
{
    const Symbol *variable = symbol_at(names, id);
    const VarDecl *decl = &variable->declaration.type->decl;
    uint64_t bytes = bytes_in(variable, decl->space),
             padding = -footprint->bytes & (decl->align - 1);
    footprint->bytes = saturating_sum(saturating_sum(footprint->bytes, padding), bytes);
    if (bytes > footprint->largest_bytes) {
        footprint->largest_bytes = bytes;
        footprint->largest = id;
    }
}

/* ptxas places the variables that have a linkage first, and then the rest, each in their order. */
static Footprint lay_out(const NameTable *names, SymbolIds variables)
{
    Footprint footprint = {0};
    EACH (const SymbolId, id, variables)
        if (symbol_at(names, *id)->linkage)
            add_variable(&footprint, names, *id);
    EACH (const SymbolId, id, variables)
        if (!symbol_at(names, *id)->linkage)
            add_variable(&footprint, names, *id);
    return footprint;
}

typedef struct {
    const NameTable *names;
    const SymbolId *leads_to_shared;
    SymbolId *visited_by, *reached_from;
    SymbolIds stack, found;
    size_t steps;
} SharedWalk;

/* Follows calls, addresses and tables of addresses. A launched kernel has its own memory. */
static void find_shared(Scope *scope, SharedWalk *walk, SymbolId kernel)
{
    walk->found.len = 0;
    PUSH(scope, walk->stack) = kernel;
    while (walk->stack.len) {
        SymbolId user = walk->stack.at[--walk->stack.len];
        EACH_EDGE (edge, walk->names, user) {
            const Symbol *symbol = symbol_at(walk->names, edge->to);
            walk->steps++;
            if (!edge->kinds || !walk->leads_to_shared[edge->to] ||
                walk->visited_by[edge->to] == kernel)
                continue;
            walk->visited_by[edge->to] = kernel;
            walk->reached_from[edge->to] = user;
            if (symbol_in_space(symbol, KW_SHARED))
                PUSH(scope, walk->found) = edge->to;
            else if (!symbol_is(symbol, OPERAND_KERNEL))
                PUSH(scope, walk->stack) = edge->to;
        }
    }
}

static int by_id(const void *first, const void *second)
{
    const SymbolId *a = first, *b = second;
    return compare_numbers(*a, *b);
}

/* Where the bodies of several .funcs declare one name, ptxas 13.2 makes room only for the first. */
static void drop_namesakes(Scope *scope, SharedWalk *walk)
{
    const NameTable *names = walk->names;
    Map owner_of_name = MAP(scope_child(scope), SymbolId);
    size_t kept = 0;
    EACH (const SymbolId, id, walk->found) {
        const Symbol *variable = symbol_at(names, *id);
        SymbolId owner = walk->reached_from[*id];
        if (variable->is_local && symbol_is(symbol_at(names, owner), OPERAND_FUNCTION)) {
            SymbolId *first = map_add(&owner_of_name, digest_of(str_of(variable->name)), NULL);
            if (*first && *first != owner)
                continue;
            *first = owner;
        }
        walk->found.at[kept++] = *id;
    }
    walk->found.len = kept;
    release(owner_of_name.scope);
}

static void measure_kernels(Scope *scope, Validator *v, SymbolIds variables)
{
    const NameTable *names = v->setup.names;
    SharedWalk walk = {names, mark_users(scope, names, variables), marks_new(scope, names),
                       marks_new(scope, names)};
    EACH (KernelRecord, kernel, v->kernels) {
        if (walk.steps >= STEPS_MAX)
            return;
        find_shared(scope, &walk, kernel->symbol);
        if (!walk.found.len)
            continue;
        qsort(walk.found.at, walk.found.len, sizeof(SymbolId), by_id);
        Footprint footprint = lay_out(names, walk.found);
        kernel->shared = footprint.bytes;
        kernel->largest_shared = footprint.largest;
        drop_namesakes(scope, &walk);
        kernel->least_shared = lay_out(names, walk.found).bytes;
    }
}

/* Where all the module's variables fit together, however they are padded, so do each kernel's. */
void measure_shared(Validator *v)
{
    if (!v->kernels.len)
        return;
    Scope *scope = scope_child(v->scope);
    SymbolIds variables = variables_in(scope, v->setup.names, KW_SHARED);
    uint64_t most = 0;
    EACH (const SymbolId, id, variables) {
        const Symbol *variable = symbol_at(v->setup.names, *id);
        most = saturating_sum(saturating_sum(most, variable->declaration.type->decl.align),
                              bytes_in(variable, KW_SHARED));
    }
    if (most > STATIC_SHARED_MAX)
        measure_kernels(scope, v, variables);
    release(scope);
}

/* An "a" target may have all of its shared memory, less the system's 1 KiB, as static. */
static uint64_t static_shared_limit(const Target *arch)
{
    return arch->suffix == 'a' ? (uint64_t)(arch->chip.shared_kib - 1) * KIB : STATIC_SHARED_MAX;
}

/* ptxas compares only the low 32 bits of the sum, as a signed number. */
static bool is_overlooked(const KernelRecord *kernel, const Target *arch)
{
    return (int32_t)(uint32_t)kernel->least_shared <= (int64_t)static_shared_limit(arch);
}

const KernelRecord *shared_overflow(const Validator *v, const Target *arch)
{
    EACH (const KernelRecord, kernel, v->kernels)
        if (kernel->shared > static_shared_limit(arch))
            return kernel;
    return NULL;
}

/* Whether it is the policy's target that the kernel does not fit. */
static bool fitted_input_target(const Validator *v, const KernelRecord *kernel)
{
    return !v->setup.archs.len && v->input.target &&
           kernel->shared <= static_shared_limit(v->input.target);
}

static void check_static_shared(const Validator *v, const KernelRecord *kernel)
{
    EACH (const Target *, arch, v->limits) {
        if (kernel->shared <= static_shared_limit(*arch))
            continue;
        Place place = in_kernel(v, kernel, symbol_place(v, kernel->largest_shared));
        bool overlooked = is_overlooked(kernel, *arch) && !fitted_input_target(v, kernel);
        Finding *finding =
            diagnose(v->setup.findings, overlooked ? RULE_DUBIOUS_CODE : RULE_MEMORY_LIMIT, place,
                     "%" PRIu64 " bytes of static shared memory, and %s allows %" PRIu64,
                     kernel->shared, (*arch)->name, static_shared_limit(*arch));
        if (overlooked)
            with_note(finding, "ptxas may miscount this, and let the variables overlap");
        if (fitted_input_target(v, kernel))
            with_cause(finding, target_cause_of(v, kernel));
        with_help(
            finding,
            "make this array smaller, or dynamic: .extern .shared, with its size given at launch");
        return;
    }
}

static void check_dynamic_shared(Scope *scope, const Validator *v)
{
    const NameTable *names = v->setup.names;
    SymbolIds dynamic = {0};
    for (SymbolId id = 1; id <= symbol_count(names); id++) {
        const VarDecl *decl = symbol_in_space(symbol_at(names, id), KW_SHARED);
        if (decl && !decl->count)
            PUSH(scope, dynamic) = id;
    }
    EACH (const Fact, fact, v->facts)
        if (fact->kind == FACT_SHARED_POINTER)
            PUSH(scope, dynamic) = fact->function;
    const SymbolId *uses_dynamic = mark_users(scope, names, dynamic);
    EACH (const KernelRecord, kernel, v->kernels) {
        const StaticSharedPragma *use = kernel->static_shared;
        if (use && uses_dynamic[kernel->symbol])
            with_help(
                with_cause(
                    diagnose(v->setup.findings, RULE_INVALID_PRAGMA, use->place,
                             "\"%s\" is not allowed in a kernel that uses dynamic shared memory",
                             use->pragma->feature.name),
                    use->cause),
                "leave the pragma out for this kernel");
    }
}

/* Every variable takes room in the bank, whether it is used or not. */
static void check_constant_bank(const Validator *v)
{
    const NameTable *names = v->setup.names;
    Footprint footprint = lay_out(names, variables_in(v->scope, names, KW_CONST));
    if (footprint.bytes > CONSTANT_BANK)
        with_help(
            diagnose(v->setup.findings, RULE_MEMORY_LIMIT, symbol_place(v, footprint.largest),
                     "the module's .const variables take %" PRIu64
                     " bytes, and the constant bank has %d",
                     footprint.bytes, CONSTANT_BANK),
            "move this one, the largest, to .global; ld.global.nc reads it through a cache too");
}

void check_memory(const Validator *v)
{
    bool any_pragma = false;
    EACH (const KernelRecord, kernel, v->kernels) {
        check_static_shared(v, kernel);
        any_pragma |= kernel->static_shared != NULL;
    }
    if (any_pragma)
        check_dynamic_shared(v->scope, v);
    /* While PTX had explicit banks, a module could spread its constants over several. */
    if (v->has_constants && v->context.version >= syntaxes[SYNTAX_CONST_BANK].removed)
        check_constant_bank(v);
}

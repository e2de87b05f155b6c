/* Sums of memory: each kernel's shared memory with that of its callees, and the constant bank. */
#include "validate/state.h"

#include <inttypes.h>

enum {
    KIB = 1024,
    STATIC_SHARED_MAX = 48 * KIB,
    CONSTANT_BANK = 64 * KIB,
    /* Many kernels that share a deep call graph would take quadratic time; the rest go unsummed. */
    STEPS_MAX = 20000000,
};

static uint64_t saturating_sum(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

/* The bytes that the module itself gives a symbol in `space`. */
static uint64_t bytes_in(const Symbol *symbol, Keyword space)
{
    const VarDecl *decl = symbol_in_space(symbol, space);
    if (!decl || !symbol->defined)
        return 0;
    return decl_size(decl) * (symbol->declaration.is_range ? symbol->declaration.count : 1);
}

typedef struct {
    const NameTable *names;
    const SymbolId *leads_to_shared;
    SymbolId *visited_by;
    SymbolIds stack;
    size_t steps;
} SharedWalk;

/* A kernel that another launches, or a function in a table, has memory of its own. */
static void sum_shared(Scope *scope, SharedWalk *walk, KernelRecord *kernel)
{
    uint64_t largest = 0;
    PUSH(scope, walk->stack) = kernel->symbol;
    while (walk->stack.len) {
        SymbolId user = walk->stack.at[--walk->stack.len];
        EACH_EDGE (edge, walk->names, user) {
            const Symbol *symbol = symbol_at(walk->names, edge->to);
            walk->steps++;
            if (!edge->kinds || !walk->leads_to_shared[edge->to] ||
                walk->visited_by[edge->to] == kernel->symbol)
                continue;
            walk->visited_by[edge->to] = kernel->symbol;
            uint64_t bytes = bytes_in(symbol, KW_SHARED);
            kernel->shared = saturating_sum(kernel->shared, bytes);
            if (bytes > largest) {
                largest = bytes;
                kernel->largest_shared = edge->to;
            }
            if (symbol_is(symbol, OPERAND_FUNCTION))
                PUSH(scope, walk->stack) = edge->to;
        }
    }
}

void measure_shared(Validator *v)
{
    const NameTable *names = v->setup.names;
    Scope *scope = scope_child(v->scope);
    SymbolIds variables = {0};
    uint64_t total = 0;
    for (SymbolId id = 1; v->kernels.len && id <= symbol_count(names); id++) {
        uint64_t bytes = bytes_in(symbol_at(names, id), KW_SHARED);
        total = saturating_sum(total, bytes);
        if (bytes)
            PUSH(scope, variables) = id;
    }
    if (total > STATIC_SHARED_MAX) {
        SharedWalk walk = {names, mark_users(scope, names, variables), marks_new(scope, names)};
        EACH (KernelRecord, kernel, v->kernels)
            if (walk.steps < STEPS_MAX)
                sum_shared(scope, &walk, kernel);
    }
    release(scope);
}

/* An "a" target may have all of its shared memory, less the system's 1 KiB, as static. */
static uint64_t static_shared_limit(const Target *arch)
{
    return arch->suffix == 'a' ? (uint64_t)(arch->chip.shared_kib - 1) * KIB : STATIC_SHARED_MAX;
}

bool shared_fits(const Validator *v, const Target *arch)
{
    EACH (const KernelRecord, kernel, v->kernels)
        if (kernel->shared > static_shared_limit(arch))
            return false;
    return true;
}

static void check_static_shared(const Validator *v, const KernelRecord *kernel)
{
    EACH (const Target *, arch, v->limits) {
        if (kernel->shared <= static_shared_limit(*arch))
            continue;
        Place place = in_kernel(v, kernel, symbol_place(v, kernel->largest_shared));
        with_help(
            diagnose(v->setup.findings, RULE_MEMORY_LIMIT, place,
                     "%" PRIu64 " bytes of static shared memory, and %s allows %" PRIu64,
                     kernel->shared, (*arch)->name, static_shared_limit(*arch)),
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

/* ptxas lays the variables out in order, whether they are used or not. */
static void check_constant_bank(const Validator *v)
{
    const NameTable *names = v->setup.names;
    uint64_t total = 0, largest = 0;
    SymbolId blamed = 0;
    for (SymbolId id = 1; id <= symbol_count(names); id++) {
        const Symbol *symbol = symbol_at(names, id);
        uint64_t bytes = bytes_in(symbol, KW_CONST);
        if (!bytes)
            continue;
        uint64_t padding = -total & (symbol->declaration.type->decl.align - 1);
        total = saturating_sum(saturating_sum(total, padding), bytes);
        if (bytes > largest) {
            largest = bytes;
            blamed = id;
        }
    }
    if (total > CONSTANT_BANK)
        with_help(
            diagnose(v->setup.findings, RULE_MEMORY_LIMIT, symbol_place(v, blamed),
                     "the module's .const variables take %" PRIu64
                     " bytes, and the constant bank has %d",
                     total, CONSTANT_BANK),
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
    /* Before, a module could spread its constants over several banks. */
    if (v->has_constants && v->context.version >= syntaxes[SYNTAX_CONST_BANK].removed)
        check_constant_bank(v);
}

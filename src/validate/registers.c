/* A kernel's register cap against what its code, and that of its callees, asks for. */
#include "validate/state.h"

#include "isa/runtime.h"

#include <inttypes.h>

enum {
    SETMAXNREG_LEAST = 24,
    SETMAXNREG_MOST = 256,
    WARPGROUP = 128,
    /* The register file, shared out among the warpgroups of one block. */
    POOL_MAX = SM_REGISTERS / WARPGROUP,
};

void validate_setmaxnreg(Validator *v, const Window *in, const Instruction *instruction)
{
    uint64_t count = instruction->operands[0].value, at = instruction->mnemonic_span.from;
    symbol_at(v->setup.names, current_function(v))->sets_registers = true;
    if (count % REGISTER_GRANULE || count < SETMAXNREG_LEAST || count > SETMAXNREG_MOST) {
        with_help(diagnose_at(in, RULE_INVALID_VALUE, at, "setmaxnreg cannot be %" PRIu64, count),
                  "use a multiple of 8 from %d to %d", SETMAXNREG_LEAST, SETMAXNREG_MOST);
    } else if (instruction_matches("setmaxnreg dec", instruction->mnemonic)) {
        note_fact(v, in, at, FACT_LOWERS_MOST, (unsigned)count, NULL);
        note_fact(v, in, at, FACT_LOWERS_LEAST, (unsigned)count, NULL);
    } else {
        note_fact(v, in, at, FACT_RAISES, (unsigned)count, NULL);
    }
}

/* The facts that one kernel reaches; each may be NULL. */
typedef struct {
    const Fact *needs, *raises, *lowers_most, *lowers_least;
} RegisterFacts;

static unsigned value_of(const Fact *fact)
{
    return fact ? fact->value : 0;
}

#define DIAGNOSE_CAP(v, kernel, rule, fact, ...)                                               \
    with_cause(                                                                                \
        diagnose((v)->setup.findings, rule, in_kernel(v, kernel, (fact)->place), __VA_ARGS__), \
        (kernel)->cap_cause)

/* ptxas also keeps it where one instruction needs so much that only one block fits anyway. */
static bool keeps_setmaxnreg(const KernelRecord *kernel, RegisterFacts facts)
{
    return kernel->has_fixed_count ||
           (kernel->threads && value_of(facts.needs) > kernel->cap_for_two);
}

/* With no thread bound, the block may be as large as the registers let it be. */
static unsigned warpgroups_of(const KernelRecord *kernel, unsigned count)
{
    return least(kernel->threads ? divide_up(kernel->threads, WARPGROUP) : POOL_MAX / count,
                 BLOCK_THREADS_MAX / WARPGROUP);
}

/*
 * The count at launch that lets the kernel go on. Each warpgroup starts with it, and one that
 * raises its own waits until others have given up enough. The code does not show how many raise
 * theirs. At least one does; and where the policy sets the cap, as many are assumed as the kernel
 * had registers for without it.
 */
static unsigned count_needed(const KernelRecord *kernel, RegisterFacts facts, unsigned count)
{
    unsigned high = facts.raises->value,
             low = facts.lowers_least ? facts.lowers_least->value : SETMAXNREG_LEAST;
    unsigned groups = warpgroups_of(kernel, count), raising = 1;
    unsigned had = kernel->fixed_before ? kernel->fixed_before * groups : POOL_MAX;
    if (kernel->cap_cause && !kernel->threads && kernel->fixed_before > count)
        return least(kernel->fixed_before, high);
    while (kernel->cap_cause && raising + 1 < groups &&
           (raising + 1) * high + (groups - raising - 1) * low <= had)
        raising++;
    unsigned pool = raising * high + (groups - raising) * least(low, count);
    return divide_up(pool, groups * REGISTER_GRANULE) * REGISTER_GRANULE;
}

static void check_setmaxnreg(const Validator *v, const KernelRecord *kernel, RegisterFacts facts)
{
    const Fact *lowers = facts.lowers_most, *raises = facts.raises;
    unsigned cap = kernel->cap.registers,
             count = divide_up(cap, REGISTER_GRANULE) * REGISTER_GRANULE;
    if (!keeps_setmaxnreg(kernel, facts)) {
        const Fact *first =
            !lowers || (raises && raises->place.line < lowers->place.line) ? raises : lowers;
        diagnose(v->setup.findings, RULE_SETMAXNREG_DROPPED, in_kernel(v, kernel, first->place),
                 "ptxas will drop setmaxnreg, since the kernel has no register cap");
    } else if (value_of(lowers) > cap && value_of(lowers) > value_of(raises)) {
        with_help(DIAGNOSE_CAP(v, kernel, RULE_INVALID_VALUE, lowers,
                               "setmaxnreg.dec to %u registers, but the kernel is capped at %u",
                               lowers->value, cap),
                  "raise the cap to at least %u", lowers->value);
    } else if (value_of(raises) > count && count_needed(kernel, facts, count) > count) {
        with_help(DIAGNOSE_CAP(v, kernel, RULE_SETMAXNREG_STARVED, raises,
                               "setmaxnreg.inc to %u registers would wait for ever: under a cap of "
                               "%u, the block has too few to share out",
                               raises->value, cap),
                  "give the kernel a cap of at least %u, or leave its cap as it was compiled",
                  count_needed(kernel, facts, count));
    }
}

static void check_cap(const Validator *v, const KernelRecord *kernel, RegisterFacts facts)
{
    const Fact *needs = facts.needs;
    unsigned most = facts.raises && keeps_setmaxnreg(kernel, facts) ? facts.raises->value : 0;
    if (value_of(needs) > kernel->cap.registers && value_of(needs) > most)
        with_help(
            DIAGNOSE_CAP(v, kernel, RULE_CAP_TOO_LOW, needs,
                         "%.60s needs %u registers, but the kernel is capped at %u",
                         needs->mnemonic, needs->value, kernel->cap.registers),
            "raise the cap to at least %u; ptxas cannot spill the operands of one instruction",
            needs->value);
    if (facts.raises || facts.lowers_most)
        check_setmaxnreg(v, kernel, facts);
}

static bool is_compiled_apart(const Symbol *symbol)
{
    return symbol_is(symbol, OPERAND_FUNCTION) && symbol->linkage == KW_EXTERN &&
           !is_runtime_call(str_of(symbol->name));
}

/* Both lists are in the order of the module. Each kernel gets one warning. */
static void check_capped_calls(Scope *scope, const Validator *v)
{
    const NameTable *names = v->setup.names;
    SymbolIds externs = {0};
    for (SymbolId id = 1; id <= symbol_count(names); id++)
        if (is_compiled_apart(symbol_at(names, id)))
            PUSH(scope, externs) = id;
    const SymbolId *reached = mark_users(scope, names, externs);
    const CappedCall *call = v->capped_calls.at, *end = call + v->capped_calls.len;
    EACH (const KernelRecord, kernel, v->kernels)
        for (bool warned = !kernel->cap_cause; call < end && call->kernel == kernel->symbol;
             call++) {
            if (warned || !reached[call->callee])
                continue;
            DIAGNOSE_CAP(v, kernel, RULE_CAPPED_EXTERN_CALL, call,
                         "capped at %u registers, but calls the .extern function '%.60s', which "
                         "may need more",
                         kernel->cap.registers, symbol_at(names, reached[call->callee])->name);
            warned = true;
        }
}

void check_registers(const Validator *v)
{
    Scope *scope = scope_child(v->scope);
    if (v->capped_calls.len)
        check_capped_calls(scope, v);
    if (v->facts.len && v->limits.len) {
        const Fact **needs = facts_reached(scope, v, FACT_NEEDS_REGISTERS),
                   **raises = facts_reached(scope, v, FACT_RAISES);
        const Fact **most = facts_reached(scope, v, FACT_LOWERS_MOST),
                   **fewest = facts_reached(scope, v, FACT_LOWERS_LEAST);
        EACH (const KernelRecord, kernel, v->kernels) {
            SymbolId id = kernel->symbol;
            check_cap(v, kernel, (RegisterFacts){needs[id], raises[id], most[id], fewest[id]});
        }
    }
    release(scope);
}

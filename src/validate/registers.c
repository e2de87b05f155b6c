/* A kernel's register cap against what its code, and that of its callees, asks for. */
#include "validate/state.h"

#include "isa/runtime.h"

#include <inttypes.h>

enum {
    SETMAXNREG_LEAST = 24,
    WARPGROUP = 128,
    /* The register file, shared out among the warpgroups of one block. */
    POOL_MAX = SM_REGISTERS / WARPGROUP,
};

/* The offsets of the last of each in the body so far; 0 if there is none. */
typedef struct {
    uint64_t open_branch; /* its label is yet to come */
    uint64_t label;
    uint64_t reached_label; /* one that an earlier branch leads to */
} Flow;

static void advance(uint64_t *last, uint64_t offset)
{
    if (offset > *last)
        *last = offset;
}

/* `label` has no type if it is yet to come, and `used` is 0 if no branch came before it. */
static void add_label(Flow *flow, const Declaration *label, uint64_t used)
{
    if (!label || !label->type) {
        advance(&flow->open_branch, used);
    } else if (label->type == &label_type) {
        advance(&flow->label, label->offset);
        advance(&flow->reached_label, used ? label->offset : 0);
    }
}

/* Whether a branch jumps over this point, and no branch leads to the labels since. */
static bool may_be_dead(const Locals *locals)
{
    Flow flow = {0};
    for (size_t i = 0; i < locals->labels.count; i++) {
        const BlockLabel *block = &locals->labels.at[locals->labels.mentioned[i]];
        add_label(&flow, &block->declaration, block->used);
    }
    EACH (const Local, local, locals->stack)
        add_label(&flow, &local->declaration, 0);
    EACH (const ForwardUse, use, locals->forward) {
        Name name = name_from(str_of(locals_spelling(locals, use->spelling)));
        const Declaration *label = locals_find(locals, &name);
        if (label || !use->resolved)
            add_label(&flow, label, use->offset);
    }
    return flow.reached_label < flow.open_branch && flow.open_branch < flow.label;
}

static void note_lowering(Validator *v, const Window *in, uint64_t at, unsigned count)
{
    const size_t *most = &v->body.facts[FACT_LOWERS_MOST];
    if (!*most || count > v->facts.at[*most - 1].value) {
        note_fact(v, in, at, FACT_LOWERS_MOST, count, NULL);
        v->facts.at[*most - 1].may_be_dead = may_be_dead(&v->setup.names->locals);
    }
    note_fact(v, in, at, FACT_LOWERS_LEAST, count, NULL);
}

void validate_setmaxnreg(Validator *v, const Window *in, const Instruction *instruction)
{
    unsigned count = (unsigned)instruction->operands[0].value;
    uint64_t at = instruction->mnemonic_span.from;
    symbol_at(v->setup.names, current_function(v))->sets_registers = true;
    if (instruction_matches("setmaxnreg dec", instruction->mnemonic)) {
        note_lowering(v, in, at, count);
    } else {
        note_fact(v, in, at, FACT_RAISES_MOST, count, NULL);
        note_fact(v, in, at, FACT_RAISES_LEAST, count, NULL);
    }
}

/* The facts that one kernel reaches; each may be NULL. */
typedef struct {
    const Fact *needs, *raises_most, *raises_least, *lowers_most, *lowers_least;
} RegisterFacts;

static unsigned value_of(const Fact *fact)
{
    return fact ? fact->value : 0;
}

static const char *cause_of(const KernelRecord *kernel)
{
    return kernel->cap_cause ? kernel->cap_cause : kernel->tuning_cause;
}

#define DIAGNOSE_CAP(v, kernel, rule, fact, ...)                                               \
    with_cause(                                                                                \
        diagnose((v)->setup.findings, rule, in_kernel(v, kernel, (fact)->place), __VA_ARGS__), \
        cause_of(kernel))

/* ptxas also knows it where one instruction needs so much that only one block fits anyway. */
static bool knows_launch_count(const KernelRecord *kernel, RegisterFacts facts)
{
    return kernel->has_fixed_count ||
           (kernel->threads && value_of(facts.needs) > kernel->cap_for_two);
}

static unsigned whole_granules(unsigned registers)
{
    return round_up(registers, REGISTER_GRANULE);
}

/* With no thread bound, the block may be as large as the registers let it be. */
static unsigned warpgroups_of(const KernelRecord *kernel, unsigned count)
{
    return least(kernel->threads ? divide_up(kernel->threads, WARPGROUP) : POOL_MAX / count,
                 BLOCK_THREADS_MAX / WARPGROUP);
}

static bool has_several_counts(RegisterFacts facts)
{
    return value_of(facts.raises_most) != value_of(facts.raises_least) ||
           value_of(facts.lowers_most) != value_of(facts.lowers_least);
}

/*
 * The most that the warpgroups can hold between them, if it is at most `had`. With inc 232 and
 * dec 40, three that had 504 can hold 232 + 232 + 40.
 */
static unsigned largest_pool(RegisterFacts facts, unsigned groups, unsigned low, unsigned had)
{
    unsigned high = facts.raises_most->value, raising = 1;
    if (has_several_counts(facts))
        return least(had,
                     (groups - 1) * high + (facts.lowers_most ? facts.lowers_most->value : low));
    while (raising + 1 < groups && (raising + 1) * high + (groups - raising - 1) * low <= had)
        raising++;
    return raising * high + (groups - raising) * low;
}

/*
 * The count at launch that lets the kernel go on. Each warpgroup starts with it, and one that
 * raises its own waits until others have given up enough. The code does not show how many raise
 * theirs. At least one does; and where the policy sets the cap, as many are assumed as the kernel
 * had registers for without it.
 */
static unsigned count_needed(const KernelRecord *kernel, RegisterFacts facts, unsigned count)
{
    unsigned high = facts.raises_most->value, groups = warpgroups_of(kernel, count);
    unsigned low = least(count, facts.lowers_least ? facts.lowers_least->value : SETMAXNREG_LEAST);
    unsigned needed = whole_granules(divide_up(high + (groups - 1) * low, groups));
    if (!kernel->cap_cause)
        return needed;
    if (!kernel->threads && kernel->fixed_before > count)
        return least(kernel->fixed_before, high);
    unsigned before = kernel->fixed_before
                          ? whole_granules(kernel->fixed_before)
                          : POOL_MAX / groups / REGISTER_GRANULE * REGISTER_GRANULE;
    unsigned assumed =
        whole_granules(divide_up(largest_pool(facts, groups, low, before * groups), groups));
    return assumed > needed ? assumed : needed;
}

static const Fact *first_setmaxnreg(RegisterFacts facts)
{
    const Fact *lowers = facts.lowers_most, *raises = facts.raises_most;
    if (!lowers || !raises)
        return lowers ? lowers : raises;
    return raises->place.line < lowers->place.line ? raises : lowers;
}

/* To ptxas, no cap at all is one of 256. */
static bool lowers_above_cap(RegisterFacts facts, unsigned cap)
{
    unsigned lowered = value_of(facts.lowers_most);
    return cap < REGISTERS_MAX && lowered > cap && lowered > value_of(facts.raises_most);
}

/* ptxas does not look at code that cannot be reached. A policy gets no benefit of that doubt. */
static Rule rule_for_lowering(const KernelRecord *kernel, const Fact *lowers)
{
    return lowers->may_be_dead && !cause_of(kernel) ? RULE_DUBIOUS_CODE : RULE_INVALID_VALUE;
}

static void check_setmaxnreg(const Validator *v, const KernelRecord *kernel, RegisterFacts facts)
{
    const Fact *lowers = facts.lowers_most, *raises = facts.raises_most,
               *first = first_setmaxnreg(facts);
    unsigned cap = kernel->cap.registers, count = whole_granules(cap);
    if (v->debug_at.file)
        with_help(diagnose(v->setup.findings, RULE_SETMAXNREG_DROPPED,
                           in_kernel(v, kernel, first->place),
                           "ptxas will drop setmaxnreg, since the module has the debug option"),
                  "to keep it, put \"debug\": false in the policy");
    else if (!knows_launch_count(kernel, facts))
        DIAGNOSE_CAP(v, kernel, RULE_SETMAXNREG_DROPPED, first,
                     "ptxas will drop setmaxnreg, since the kernel has no register cap");
    else if (lowers_above_cap(facts, cap))
        with_help(DIAGNOSE_CAP(v, kernel, rule_for_lowering(kernel, lowers), lowers,
                               "setmaxnreg.dec to %u registers, but the kernel is capped at %u",
                               lowers->value, cap),
                  "raise the cap to at least %u", lowers->value);
    else if (value_of(raises) > count && count_needed(kernel, facts, count) > count)
        with_help(DIAGNOSE_CAP(v, kernel, RULE_SETMAXNREG_STARVED, raises,
                               "setmaxnreg.inc to %u registers would wait for ever: under a cap of "
                               "%u, the block has too few to share out",
                               raises->value, cap),
                  "give the kernel a cap of at least %u, or leave its cap as it was compiled",
                  count_needed(kernel, facts, count));
}

/* ptxas holds each instruction against the cap, even one that comes after a setmaxnreg.inc. */
static void check_cap(const Validator *v, const KernelRecord *kernel, RegisterFacts facts)
{
    const Fact *needs = facts.needs;
    if (value_of(needs) > kernel->cap.registers)
        with_help(
            DIAGNOSE_CAP(v, kernel, RULE_CAP_TOO_LOW, needs,
                         "%.60s needs %u registers, but the kernel is capped at %u",
                         needs->mnemonic, needs->value, kernel->cap.registers),
            "raise the cap to at least %u; ptxas cannot spill the operands of one instruction",
            needs->value);
    if (facts.raises_most || facts.lowers_most)
        check_setmaxnreg(v, kernel, facts);
}

static bool is_compiled_apart(const Symbol *symbol)
{
    return symbol_is(symbol, OPERAND_FUNCTION) && symbol->linkage == KW_EXTERN &&
           !is_runtime_call(str_of(symbol->name));
}

/* Kernels and their calls are both in the order of the module. Each kernel gets one warning. */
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

static void check_caps(Scope *scope, const Validator *v)
{
    const Fact **needs = facts_reached(scope, v, FACT_NEEDS_REGISTERS);
    const Fact **raises_most = facts_reached(scope, v, FACT_RAISES_MOST);
    const Fact **raises_least = facts_reached(scope, v, FACT_RAISES_LEAST);
    const Fact **lowers_most = facts_reached(scope, v, FACT_LOWERS_MOST);
    const Fact **lowers_least = facts_reached(scope, v, FACT_LOWERS_LEAST);
    EACH (const KernelRecord, kernel, v->kernels) {
        SymbolId id = kernel->symbol;
        check_cap(v, kernel,
                  (RegisterFacts){needs[id], raises_most[id], raises_least[id], lowers_most[id],
                                  lowers_least[id]});
    }
}

void check_registers(const Validator *v)
{
    Scope *scope = scope_child(v->scope);
    if (v->capped_calls.len)
        check_capped_calls(scope, v);
    if (v->facts.len && v->limits.len)
        check_caps(scope, v);
    release(scope);
}

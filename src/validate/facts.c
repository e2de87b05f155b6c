/* What each function's body does, kept until the whole call graph is known. */
#include "validate/state.h"
#include "validate/tuning.h"

#include <stdlib.h>

static bool outweighs(FactKind kind, unsigned value, unsigned other)
{
    bool keeps_least = kind == FACT_RAISES_LEAST || kind == FACT_LOWERS_LEAST;
    return keeps_least ? value < other : value > other;
}

void add_fact(Validator *v, FactKind kind, unsigned value, const char *mnemonic, Place kept)
{
    size_t *index = &v->body.facts[kind];
    if (!*index) {
        PUSH(v->scope, v->facts) = (Fact){0};
        *index = v->facts.len;
    }
    Fact *fact = &v->facts.at[*index - 1];
    place_release(&fact->place);
    *fact = (Fact){kind, current_function(v), value, mnemonic, kept};
    v->body.has_facts = true;
}

void note_fact(Validator *v, const Window *in, uint64_t at, FactKind kind, unsigned value,
               const char *mnemonic)
{
    size_t index = v->body.facts[kind];
    if (!index || outweighs(kind, value, v->facts.at[index - 1].value))
        add_fact(v, kind, value, mnemonic, keep_place(v, in, at));
}

/* The architecture on which the kernel gets the fewest registers. */
static const Chip *tightest_chip(const Validator *v, const Tuning *tuning)
{
    const Chip *tightest = &v->limits.at[0]->chip;
    for (size_t i = 1; i < v->limits.len; i++)
        if (cap_of(tuning, &v->limits.at[i]->chip).registers < cap_of(tuning, tightest).registers)
            tightest = &v->limits.at[i]->chip;
    return tightest;
}

static bool has_fixed_count(const Tuning *tuning, Cap cap)
{
    return tuning->of[KW_MAXNREG].keyword || cap.blocks_honoured;
}

static const char *last_cap_edit(const CheckedHeader *header)
{
    static const Keyword capping[] = {KW_MAXNREG, KW_MINNCTAPERSM, KW_MAXNTID, KW_REQNTID};
    const char *last = NULL;
    for (size_t i = 0; header->causes && i < COUNT(capping); i++) {
        const char *cause = header->causes[capping[i]];
        const Setting *old = &header->before->of[capping[i]],
                      *new = &header->tuning->of[capping[i]];
        if (cause && !setting_equal(old, new) && (!last || cause_is_later(cause, last)))
            last = cause;
    }
    return last;
}

static void describe_registers(const Validator *v, KernelRecord *kernel)
{
    const CheckedHeader *header = v->body.header;
    const Chip *chip = tightest_chip(v, header->tuning);
    Cap before = cap_of(header->before, chip);
    kernel->cap = cap_of(header->tuning, chip);
    kernel->cap_cause = tuning_cap_cause(header->function, kernel->cap);
    kernel->tuning_cause = last_cap_edit(header);
    kernel->has_fixed_count = has_fixed_count(header->tuning, kernel->cap);
    kernel->fixed_before = has_fixed_count(header->before, before) ? before.registers : 0;
    if (kernel->cap.bound_honoured) {
        kernel->threads = (unsigned)setting_product(tuning_bound(header->tuning));
        kernel->cap_for_two = cap_for_blocks(chip, kernel->threads, 2);
    }
}

void validate_call(Validator *v, const Event *event)
{
    const CheckedHeader *header = v->body.header;
    const Symbol *callee = symbol_at(v->setup.names, event->symbol);
    bool is_leaf = callee->defined && !callee->edges;
    if (is_leaf || !header->function->entry || !v->tuned)
        return;
    CappedCall call = {current_function(v), event->symbol,
                       keep_place(v, event->in, event->span.from)};
    PUSH(v->scope, v->capped_calls) = call;
}

static void keep_kernel(Validator *v, RuleSet allowed)
{
    KernelRecord kernel = {current_function(v), allowed, v->body.header->target_cause,
                           .cap.registers = REGISTERS_MAX, .static_shared = v->body.static_shared};
    if (v->limits.len)
        describe_registers(v, &kernel);
    PUSH(v->scope, v->kernels) = kernel;
}

void validate_body_end(Validator *v, const Event *event)
{
    Body *body = &v->body;
    const Function *function = body->header->function;
    bool self_contained = !body->has_facts && !symbol_at(v->setup.names, function->symbol)->edges;
    if (function->entry && !self_contained)
        keep_kernel(v, event->in->subject.allowed);
    v->uses.target_cause = NULL;
    body->static_shared = NULL;
    if (!body->has_facts)
        return;
    keep_unlooped_polls(v);
    *body = (Body){0};
}

static int most_telling_first(const void *first, const void *second)
{
    const Fact *a = *(const Fact *const *)first, *b = *(const Fact *const *)second;
    if (a->value == b->value)
        return (a > b) - (a < b);
    return outweighs(a->kind, a->value, b->value) ? -1 : 1;
}

const Fact **facts_reached(Scope *scope, const Validator *v, FactKind kind)
{
    const NameTable *names = v->setup.names;
    const Fact **reached = alloc(scope, ((size_t)symbol_count(names) + 1) * sizeof(const Fact *));
    VEC(const Fact *) sorted = {0};
    EACH (const Fact, fact, v->facts)
        if (fact->kind == kind)
            PUSH(scope, sorted) = reached[fact->function] = fact;
    if (!sorted.len)
        return reached;
    qsort(sorted.at, sorted.len, sizeof(const Fact *), most_telling_first);
    SymbolIds sources = {0};
    EACH (const Fact *, fact, sorted)
        PUSH(scope, sources) = (*fact)->function;
    /* A function that is the mark of another is its own mark too, so its fact stays. */
    const SymbolId *marks = mark_users(scope, names, sources);
    for (SymbolId id = 1; id <= symbol_count(names); id++)
        reached[id] = reached[marks[id]];
    return reached;
}

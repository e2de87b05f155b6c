/*
 * Most kernels are alone with their name on their architecture, and pair at once. Namesakes are
 * overloads, or kernels of several files. They go through rounds that ask for less and less.
 */
#include "measure/pairing.h"

#include "measure/identity.h"

#include <stdlib.h>

/* A kernel of the baseline, or a row. */
typedef struct {
    bool is_row;
    size_t index;
    Digest name; /* with its architecture */
    uint64_t signature;
    const char *file;
    const Measurement *measurement;
    Digest key; /* in the present round */
} Party;

typedef struct {
    const Baseline *baseline;
    Pairing pairing;
    VEC(Party) single; /* those that are not paired yet */
} Pairer;

/* What a pair must have in common besides its name. */
typedef struct {
    unsigned depth; /* the last components of its path */
    bool signature, figures;
    bool ranks; /* if several have all this in common, they pair in order of badness */
} Round;

static Digest with_figures(Digest key, const Resources *figures)
{
    const unsigned values[] = {figures->registers,   figures->spill_stores,
                               figures->spill_loads, figures->callee_spill_stores,
                               figures->stack,       figures->shared};
    return digest_with(key, digest_of((Str){(const char *)values, sizeof values}).low);
}

static Digest key_in(const Party *party, Round round)
{
    Digest key = digest_with(party->name, round.signature ? party->signature : 0);
    key = digest_with(key, digest_of(path_tail(party->file, round.depth)).low);
    return round.figures ? with_figures(key, &party->measurement->figures) : key;
}

static void pair(Pairer *pairer, size_t old, size_t row)
{
    pairer->pairing.old[row] = &pairer->baseline->kernels.at[old];
    pairer->pairing.kept[old] = true;
}

static void drop_paired(Pairer *pairer)
{
    size_t len = 0;
    EACH (const Party, party, pairer->single)
        if (party->is_row ? !pairer->pairing.old[party->index]
                          : !pairer->pairing.kept[party->index])
            pairer->single.at[len++] = *party;
    pairer->single.len = len;
}

typedef struct {
    size_t count[2], index[2]; /* of the baseline's kernels, and of rows */
} Group;

/* Pairs those whose key nothing else has. */
static void pair_unique(Scope *scope, Pairer *pairer)
{
    Map groups = MAP(scope_child(scope), Group);
    EACH (const Party, party, pairer->single) {
        Group *group = map_add(&groups, party->key, NULL);
        group->count[party->is_row]++;
        group->index[party->is_row] = party->index;
    }
    for (size_t i = 0; i < groups.len; i++) {
        const Group *group = map_at(&groups, i);
        if (group->count[0] == 1 && group->count[1] == 1)
            pair(pairer, group->index[0], group->index[1]);
    }
    release(groups.scope);
}

/* Within a key: the baseline's kernels, worst first, and then the rows. */
static int by_key_and_badness(const void *first, const void *second)
{
    const Party *a = first, *b = second;
    int order = compare_numbers(a->key.low, b->key.low);
    if (!order)
        order = compare_numbers(a->is_row, b->is_row);
    if (!order)
        order = measurement_compare(a->measurement, b->measurement, SORT_SPILLS);
    return order ? order : compare_numbers(a->index, b->index);
}

/* If some have gone, they are taken to be the worst, so that they excuse none of the rest. */
static void pair_by_rank(Pairer *pairer)
{
    Party *parties = pairer->single.at;
    size_t len = pairer->single.len;
    qsort(parties, len, sizeof *parties, by_key_and_badness);
    for (size_t from = 0, to = 0; from < len; from = to) {
        size_t rows = 0;
        for (; to < len && parties[to].key.low == parties[from].key.low; to++)
            rows += parties[to].is_row;
        size_t first_row = to - rows, pairs = min_size(rows, first_row - from);
        for (size_t i = 0; i < pairs; i++)
            pair(pairer, parties[first_row - pairs + i].index, parties[first_row + i].index);
    }
}

static void play(Scope *scope, Pairer *pairer, Round round)
{
    if (!pairer->single.len)
        return;
    EACH (Party, party, pairer->single)
        party->key = key_in(party, round);
    if (round.ranks)
        pair_by_rank(pairer);
    else
        pair_unique(scope, pairer);
    drop_paired(pairer);
}

/* A template that one more file instantiates is no new kernel. */
static void pair_copies(Scope *scope, Pairer *pairer)
{
    const Baseline *baseline = pairer->baseline;
    Map known = MAP(scope, size_t);
    for (size_t i = 0; pairer->single.len && i < baseline->kernels.len; i++) {
        const BaselineKernel *old = &baseline->kernels.at[i];
        Digest key = with_figures(name_on_arch(old->key, &old->arch), &old->measurement.figures);
        *(size_t *)map_add(&known, key, NULL) = i;
    }
    EACH (const Party, party, pairer->single) {
        size_t *old = map_find(&known, with_figures(party->name, &party->measurement->figures));
        if (party->is_row && old)
            pair(pairer, *old, party->index);
    }
}

static void add_parties(Scope *scope, Pairer *pairer, Rows rows)
{
    for (size_t i = 0; i < pairer->baseline->kernels.len; i++) {
        const BaselineKernel *old = &pairer->baseline->kernels.at[i];
        PUSH(scope, pairer->single) = (Party){false,
                                              i,
                                              name_on_arch(old->key, &old->arch),
                                              old->signature_key,
                                              old->file,
                                              &old->measurement};
    }
    for (size_t i = 0; i < rows.len; i++) {
        const Row *row = rows.at[i];
        PUSH(scope, pairer->single) = (Party){true,
                                              i,
                                              name_on_arch(row->identity->key, &row->module->arch),
                                              row->identity->signature_key,
                                              row->module->file,
                                              &row->now};
    }
}

Pairing pair_with_baseline(Scope *scope, const Baseline *baseline, Rows rows)
{
    static const Round last_rounds[] = {{.signature = true, .figures = true, .ranks = true},
                                        {.signature = true, .ranks = true},
                                        {.figures = true, .ranks = true},
                                        {.ranks = true}};
    Pairer pairer = {baseline,
                     {(const BaselineKernel **)alloc(scope, rows.len * sizeof(BaselineKernel *)),
                      alloc(scope, baseline->kernels.len * sizeof(bool))}};
    scope = scope_child(scope);
    add_parties(scope, &pairer, rows);
    play(scope, &pairer, (Round){0});
    for (unsigned depth = PATH_DEPTH_MAX; depth; depth--) {
        play(scope, &pairer, (Round){depth, .signature = true});
        play(scope, &pairer, (Round){depth});
    }
    for (size_t i = 0; i < COUNT(last_rounds); i++)
        play(scope, &pairer, last_rounds[i]);
    pair_copies(scope, &pairer);
    release(scope);
    return pairer.pairing;
}

#include "tune/selection.h"

#include "tune/naming.h"

#include <stdlib.h>

static const Target **newest_for(Map *newest, const Trial *trial)
{
    uint64_t when = (uint64_t)(trial->variant->when - targets);
    return map_add(newest, digest_with(digest_of(str_of(trial->symbol)), when), NULL);
}

void trials_drop_outdated(Scope *scope, Trials *trials)
{
    Map newest = MAP(scope, const Target *);
    EACH (Trial *, trial, *trials) {
        const Target **known = newest_for(&newest, *trial), *target = (*trial)->variant->target;
        if (target && (!*known || target > *known))
            *known = target;
    }
    size_t len = 0;
    EACH (Trial *, trial, *trials)
        if (!(*trial)->variant->target || (*trial)->variant->target == *newest_for(&newest, *trial))
            trials->at[len++] = *trial;
    trials->len = len;
}

typedef struct {
    Trial *trial;
    SortKey key;
    const char *name;
    size_t order;
    size_t kernel; /* the place of its kernel's worst trial among the kernels */
} Ranked;

static int worst_first(const void *first, const void *second)
{
    const Ranked *a = first, *b = second;
    int order =
        a->key == SORT_NAME ? 0 : measurement_compare(&a->trial->rank, &b->trial->rank, a->key);
    order = order ? order : strcmp(a->name, b->name);
    return order ? order : compare_numbers(a->order, b->order);
}

static int by_kernel(const void *first, const void *second)
{
    const Ranked *a = first, *b = second;
    int order = compare_numbers(a->kernel, b->kernel);
    return order ? order : compare_numbers(a->order, b->order);
}

void trials_rank(Scope *scope, Trials *trials, SortKey key, size_t top)
{
    Scope *working = scope_child(scope);
    size_t count = trials->len;
    Ranked *all = alloc(working, count * sizeof *all);
    for (size_t i = 0; i < count; i++) {
        Buf name = {.scope = working};
        readable_name(&name, trials->at[i]->symbol);
        all[i] = (Ranked){trials->at[i], key, buf_text(&name), i};
    }
    qsort(all, count, sizeof *all, worst_first);
    Map kernels = MAP(working, char);
    for (size_t i = 0; i < count; i++) {
        void *kernel = map_add(&kernels, kernel_copy_key(working, all[i].trial->symbol), NULL);
        all[i].kernel = map_number(&kernels, kernel);
    }
    qsort(all, count, sizeof *all, by_kernel);
    for (trials->len = 0; trials->len < count && all[trials->len].kernel < top; trials->len++)
        trials->at[trials->len] = all[trials->len].trial;
    release(working);
}

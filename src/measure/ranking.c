#include "measure/ranking.h"

#include <stdlib.h>

typedef struct {
    Row *row;
    size_t position; /* in the inputs */
    SortKey key;
} Entry;

static int descending(double a, double b)
{
    return compare_reals(b, a);
}

/* How much worse it has become; what is new, as against nothing. */
static double growth(const Comparison *comparison, SortKey key)
{
    double old = comparison->old.taken ? measurement_badness(&comparison->old, key) : 0;
    return measurement_badness(&comparison->now, key) - old;
}

static int by_change(const Comparison *a, const Comparison *b, bool failed)
{
    int order = failed ? 0 : descending(a->change, b->change);
    for (SortKey key = 0; key < SORT_NAME && !order; key++)
        order = descending(growth(a, key), growth(b, key));
    return order;
}

static int by_key(const void *first, const void *second)
{
    const Entry *a = first, *b = second;
    int order = a->key == SORT_NAME
                    ? strcmp(a->row->identity->name, b->row->identity->name)
                    : measurement_compare(row_shown(a->row), row_shown(b->row), a->key);
    return order ? order : compare_numbers(a->position, b->position);
}

static int worst_first(const void *first, const void *second)
{
    const Row *a = ((const Entry *)first)->row, *b = ((const Entry *)second)->row;
    int order = descending(a->failed, b->failed);
    if (!order && a->comparison)
        order = by_change(a->comparison, b->comparison, a->failed);
    return order ? order : by_key(first, second);
}

/* A new architecture is said once, and would otherwise repeat every kernel. */
static bool is_news(const Row *row)
{
    Change change = row->comparison->change;
    return row->failed || change > CHANGE_NEW_ARCH ||
           (change == CHANGE_NEW_ARCH && measurement_spills(&row->now));
}

typedef VEC(Entry) Entries;

static Entries sorted_entries(Scope *scope, const Results *results, const Ranking *ranking)
{
    Entries entries = {0};
    for (size_t i = 0; i < results->rows.len; i++)
        if (!ranking->only_changes || is_news(results->rows.at[i]))
            PUSH(scope, entries) = (Entry){results->rows.at[i], i, ranking->key};
    if (entries.len && ranking->order != ORDER_INPUT)
        qsort(entries.at, entries.len, sizeof *entries.at,
              ranking->order == ORDER_KEY ? by_key : worst_first);
    return entries;
}

typedef struct {
    size_t rows;
    size_t next; /* where its next row goes, plus 1; 0 until it has a place */
} Slot;

Shown rank_rows(Scope *scope, const Results *results, const Ranking *ranking)
{
    Scope *scratch = scope_child(scope);
    Entries entries = sorted_entries(scratch, results, ranking);
    Slot *slots = alloc(scratch, results->kernel_count * sizeof *slots);
    EACH (const Entry, entry, entries)
        slots[entry->row->kernel].rows++;
    Shown shown = {.rows.at = (Row **)alloc(scope, entries.len * sizeof(Row *))};
    EACH (const Entry, entry, entries) {
        Slot *slot = &slots[entry->row->kernel];
        if (slot->rows && (!ranking->top || shown.kernels < ranking->top)) {
            slot->next = shown.rows.len + 1;
            shown.rows.len += slot->rows;
            shown.kernels++;
        } else if (slot->rows) {
            shown.cut++;
        }
        slot->rows = 0;
        if (slot->next)
            shown.rows.at[slot->next++ - 1] = entry->row;
    }
    release(scratch);
    return shown;
}

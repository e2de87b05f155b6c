#include "differential/tally.h"

#include <stdio.h>
#include <stdlib.h>

void tally_add(Map *tally, const char *heading, Fate fate)
{
    TallyRow *row = map_add(tally, digest_of(str_of(heading)), NULL);
    if (!row->heading)
        row->heading = copy_str(tally->scope, str_of(heading));
    row->counts[fate]++;
}

static size_t disagreements(const TallyRow *row)
{
    return row->counts[MISSED] + row->counts[FALSE_ERROR];
}

static int worst_first(const void *a, const void *b)
{
    const TallyRow *left = a, *right = b;
    if (disagreements(left) != disagreements(right))
        return disagreements(left) > disagreements(right) ? -1 : 1;
    return strcmp(left->heading, right->heading);
}

void tally_print(const Map *tally, const char *title)
{
    TallyRow *rows = alloc(tally->scope, tally->len * sizeof *rows);
    for (size_t i = 0; i < tally->len; i++)
        rows[i] = *(const TallyRow *)map_at(tally, i);
    qsort(rows, tally->len, sizeof *rows, worst_first);
    printf("rejected caught missed  false  %s\n", title);
    for (size_t i = 0; i < tally->len; i++) {
        const size_t *counts = rows[i].counts;
        printf("%8zu %6zu %6zu %6zu  %s\n", counts[CAUGHT] + counts[MISSED], counts[CAUGHT],
               counts[MISSED], counts[FALSE_ERROR], rows[i].heading);
    }
    putchar('\n');
}

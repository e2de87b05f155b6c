/*
 * The literals are sorted, and each knows the longest other that is its prefix. At each position of
 * a name, a binary search finds the last literal that is not greater than the rest of the name.
 * Every literal that starts there is that one or among its prefixes:
 *
 *   literals   ge  gemm  gemm_f16  gemm_f32  scan
 *   "gemm_f64"                     ^ found; not a prefix, but its prefixes "gemm" and "ge" are
 */
#include "policy/pattern_index.h"

#include "base/arena.h"
#include "base/map.h"

#include <stdlib.h>

/* Literals are cut to this length, which keeps a search short however long the names are. */
enum { LITERAL_MAX = 4096, PAIR_COUNT = 1 << 16, WORD_BITS = 64 };

typedef struct {
    const char *text;
    uint32_t len;
    uint32_t prefix; /* the last entry whose text is a proper prefix of this one, plus 1; or 0 */
    PatternRef ref;
} Entry;

struct PatternIndex {
    Scope *scope;
    Arena texts;
    VEC(Entry) entries;
    unsigned spellings; /* how many of a name's spellings any pattern is tried on */
    /* A bit for each two bytes that a literal can start with, which rules out most positions. */
    uint64_t pairs[PAIR_COUNT / WORD_BITS];

    /* Until it is finished. */
    Literals literals;
    Map loads; /* how many patterns that had a choice are filed under each literal */
};

PatternIndex *pattern_index_new(Scope *scope)
{
    PatternIndex *index = alloc(scope, sizeof *index);
    Scope *building = scope_child(scope);
    index->scope = index->texts.scope = scope;
    index->literals.text.scope = building;
    index->loads = MAP(building, uint32_t);
    return index;
}

static uint32_t load_of(const PatternIndex *index, Str literal)
{
    const uint32_t *load = map_find(&index->loads, digest_of(literal));
    return load ? *load : 0;
}

/* The least used, and of those the longest: in "gemm<*, 64>" and "gemm<*, 96>" the ends differ. */
static Str choose_literal(PatternIndex *index)
{
    Str rest = buf_str(&index->literals.text), best = str_cut(&rest, '\0');
    if (!rest.len)
        return best;
    for (uint32_t least = load_of(index, best); rest.len;) {
        Str literal = str_cut(&rest, '\0');
        uint32_t load = load_of(index, literal);
        if (load < least || (load == least && literal.len > best.len)) {
            best = literal;
            least = load;
        }
    }
    ++*(uint32_t *)map_add(&index->loads, digest_of(best), NULL);
    return best;
}

/* Files `ref` under one of the literals that were just gathered. */
static bool add_entry(PatternIndex *index, PatternRef ref, unsigned spellings)
{
    Str literal = str_first(choose_literal(index), LITERAL_MAX);
    index->literals.text.len = index->literals.open = 0;
    if (!literal.len)
        return false;
    Entry entry = {arena_str(&index->texts, literal), (uint32_t)literal.len, .ref = ref};
    PUSH(index->scope, index->entries) = entry;
    if (spellings > index->spellings)
        index->spellings = spellings;
    return true;
}

bool pattern_index_add_glob(PatternIndex *index, const Glob *glob, PatternRef ref)
{
    glob_literals(glob, &index->literals);
    return add_entry(index, ref, glob->spellings);
}

bool pattern_index_add_regex(PatternIndex *index, const char *regex, PatternRef ref)
{
    size_t before = index->entries.len;
    Str branches = regex_branches(regex);
    do {
        regex_literals(&branches, &index->literals);
        if (!add_entry(index, ref, spellings_for(regex))) {
            index->entries.len = before;
            return false;
        }
    } while (branches.len);
    return true;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(((const Entry *)a)->text, ((const Entry *)b)->text);
}

static size_t pair_at(const char *text)
{
    return (size_t)(unsigned char)text[0] << 8 | (unsigned char)text[1];
}

static void mark_start(PatternIndex *index, const Entry *entry)
{
    size_t first = pair_at(entry->text), last = entry->len > 1 ? first : first + UINT8_MAX;
    for (size_t pair = first; pair <= last; pair++)
        index->pairs[pair / WORD_BITS] |= (uint64_t)1 << pair % WORD_BITS;
}

static bool starts(const Entry *entry, const char *text)
{
    return strncmp(entry->text, text, entry->len) == 0;
}

/* Goes from entry `number` - 1 through its prefixes to the first that starts `text`; 0 if none. */
static size_t longest_prefix(const PatternIndex *index, size_t number, const char *text)
{
    while (number && !starts(&index->entries.at[number - 1], text))
        number = index->entries.at[number - 1].prefix;
    return number;
}

void pattern_index_finish(PatternIndex *index)
{
    release(index->loads.scope);
    Entry *entries = index->entries.at;
    if (index->entries.len)
        qsort(entries, index->entries.len, sizeof *entries, by_text);
    for (size_t i = 0; i < index->entries.len; i++) {
        if (i && by_text(&entries[i - 1], &entries[i]) == 0) {
            entries[i].prefix = entries[i - 1].prefix;
        } else {
            entries[i].prefix = (uint32_t)longest_prefix(index, i, entries[i].text);
            mark_start(index, &entries[i]);
        }
    }
}

static size_t count_not_greater(const PatternIndex *index, const char *text)
{
    size_t low = 0, high = index->entries.len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(index->entries.at[middle].text, text) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void find_at(const PatternIndex *index, const char *text, Scope *scope, PatternRefs *found)
{
    const Entry *entries = index->entries.at;
    size_t number = longest_prefix(index, count_not_greater(index, text), text);
    for (; number; number = entries[number - 1].prefix) {
        const Entry *last = &entries[number - 1];
        size_t i = number;
        do
            PUSH(scope, *found) = entries[--i].ref;
        while (i && entries[i - 1].len == last->len && by_text(&entries[i - 1], last) == 0);
    }
}

void pattern_index_find(const PatternIndex *index, KernelName *name, PatternRefs *found)
{
    for (unsigned spelling = 0; spelling < index->spellings; spelling++) {
        if (spelling == NAME_BARE) /* the instance form starts with it */
            continue;
        for (const char *c = name_folded(name, spelling); *c; c++)
            if (index->pairs[pair_at(c) / WORD_BITS] >> pair_at(c) % WORD_BITS & 1)
                find_at(index, c, name->scope, found);
    }
}

#include "base/map.h"

/* Compiled in, so that no run pays for loading a shared library. */
#define XXH_INLINE_ALL
#include <xxhash.h>

/* While a map is small it has slots to spare, so that the processor can guess how a search ends. */
enum { FIRST_CAP = 16, SPARSE_CAP_MAX = 2048 };

Digest digest_of_long(Str text)
{
    XXH128_hash_t hash = XXH3_128bits(text.ptr, text.len);
    return (Digest){hash.low64, hash.high64};
}

Digest digest_with(Digest digest, uint64_t value)
{
    const uint64_t words[] = {digest.low, digest.high, value};
    return digest_of_long((Str){(const char *)words, sizeof words});
}

static size_t stride(const Map *map)
{
    return sizeof(Digest) + map->record_size;
}

size_t map_number(const Map *map, const void *record)
{
    return (size_t)((const char *)record - map->entries) / stride(map);
}

/*
 * A slot's bits above the mask hold bits of the digest, so that a probe seldom has to fetch an
 * entry only to find that it is another's.
 */
static uint32_t tag(const Map *map, Digest key)
{
    return (uint32_t)(key.high >> 16) & ~(uint32_t)map->slot_mask;
}

static inline uint32_t *find_slot(const Map *map, Digest key)
{
    for (size_t i = key.low;; i++) {
        uint32_t *slot = &map->slots[i & map->slot_mask];
        uint32_t number = *slot ^ tag(map, key);
        if (!*slot || (number <= map->slot_mask && digest_equal(map_key(map, number - 1), key)))
            return slot;
    }
}

static void grow(Map *map)
{
    map->cap = map->cap ? 2 * map->cap : FIRST_CAP;
    size_t slots = map->cap * (map->cap <= SPARSE_CAP_MAX ? 8 : 2);
    if (slots > UINT32_MAX)
        fail("out of memory");
    map->entries = resize(map->scope, map->entries, map->cap * stride(map));
    /* Not calloc: a fresh page that is read before it is written takes two faults. */
    map->slots = resize(map->scope, map->slots, slots * sizeof *map->slots);
    memset(map->slots, 0, slots * sizeof *map->slots);
    map->slot_mask = slots - 1;
    for (size_t i = 0; i < map->len; i++)
        *find_slot(map, map_key(map, i)) = tag(map, map_key(map, i)) | (uint32_t)(i + 1);
}

void *map_find(const Map *map, Digest key)
{
    uint32_t slot = map->slots ? *find_slot(map, key) : 0;
    return slot ? map_at(map, (slot & map->slot_mask) - 1) : NULL;
}

size_t map_enter(Map *map, Digest key, bool *added)
{
    if (map->len == map->cap)
        grow(map);
    uint32_t *slot = find_slot(map, key);
    if (added)
        *added = !*slot;
    if (!*slot) {
        Digest *record = memset(map_at(map, map->len), 0, map->record_size);
        record[-1] = key;
        *slot = tag(map, key) | (uint32_t)++map->len;
    }
    return (*slot & map->slot_mask) - 1;
}

void *map_add(Map *map, Digest key, bool *added)
{
    size_t number = map_enter(map, key, added);
    return map_at(map, number);
}

void map_clear(Map *map)
{
    bool sparse = map->len < map->cap / 4;
    map->len = 0;
    if (sparse) {
        release(map->slots);
        map->slots = NULL;
        map->slot_mask = map->cap = 0;
    } else if (map->slots) {
        memset(map->slots, 0, (map->slot_mask + 1) * sizeof *map->slots);
    }
}

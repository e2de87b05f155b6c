#include "base/map.h"

static uint64_t mix(uint64_t x, uint64_t odd)
{
    x *= odd;
    return x ^ (x >> 32);
}

/* Each step permutes the state, and both halves depend on the value. */
Digest digest_with(Digest d, uint64_t value)
{
    uint64_t low = mix(d.low ^ value, 0x9e3779b97f4a7c15);
    return (Digest){mix(d.high + value, 0xd6e8feb86659fd93) + low, low};
}

Digest digest_of(Str text)
{
    Digest d = {0x243f6a8885a308d3, 0x13198a2e03707344};
    uint64_t word;
    size_t i = 0;
    for (; i + sizeof word <= text.len; i += sizeof word) {
        memcpy(&word, text.ptr + i, sizeof word);
        d = digest_with(d, word);
    }
    for (word = 0; i < text.len; i++)
        word = word << 8 | (unsigned char)text.ptr[i];
    return digest_with(digest_with(d, word), text.len);
}

static size_t stride(const Map *map)
{
    return sizeof(Digest) + map->record_size;
}

void *map_at(const Map *map, size_t number)
{
    return map->entries + number * stride(map) + sizeof(Digest);
}

Digest map_key(const Map *map, size_t number)
{
    return ((const Digest *)map_at(map, number))[-1];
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
    return (uint32_t)key.high & ~(uint32_t)map->slot_mask;
}

static uint32_t *find_slot(const Map *map, Digest key)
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
    size_t slots = map->slots ? (map->slot_mask + 1) * 2 : 64;
    if (slots > UINT32_MAX)
        fail(map->scope, "out of memory");
    map->entries = resize(map->scope, map->entries, slots / 2 * stride(map));
    uint32_t *old = map->slots;
    map->slots = alloc(map->scope, slots * sizeof *map->slots);
    map->slot_mask = slots - 1;
    release(old);
    for (size_t i = 0; i < map->len; i++)
        *find_slot(map, map_key(map, i)) = tag(map, map_key(map, i)) | (uint32_t)(i + 1);
}

void *map_find(const Map *map, Digest key)
{
    uint32_t slot = map->slots ? *find_slot(map, key) : 0;
    return slot ? map_at(map, (slot & map->slot_mask) - 1) : NULL;
}

void *map_add(Map *map, Digest key, bool *added)
{
    if (map->len * 2 >= map->slot_mask)
        grow(map);
    uint32_t *slot = find_slot(map, key);
    if (added)
        *added = !*slot;
    if (!*slot) {
        Digest *record = memset(map_at(map, map->len), 0, map->record_size);
        record[-1] = key;
        *slot = tag(map, key) | (uint32_t)++map->len;
    }
    return map_at(map, (*slot & map->slot_mask) - 1);
}

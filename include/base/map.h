/*
 * Keys to fixed-size records. A name of 16 bytes or more is kept only as its 128-bit XXH3 digest,
 * so that a record stays small however long the name is.
 */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include "base/scope.h"

typedef struct {
    uint64_t low, high;
} Digest;

/* 2^64 over the golden ratio: an odd factor that spreads a key over the high bits. */
#define GOLDEN UINT64_C(0x9e3779b97f4a7c15)

Digest digest_of_long(Str text);
/* Folds one more value into a digest. */
Digest digest_with(Digest digest, uint64_t value);

/* Two numbers as a key. It only stirs them, reversibly, so different pairs never share one. */
static inline Digest digest_of_numbers(uint64_t a, uint64_t b)
{
    uint64_t stirred = (a + __builtin_bswap64(b * GOLDEN)) * GOLDEN;
    return (Digest){__builtin_bswap64(stirred), b ^ stirred};
}

/* Short text is kept whole: its length, and its first and last bytes, which may overlap. */
static inline Digest digest_of(Str text)
{
    const unsigned char *bytes = (const unsigned char *)text.ptr;
    uint64_t first = 0, last = 0;
    if (text.len >= 2 * sizeof first)
        return digest_of_long(text);
    if (text.len >= 8) {
        memcpy(&first, bytes, 8);
        memcpy(&last, bytes + text.len - 8, 8);
        last >>= 8;
    } else if (text.len >= 4) {
        memcpy(&first, bytes, 4);
        memcpy(&last, bytes + text.len - 4, 4);
    } else if (text.len) {
        first = (uint64_t)(bytes[0] | bytes[text.len / 2] << 8 | bytes[text.len - 1] << 16);
    }
    return digest_of_numbers(first, last << 8 | text.len);
}

static inline bool digest_equal(Digest a, Digest b)
{
    return a.low == b.low && a.high == b.high;
}

/* Start from MAP(). Records are numbered in the order added, and move when one is added. */
typedef struct {
    Scope *scope;
    size_t record_size;
    size_t len, cap;
    char *entries;    /* each a Digest, then its record */
    uint32_t *slots;  /* open addressing: 0 is free, otherwise a record's number + 1 */
    size_t slot_mask; /* the number of slots - 1 */
} Map;

#define MAP(owner, type) ((Map){.scope = (owner), .record_size = (sizeof(type) + 7) / 8 * 8})

void *map_find(const Map *map, Digest key);

/* For a large map, some time before the key is looked up. */
static inline void map_prefetch(const Map *map, Digest key)
{
    if (map->slots)
        __builtin_prefetch(&map->slots[key.low & map->slot_mask]);
}

/* Finds the record, or adds a zeroed one. `added` may be NULL. */
void *map_add(Map *map, Digest key, bool *added);
/* The same, but it returns the record's number. */
size_t map_enter(Map *map, Digest key, bool *added);
size_t map_number(const Map *map, const void *record);
/* Takes time in proportion to the records that it removes. */
void map_clear(Map *map);

static inline void *map_at(const Map *map, size_t number)
{
    return map->entries + number * (sizeof(Digest) + map->record_size) + sizeof(Digest);
}

static inline Digest map_key(const Map *map, size_t number)
{
    return ((const Digest *)map_at(map, number))[-1];
}

#endif

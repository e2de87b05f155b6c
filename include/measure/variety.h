/* Whether the things that share a key differ in some other value, as overloads do. */
#ifndef MEASURE_VARIETY_H
#define MEASURE_VARIETY_H

#include "base/map.h"

/* The record of a Map. */
typedef struct {
    uint64_t value;
    bool varies;
} Variety;

static inline void variety_add(Map *varieties, Digest key, uint64_t value)
{
    bool added;
    Variety *variety = map_add(varieties, key, &added);
    variety->varies |= !added && variety->value != value;
    variety->value = value;
}

/* `key` must have been added. */
static inline bool varies(const Map *varieties, Digest key)
{
    return ((const Variety *)map_find(varieties, key))->varies;
}

#endif

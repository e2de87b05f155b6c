/* Many small allocations that all last as long as their scope, without a header for each. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/scope.h"

/* Start with only `scope` set. */
typedef struct {
    Scope *scope;
    char *next;
    size_t left, taken; /* bytes: unused at `next`, and asked of the scope in all */
} Arena;

/* Zeroed, and aligned for pointers and 64-bit numbers. It cannot be resized or released. */
void *arena_alloc(Arena *arena, size_t size);
/* NUL-terminated. */
char *arena_str(Arena *arena, Str text);

/* Gives an empty VEC room for `count` elements; it must not be pushed beyond them. */
#define ARENA_RESERVE(arena, vec, count) \
    ((vec).cap = (count), (vec).at = arena_alloc(arena, (vec).cap * VEC_STEP(vec)))

#endif

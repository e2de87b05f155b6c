#include "base/arena.h"

/* Chunks double between these sizes, so that a small arena touches little memory. */
enum { CHUNK_MIN = 512, CHUNK_MAX = 256 << 10, ALIGNMENT = 8 };

void *arena_alloc(Arena *arena, size_t size)
{
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->next || size > arena->left) {
        size_t chunk = size + min_size(CHUNK_MIN + arena->taken, CHUNK_MAX);
        arena->next = alloc(arena->scope, chunk);
        arena->left = chunk;
        arena->taken += chunk;
    }
    char *memory = arena->next;
    arena->next += size;
    arena->left -= size;
    return memory;
}

char *arena_str(Arena *arena, Str text)
{
    char *copy = arena_alloc(arena, text.len + 1);
    return text.len ? memcpy(copy, text.ptr, text.len) : copy;
}

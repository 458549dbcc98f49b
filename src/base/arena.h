/* Memory for things that die together. A zeroed Arena is ready; one thread uses it at a time. */
#pragma once

#include "base/memory.h"
#include "base/text.h"

typedef struct ArenaChunk ArenaChunk;

typedef struct {
    MemoryLimit *limit; /* where its chunks are counted, or NULL */
    ArenaChunk *chunk;
    char *next;
    size_t room;
} Arena;

/* Starts a chunk with room for `size` bytes. Only arena_bytes() needs it. */
void arena_grow(Arena *arena, size_t size);

/* Bytes that are neither zeroed nor aligned. */
static inline char *arena_bytes(Arena *arena, size_t size)
{
    if (size >= arena->room)
        arena_grow(arena, size);
    char *bytes = arena->next;
    arena->next += size;
    arena->room -= size;
    return bytes;
}

/* Zeroed, and aligned for any type. */
void *arena_array(Arena *arena, size_t count, size_t item_size);
#define arena_new(arena, Type, count) ((Type *)arena_array(arena, count, sizeof(Type)))

/* The copy is followed by a NUL. */
Text arena_copy(Arena *arena, Text text);

/* Ends the life of all that was allocated, and keeps the newest chunk for reuse. */
void arena_reset(Arena *arena);

/* Frees everything. The arena can be used again. */
void arena_clear(Arena *arena);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arena, arena_clear)

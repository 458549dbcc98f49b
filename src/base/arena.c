#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>

enum { FIRST_CHUNK_BYTES = 4000, LARGEST_CHUNK_BYTES = 1 << 20 };

struct ArenaChunk {
    ArenaChunk *older;
    size_t size;
    char bytes[];
};

void arena_grow(Arena *arena, size_t size)
{
    size_t usual = arena->chunk ? MIN(2 * arena->chunk->size, LARGEST_CHUNK_BYTES) : FIRST_CHUNK_BYTES;
    size = MAX(size + 1, usual);
    ArenaChunk *chunk = g_malloc(sizeof *chunk + size);
    *chunk = (ArenaChunk){.older = arena->chunk, .size = size};
    memory_count(arena->limit, 0, size);
    arena->chunk = chunk;
    arena->next = chunk->bytes;
    arena->room = size;
}

void *arena_array(Arena *arena, size_t count, size_t item_size)
{
    size_t size = 0;
    if (!g_size_checked_mul(&size, count, item_size))
        g_error("an array of %zu items of %zu bytes cannot exist", count, item_size);
    char *bytes = arena_bytes(arena, size + alignof(max_align_t) - 1);
    return memset(bytes + (-(uintptr_t)bytes & (alignof(max_align_t) - 1)), 0, size);
}

Text arena_copy(Arena *arena, Text text)
{
    char *copy = arena_bytes(arena, text.length + 1);
    if (text.length)
        memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    return (Text){copy, text.length};
}

static void free_chunks(Arena *arena, ArenaChunk *chunk)
{
    while (chunk) {
        ArenaChunk *older = chunk->older;
        memory_count(arena->limit, chunk->size, 0);
        g_free(chunk);
        chunk = older;
    }
}

void arena_reset(Arena *arena)
{
    if (!arena->chunk)
        return;
    free_chunks(arena, g_steal_pointer(&arena->chunk->older));
    arena->next = arena->chunk->bytes;
    arena->room = arena->chunk->size;
}

void arena_clear(Arena *arena)
{
    free_chunks(arena, arena->chunk);
    *arena = (Arena){.limit = arena->limit};
}

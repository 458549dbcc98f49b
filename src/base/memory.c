#include "base/memory.h"

#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_ARRAY_BYTES = 8 << 20 };

bool memory_check(const MemoryLimit *limit, size_t more_bytes, GError **error)
{
    if (!limit || !limit->max_bytes)
        return true;
    size_t used = atomic_load_explicit(&limit->used_bytes, memory_order_relaxed);
    if (used <= limit->max_bytes && more_bytes <= limit->max_bytes - used)
        return true;
    g_autofree char *size = g_format_size_full(limit->max_bytes, G_FORMAT_SIZE_IEC_UNITS);
    return fail(error, ERROR_MEMORY,
                "this needs more than the memory limit of %s; narrow it, or raise --memory-limit", size);
}

void *memory_resize(MemoryLimit *limit, void *memory, size_t old_bytes, size_t new_bytes)
{
    memory_count(limit, old_bytes, new_bytes);
    char *resized = g_realloc(memory, new_bytes);
    /* Large arrays are sorted or probed at random, which small pages make twice as slow. */
    if (new_bytes >= HUGE_ARRAY_BYTES) {
        size_t lead = (uintptr_t)resized % (size_t)getpagesize();
        madvise(resized - lead, lead + malloc_usable_size(resized), MADV_HUGEPAGE);
    }
    return resized;
}

#include "base/memory.h"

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

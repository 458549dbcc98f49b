/* Counts the memory of one job, such as a query, against a limit.
 *
 * Allocation itself never fails. The job asks memory_check() between steps, and before any single
 * allocation whose size its input decides. A NULL limit counts nothing. Threads may share one.
 */
#pragma once

#include "base/error.h"

#include <stdatomic.h>

typedef struct {
    size_t max_bytes; /* 0 for no limit */
    atomic_size_t used_bytes;
} MemoryLimit;

/* Fails with ERROR_MEMORY if what is in use, plus `more_bytes`, is over the limit. */
bool memory_check(const MemoryLimit *limit, size_t more_bytes, GError **error);

/* Records that something which took `old_bytes` now takes `new_bytes`. */
static inline void memory_count(MemoryLimit *limit, size_t old_bytes, size_t new_bytes)
{
    if (limit)
        atomic_fetch_add_explicit(&limit->used_bytes, new_bytes - old_bytes, memory_order_relaxed);
}

/* g_realloc(), counted. A size of 0 frees. */
void *memory_resize(MemoryLimit *limit, void *memory, size_t old_bytes, size_t new_bytes);

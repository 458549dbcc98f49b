/* A load reads on one thread and numbers terms on another. It writes whenever its memory is full, so a
 * load that fits sorts everything once and fills each block once. */
#include "store/changes.h"

#include <unistd.h>

enum { BATCHES_IN_FLIGHT = 64 };

/* Writing needs about a third more than gathering, which keeps a load under 4 GB. */
#define MOST_GATHERED_BYTES ((size_t)3000 << 20)
#define MOST_GATHERED_QUADS ((size_t)112 << 20)

typedef struct {
    QuadSource source;
    void *context;
    GAsyncQueue *full, *empty; /* of QuadBatch; the Load itself on `full` is the end */
    QuadBatch *filling;
    size_t batch_count;
    atomic_bool stopped;
    GError *error;
} Load;

static QuadBatch *next_batch(Load *load)
{
    QuadBatch *batch = g_async_queue_try_pop(load->empty);
    if (batch)
        return batch;
    return load->batch_count++ < BATCHES_IN_FLIGHT ? quad_batch_new() : g_async_queue_pop(load->empty);
}

static bool take_quad(void *context, const Quad *quad, GError **error)
{
    Load *load = context;
    if (!quad_batch_add(load->filling, quad))
        return true;
    g_async_queue_push(load->full, load->filling);
    load->filling = next_batch(load);
    return !load->stopped || fail(error, ERROR_CANCELLED, "the load was stopped");
}

static void *read_source(void *context)
{
    Load *load = context;
    load->filling = next_batch(load);
    if (!load->source(load->context, take_quad, load, &load->error))
        load->stopped = true;
    g_async_queue_push(load->full, load->filling);
    g_async_queue_push(load->full, load);
    return NULL;
}

static bool is_full(const Changes *changes, const MemoryLimit *memory)
{
    size_t quad_bytes = MOST_GATHERED_BYTES / MOST_GATHERED_QUADS;
    return !memory_check(memory, 0, NULL) || changes->count * quad_bytes > memory->max_bytes;
}

bool txn_load(Txn *txn, QuadSource source, void *context, uint64_t *changed, GError **error)
{
    size_t machine_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)getpagesize();
    MemoryLimit memory = {.max_bytes = MIN(MOST_GATHERED_BYTES, machine_bytes / 4)};
    g_autoptr(Changes) changes = changes_new(&memory);
    g_autoptr(GAsyncQueue) full = g_async_queue_new();
    g_autoptr(GAsyncQueue) empty = g_async_queue_new_full((GDestroyNotify)quad_batch_free);
    Load load = {.source = source, .context = context, .full = full, .empty = empty};
    GThread *reader = g_thread_new("load", read_source, &load);
    for (void *batch; (batch = g_async_queue_pop(full)) != &load;) {
        changes_take_batch(changes, batch);
        g_async_queue_push(empty, batch);
        if (!load.stopped && is_full(changes, &memory) && !txn_insert(txn, changes, changed, NULL))
            load.stopped = true;
    }
    g_thread_join(reader);
    if (load.error)
        txn_fail(txn, load.error);
    return txn_check(txn, error) && txn_insert(txn, changes, changed, error);
}

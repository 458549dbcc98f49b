/* Asks through batches. Each step of a batch's life is a round of its own, and so durable before the next:
 *
 *   make up     the book has its name and questions, and its worst cost is set aside
 *   hand over   the book has its remote id; after a crash in between, the service's list is searched for it
 *   collect     its results become attempts, in the transaction that closes it
 *   clean up    its file of requests is removed
 *
 * Calls to the service block. They are few, and while they run there is little else to do.
 */
#pragma once

#include "llm/batch_book.h"
#include "llm/run.h"

struct Batches {
    Run *run;
    BatchBook *book;
    const BatchService *service; /* for new batches, or NULL */
    char *place;
    size_t size, max_open;
    GPtrArray *open, *closed; /* of Batch; the closed ones are still to be cleaned up */
    GHashTable *taken, *notes;
    int64_t queue_tokens; /* what the account seems to allow in its queue */
    int64_t paused_until;
    unsigned failures, full_queues;
    bool has_worked;
};

/* About how many tokens the prompts of the open batches have. */
int64_t batches_queued_tokens(const Batches *batches);

/* These fail only if the ledger does; a service's failure is tried again later, or stops the run. */
bool batches_hand_over(Batches *batches, Batch *batch, GError **error);
bool batches_poll(Batches *batches, Batch *batch, GError **error);

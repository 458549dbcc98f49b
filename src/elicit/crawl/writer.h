/* Carries what is settled in the ledger to the store, through a Redland model, on a thread of its own.
 *
 * Each of its transactions notes in the store how far it came. So nothing is written twice, and what a user
 * or consolidation has since deleted stays deleted.
 */
#pragma once

#include "elicit/crawl/verdicts.h"
#include "llm/ledger.h"
#include "store/store.h"

typedef struct Writer Writer;

/* It borrows `verdicts`. Until writer_finish(), no other thread may use Redland. */
Writer *writer_start(const char *path, Verdicts *verdicts, GError **error);

/* Waits up to a second if the store is far behind turn `settled`. Fails if the writer has. */
bool writer_keep_pace(Writer *writer, int64_t settled, GError **error);

/* The triples of the default graph after the latest write. */
uint64_t writer_triple_count(Writer *writer);

/* Writes what is left, or in a hurry one more step of it, and frees the writer. */
bool writer_finish(Writer *writer, bool hurry, GError **error);

/* Sets how many answers the store is yet to get. `ledger` is NULL if the KB has none.
 * Fails with ERROR_CORRUPT if the store has got more than the ledger holds. */
bool writer_backlog(Txn *txn, Ledger *ledger, int64_t *backlog, GError **error);

/* Puts layers and parents right after the crawl has left breadth-first order, as it does for a retry, a
 * released series or a later seed. They become those of a crawl that had all the answers in time. */
#pragma once

#include "base/progress.h"
#include "llm/ledger.h"

/* Notes, within a transaction of the ledger, that entities may from now on be met out of order. */
bool positions_disturb(Ledger *ledger, GError **error);

/* For when all turns are settled. It reads every answer, in a transaction of its own, but only if the order
 * was ever disturbed and something has changed since its last time. */
bool positions_restore(Ledger *ledger, Progress *progress, bool *was_due, GError **error);

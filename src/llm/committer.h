/* Commits the ledger's transactions on a thread of its own, so that the event loop need not wait for a disk.
 */
#pragma once

#include "base/error.h"

#include <event2/event.h>
#include <sqlite3.h>

typedef struct Committer Committer;

Committer *committer_new(sqlite3 *database, struct event_base *events, GError **error);
void committer_free(Committer *committer);

/* Runs the event loop until the open transaction is durable. No event may touch the database. */
bool committer_commit(Committer *committer, GError **error);

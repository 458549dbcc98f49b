/* A KB as a librdf_model, within this program.
 *
 * The process has one Redland world, which is not thread-safe: only one thread at a time may use
 * anything of librdf. A transaction must end on the thread that started it.
 */
#pragma once

#include "store/store.h"

#include <redland.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(librdf_model, librdf_free_model)

/* The world, with our storage registered. It lives until the process ends. */
librdf_world *redland_world(void);

/* Freeing the model rolls back a transaction that is still running, and closes the store. */
librdf_model *redland_open(const char *path, StoreMode mode, GError **error);

/* Sets `error` to the cause of the librdf call that has just failed, and gives false:
 *
 *     if (librdf_model_transaction_commit(model) != 0)
 *         return redland_fail(error);
 */
bool redland_fail(GError **error);

/* librdf_model_add_statement(), or its context form for a quad of a named graph. */
bool redland_add(librdf_model *model, const Quad *quad, GError **error);

/* The same for removing. */
bool redland_remove(librdf_model *model, const Quad *quad, GError **error);

/* The store's transaction under the model's running one, with all that was added so far written to it.
 * It is for notes and reads; only the model may end it. */
Txn *redland_txn(librdf_model *model, GError **error);

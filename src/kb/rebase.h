/* Moves a KB's IRIs to another base address. */
#pragma once

#include "store/store.h"

/* Rewrites the IRIs of entities and relations, wherever they stand in a quad of any graph. It must be the
 * first change to quads in `txn`. Both addresses end in a slash. */
bool kb_rebase(Store *store, Txn *txn, const char *old_base, const char *new_base, GError **error);

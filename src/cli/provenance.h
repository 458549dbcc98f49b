/* Shows the prompts and raw answers behind an entity's facts. */
#pragma once

#include "llm/ledger.h"
#include "store/store.h"

/* `name` is a label, with spaces or underscores, or an IRI. `ledger` is NULL if the KB has none. */
bool print_provenance(Txn *txn, Ledger *ledger, const char *name, GError **error);

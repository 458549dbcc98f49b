/* The files of a KB's folder other than the store. */
#pragma once

#include "llm/ledger.h"

bool kb_has_ledger(const char *path);

/* With LEDGER_READ it is an ERROR_NOT_FOUND if no model was ever asked for this KB. */
Ledger *kb_open_ledger(const char *path, LedgerMode mode, GError **error);

/* Opens the ledger for reading, or sets `*ledger` to NULL if there is none. */
bool kb_find_ledger(const char *path, Ledger **ledger, GError **error);

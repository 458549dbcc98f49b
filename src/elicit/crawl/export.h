/* A KB's ledger as a recording. */
#pragma once

#include "llm/recording.h"

/* Facts that still wait for their turn or for verdicts are marked as unused, so that a replay stops where the
 * crawl did. The caller flushes. */
bool crawl_export(Ledger *ledger, Output *output, GError **error);

/* The steps that were applied to a KB. They form a stack, with a journal each, from which they are undone. */
#pragma once

#include "consolidate/consolidate.h"

/* Starts the journal of the next step. Call history_push() before the commit if the step changed anything. */
void history_begin(Txn *txn);
bool history_push(Txn *txn, Step step, GError **error);

typedef struct {
    Step step; /* STEP_COUNT if there was nothing to undo */
    UpdateCounts counts;
} Undone;

/* Takes back the latest step: exactly the triples that it added and removed. */
bool history_undo(Store *store, Undone *undone, GError **error);

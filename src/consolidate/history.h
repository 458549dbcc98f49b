/* The steps that were applied to a KB. They form a stack, with a journal each, from which they are undone. */
#pragma once

#include "consolidate/consolidate.h"
#include "store/index.h"

/* Starts the journal of the next step. Call history_push() before the commit if the step changed anything. */
void history_begin(Txn *txn);
bool history_push(Txn *txn, Step step, GError **error);

typedef struct {
    Step step; /* STEP_COUNT if there was nothing to undo */
    UpdateCounts counts;
} Undone;

/* Takes back the latest step: exactly the triples that it added and removed. */
bool history_undo(Store *store, Undone *undone, GError **error);

/* Visits the triples that the runs of `step` added and removed. */
void history_each_change(Txn *txn, Step step, JournalVisit visit, void *context);

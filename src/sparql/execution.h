/* What the forms of query share: planning and running the root pattern. */
#pragma once

#include "sparql/plan/plan.h"

typedef struct {
    Run run;
    Planner *planner;
    GMutex sink_mutex; /* the caller's sink is for one thread at a time */
} Execution;

void execution_init(Execution *execution, const Query *query, Txn *txn, const RunOptions *options);

/* Gives each batch of the root's solutions to `take`, which threads may call at once. */
bool execution_run(Execution *execution, Repeats repeats, bool (*take)(void *context, const Batch *batch),
                   void *context);

/* Frees it. False, with its error, if the run failed. */
bool execution_finish(Execution *execution, GError **error);

/* Runs SPARQL 1.1 Update requests. */
#pragma once

#include "sparql/execute.h"
#include "sparql/operations.h"

/* Zeroed options have no limits, and reach no service and no file. */
typedef struct {
    /* Its dataset stands for the protocol's using-graph-uri and using-named-graph-uri: a request that also
     * has USING or WITH fails with ERROR_INVALID. Its services are also those that LOAD may reach. */
    RunOptions run;
    bool load_files; /* LOAD may read file: addresses; never set it for a request from the network */
} UpdateOptions;

/* How many quads really came and went. */
typedef struct {
    uint64_t inserted, removed;
} UpdateCounts;

/* Applies the operations in order to the write transaction `txn`, and adds to `*counts`.
 * The caller commits; after a failure it must roll back instead. */
bool update_run(const Update *update, Txn *txn, const UpdateOptions *options, UpdateCounts *counts,
                GError **error);

/* Runs a parsed query against a transaction. */
#pragma once

#include "base/output.h"
#include "sparql/algebra.h"
#include "store/store.h"

/* Takes one solution: a term for each variable of the projection, TERM_NONE where unbound, borrowed
 * for the call. False, with an error, stops the run. */
typedef bool (*SolutionSink)(void *context, const Term *terms, GError **error);

/* Which addresses SERVICE and LOAD may reach; see sparql/service.h. */
typedef struct ServicePolicy ServicePolicy;

/* See search/search.h. */
typedef struct SearchIndex SearchIndex;

enum { DEFAULT_TIME_LIMIT_SECONDS = 60 };
#define DEFAULT_MEMORY_LIMIT_BYTES ((size_t)2 << 30)

/* A zeroed RunOptions has no limits, and reaches no other service. */
typedef struct {
    int64_t deadline;              /* in g_get_monotonic_time(), or 0 */
    size_t memory_limit;           /* bytes, or 0 */
    const atomic_bool *cancelled;  /* any thread may set it; or NULL */
    const Dataset *dataset;        /* replaces the query's own; or NULL */
    const ServicePolicy *services; /* or NULL */
    SearchIndex *search;           /* for a snapshot; with NULL, a query that searches builds its own */
    bool plain;      /* no rewrites, reordering, shortcuts or threads: the reference for tests */
    Output *explain; /* gets the plan, with estimated and actual rows and times; or NULL */
} RunOptions;

/* Fails with ERROR_TIMEOUT or ERROR_CANCELLED once the run should stop. */
bool run_options_check(const RunOptions *options, GError **error);

/* Sinks are called by one thread at a time, though not always the caller's, and must not write to `txn`.
 * A failure can come after some results; they must then not be passed off as the whole. */
bool query_select(const Query *query, Txn *txn, const RunOptions *options, SolutionSink sink, void *context,
                  GError **error);
bool query_ask(const Query *query, Txn *txn, const RunOptions *options, bool *answer, GError **error);

/* CONSTRUCT and DESCRIBE. Each triple comes once. */
bool query_graph(const Query *query, Txn *txn, const RunOptions *options, QuadSink sink, void *context,
                 GError **error);

/* The quad store, in terms of RDF terms. The query engine reads it by id, through store/index.h. */
#pragma once

#include "base/error.h"
#include "rdf/term.h"

#include <stdint.h>

typedef struct Store Store;
typedef struct Txn Txn;
typedef struct Changes Changes;
typedef struct Matches Matches;

typedef enum { STORE_EXISTING, STORE_CREATE } StoreMode;

/* Opens the store in the KB folder `path`; STORE_CREATE makes the folder and the store if need be.
 * Within a process, all opens of one folder share one Store, which any thread may use. */
Store *store_open(const char *path, StoreMode mode, GError **error);

/* Once for each open, after its transactions have ended. */
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

/* When its file was last written, in microseconds since 1970; or 0. */
int64_t store_modified(Store *store);

/* ---- Transactions ---- */

/* A snapshot. It neither waits nor makes others wait, costs about a microsecond, and may move between
 * threads. While it is open, pages that writers free are not reused. */
Txn *txn_begin_read(Store *store, GError **error);

/* Waits until no other thread or process is writing. It must end on the thread that began it.
 * It reads its own changes. After a failed write, it can only be freed. */
Txn *txn_begin_write(Store *store, GError **error);

/* The same, but it asks `may_wait` now and then while it waits, and passes on its error. */
Txn *txn_begin_write_while(Store *store, bool (*may_wait)(void *context, GError **error), void *context,
                           GError **error);

/* On success the changes survive a crash or power loss. Either way, only txn_free() may follow. */
bool txn_commit(Txn *txn, GError **error);

/* Rolls back unless committed. */
void txn_free(Txn *txn);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Txn, txn_free)

/* A read that meets a damaged block or a failing disk finds nothing more, and the transaction
 * remembers why. Ask this before passing on a result as whole. txn_commit() asks it too. */
bool txn_check(Txn *txn, GError **error);

/* Grows with every commit that changed something. */
uint64_t txn_version(Txn *txn);

/* ---- Writing ---- */

/* Quads gathered in memory, to be added or removed in one step. It copies the terms, and needs no
 * transaction. A write costs least in large steps. `limit` may be NULL. */
Changes *changes_new(MemoryLimit *limit);
void changes_free(Changes *changes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Changes, changes_free)

void changes_add(Changes *changes, const Quad *quad);
size_t changes_count(const Changes *changes);

/* Both empty `changes`, and add to `*changed`, unless NULL, how many quads really came or went.
 * Inserting creates the named graphs that are missing; removing drops none. */
bool txn_insert(Txn *txn, Changes *changes, uint64_t *changed, GError **error);
bool txn_remove(Txn *txn, Changes *changes, uint64_t *changed, GError **error);

/* Sends a stream of quads to `sink`, and passes on the sink's error. */
typedef bool (*QuadSource)(void *context, QuadSink sink, void *sink_context, GError **error);

/* Inserts a stream of any length in bounded memory. `source` runs on a thread of its own, and must
 * not use `txn`. */
bool txn_load(Txn *txn, QuadSource source, void *context, uint64_t *changed, GError **error);

/* ---- Graphs. A TERM_NONE graph is the default graph, which always exists. ---- */

bool txn_has_graph(Txn *txn, const Term *graph);

/* The named graphs, empty ones included, as an array of Term whose texts are in `arena`. */
GArray *txn_graphs(Txn *txn, Arena *arena);

/* None of these minds whether the graph exists. Clearing keeps it, empty. */
bool txn_create_graph(Txn *txn, const Term *graph, GError **error);
bool txn_clear_graph(Txn *txn, const Term *graph, GError **error);
bool txn_drop_graph(Txn *txn, const Term *graph, GError **error);

/* ---- Reading ---- */

/* In a pattern, a TERM_NONE subject, predicate or object matches anything. */
typedef enum {
    MATCH_ONE_GRAPH,  /* the pattern's graph */
    MATCH_ALL_GRAPHS, /* the default graph, then each named graph */
} MatchScope;

/* The quads that match, graph by graph. Those of a pattern with only wildcards come grouped by subject,
 * then by predicate; with only a subject or only an object, by predicate. The pattern is not kept.
 * A write in the same transaction may be made meanwhile, and may or may not be seen. */
Matches *txn_match(Txn *txn, const Quad *pattern, MatchScope scope);

/* The next quad, valid until the next call or write. NULL at the end; then ask txn_check(). */
const Quad *matches_next(Matches *matches);

/* Before the transaction ends. */
void matches_free(Matches *matches);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matches, matches_free)

/* The exact number of matches, mostly without visiting them. */
uint64_t txn_count(Txn *txn, const Quad *pattern, MatchScope scope);

/* ---- Notes: small values that change together with the quads. A name has under 256 bytes. ---- */

/* Valid until the next write or the transaction's end. Its data is NULL if there is no such note. */
Text txn_note(Txn *txn, const char *name);
bool txn_set_note(Txn *txn, const char *name, Text value, GError **error);

/* ---- Journals: what a transaction really changed, kept so that a later one can take it back ---- */

/* From here to its end, `txn` records the quads that it adds and removes, after any that `name` has. */
void txn_journal(Txn *txn, const char *name);

/* Removes what the journal added and adds what it removed, latest first; drops the graphs that it made,
 * if they are then empty; and forgets the journal. One that does not exist is empty. */
bool txn_revert(Txn *txn, const char *name, uint64_t *added, uint64_t *removed, GError **error);

/* ---- Checking ---- */

/* Reads every block, and checks that the orders, counts and dictionary agree. */
bool txn_verify(Txn *txn, GError **error);

/* The state of one librdf_storage: its store, its running transaction and its open streams.
 *
 * Within a transaction, a run of adds or of removals is gathered and written in one step, when the
 * run ends or something reads. Outside of one, each call is a transaction of its own.
 */
#pragma once

#include "store/store.h"

#include <redland.h>

typedef enum { CHANGE_ADD, CHANGE_REMOVE } Change;

typedef struct {
    librdf_storage *storage;
    Store *store;
    bool is_writable;
    Txn *txn;         /* the running transaction, or NULL */
    bool has_failed;  /* a write failed, so it can only be rolled back */
    Changes *pending; /* its changes that are not yet written */
    Change pending_change;
    GHashTable *readings; /* those that are open on `txn` */
} Session;

/* One use of the store for reading: through the running transaction, or else a snapshot of its own. */
typedef struct {
    Session *session;
    Txn *txn;         /* NULL once the transaction that it shared has ended */
    Matches *matches; /* freed before the transaction ends */
} SessionReading;

/* Takes over `store`. */
Session *session_new(librdf_storage *storage, Store *store, bool is_writable);
void session_free(Session *session);

/* Passes an error to Redland's log, and frees it. Gives librdf's status: 0 if `error` is NULL. */
int session_report(librdf_storage *storage, GError *error);

/* The log's code for our errors: this plus the ErrorCode. */
enum { SESSION_LOG_CODE = 7000 };

bool session_begin(Session *session, GError **error);
bool session_change(Session *session, Change change, const Quad *quad, GError **error);
bool session_drop_graph(Session *session, const Term *graph, GError **error);

/* Writes what was gathered. */
bool session_flush(Session *session, GError **error);

/* Both end the transaction, whatever happens. */
bool session_commit(Session *session, GError **error);
void session_rollback(Session *session);

SessionReading *session_read(Session *session, GError **error);
void session_reading_free(SessionReading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SessionReading, session_reading_free)

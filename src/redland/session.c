#include "redland/session.h"

/* Bounds the memory of a long transaction to some tens of megabytes. */
enum { MAX_PENDING_QUADS = 500 * 1000 };

Session *session_new(librdf_storage *storage, Store *store, bool is_writable)
{
    Session *session = g_new(Session, 1);
    *session = (Session){storage, store, is_writable, .readings = g_hash_table_new(NULL, NULL)};
    return session;
}

void session_free(Session *session)
{
    if (!session)
        return;
    session_rollback(session);
    store_close(session->store);
    g_hash_table_unref(session->readings);
    g_free(session);
}

int session_report(librdf_storage *storage, GError *error)
{
    if (!error)
        return 0;
    librdf_log(librdf_storage_get_world(storage), SESSION_LOG_CODE + error->code, LIBRDF_LOG_ERROR,
               LIBRDF_FROM_STORAGE, NULL, "%s", error->message);
    g_error_free(error);
    return 1;
}

bool session_begin(Session *session, GError **error)
{
    if (session->txn)
        return fail(error, ERROR_INVALID, "a transaction is running already, and they do not nest");
    if (!session->is_writable)
        return fail(error, ERROR_DENIED, "the storage was opened with write='no'");
    session->txn = txn_begin_write(session->store, error);
    if (!session->txn)
        return false;
    session->pending = changes_new(NULL);
    session->has_failed = false;
    return true;
}

bool session_flush(Session *session, GError **error)
{
    if (!session->txn)
        return fail(error, ERROR_INVALID, "no transaction is running");
    if (session->has_failed)
        return fail(error, ERROR_INVALID,
                    "a write in this transaction failed, so it can only be rolled back");
    if (changes_count(session->pending))
        session->has_failed = !(session->pending_change == CHANGE_ADD ? txn_insert : txn_remove)(
            session->txn, session->pending, NULL, error);
    return !session->has_failed;
}

bool session_change(Session *session, Change change, const Quad *quad, GError **error)
{
    bool can_gather = change == session->pending_change && !session->has_failed &&
                      changes_count(session->pending) < MAX_PENDING_QUADS;
    if (!can_gather && !session_flush(session, error))
        return false;
    session->pending_change = change;
    changes_add(session->pending, quad);
    return true;
}

bool session_drop_graph(Session *session, const Term *graph, GError **error)
{
    if (!session_flush(session, error))
        return false;
    session->has_failed = !txn_drop_graph(session->txn, graph, error);
    return !session->has_failed;
}

static gboolean cut_off(gpointer key, G_GNUC_UNUSED gpointer value, G_GNUC_UNUSED gpointer unused)
{
    SessionReading *reading = key;
    g_clear_pointer(&reading->matches, matches_free);
    reading->txn = NULL;
    return TRUE;
}

bool session_commit(Session *session, GError **error)
{
    g_hash_table_foreach_remove(session->readings, cut_off, NULL);
    bool is_committed = session_flush(session, error) && txn_commit(session->txn, error);
    session_rollback(session);
    return is_committed;
}

void session_rollback(Session *session)
{
    g_hash_table_foreach_remove(session->readings, cut_off, NULL);
    g_clear_pointer(&session->pending, changes_free);
    g_clear_pointer(&session->txn, txn_free);
}

SessionReading *session_read(Session *session, GError **error)
{
    if (session->txn && !session_flush(session, error))
        return NULL;
    Txn *txn = session->txn ? session->txn : txn_begin_read(session->store, error);
    if (!txn)
        return NULL;
    SessionReading *reading = g_new(SessionReading, 1);
    *reading = (SessionReading){.session = session, .txn = txn};
    if (session->txn)
        g_hash_table_add(session->readings, reading);
    /* A stream may outlive its model. */
    librdf_storage_add_reference(session->storage);
    return reading;
}

void session_reading_free(SessionReading *reading)
{
    if (!reading)
        return;
    matches_free(reading->matches);
    if (!g_hash_table_remove(reading->session->readings, reading))
        txn_free(reading->txn);
    librdf_storage_remove_reference(reading->session->storage);
    g_free(reading);
}

#include "store/internal.h"

#include <errno.h>
#include <fcntl.h>
#include <lmdb.h>
#include <sys/file.h>
#include <unistd.h>

static const Key format_key = {1, {KEY_FORMAT}};
static const Key header_key = {1, {KEY_HEADER}};

void txn_fail(Txn *txn, GError *error)
{
    GError *none = NULL;
    if (!atomic_compare_exchange_strong(&txn->error, &none, error))
        g_error_free(error);
}

bool txn_damaged(Txn *txn, const char *what)
{
    txn_fail(txn,
             g_error_new(GPTKB_ERROR, ERROR_CORRUPT,
                         "the store in %s is damaged: %s; restore it from a backup", txn->store->path, what));
    return false;
}

bool txn_check(Txn *txn, GError **error)
{
    if (!txn_failed(txn))
        return true;
    g_propagate_error(error, g_error_copy(txn->error));
    return false;
}

/* The format is a bare number, so that every version can read it. A store has none until its first write. */
static bool read_header(Txn *txn, GError **error)
{
    g_auto(Walker) walker = {.txn = txn};
    Entry entry;
    if (!walker_seek(&walker, &format_key, &entry))
        return txn_check(txn, error);
    if (!text_equal(entry.key, key_text(&format_key)) || entry.value.length != sizeof(uint32_t))
        return txn_damaged(txn, "it does not say its format") || txn_check(txn, error);
    uint32_t format = key_number_at(entry.value, 0);
    if (format != STORE_FORMAT)
        return fail(error, ERROR_FORMAT, "%s has format %u; this gptkb reads up to %d, so upgrade it",
                    txn->store->path, format, STORE_FORMAT);
    if (!record_read(txn, &header_key, &txn->header, sizeof txn->header))
        txn_damaged(txn, "its header is missing");
    txn->header_at_start = txn->header;
    return txn_check(txn, error);
}

static Txn *begin(Store *store, unsigned flags, int turn, GError **error)
{
    g_autoptr(Txn) txn = g_new(Txn, 1);
    /* The lock is held for less time than it takes to fall asleep. */
    *txn = (Txn){.store = store, .turn = turn, .mutex = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};
    if (!store_check_status(store, mdb_txn_begin(store->environment, NULL, flags, &txn->handle), error) ||
        !read_header(txn, error))
        return NULL;
    return g_steal_pointer(&txn);
}

Txn *txn_begin_read(Store *store, GError **error)
{
    return begin(store, MDB_RDONLY, -1, error);
}

/* A wait for LMDB's own lock cannot be given up, so writers first queue for a lock on the folder. */
static bool take_turn(int folder, bool (*may_wait)(void *context, GError **error), void *context,
                      GError **error)
{
    enum { FIRST_PAUSE_MICROSECONDS = 200, LONGEST_PAUSE_MICROSECONDS = 20000 };
    for (unsigned long pause = FIRST_PAUSE_MICROSECONDS;
         flock(folder, LOCK_EX | (may_wait ? LOCK_NB : 0)) != 0;
         pause = MIN(2 * pause, LONGEST_PAUSE_MICROSECONDS)) {
        if (errno != EWOULDBLOCK && errno != EINTR)
            return fail_errno(error, "cannot lock the store");
        if (may_wait && !may_wait(context, error))
            return false;
        g_usleep(pause);
    }
    return true;
}

Txn *txn_begin_write_while(Store *store, bool (*may_wait)(void *context, GError **error), void *context,
                           GError **error)
{
    if (store->read_only) {
        g_set_error(error, GPTKB_ERROR, ERROR_DENIED, "the store in %s is read-only", store->path);
        return NULL;
    }
    int folder = openat(store->folder, ".", O_RDONLY | O_CLOEXEC);
    if (folder < 0) {
        error_set_errno(error, "cannot open %s", store->path);
        return NULL;
    }
    if (!take_turn(folder, may_wait, context, error)) {
        close(folder);
        return NULL;
    }
    /* A reader that was killed would keep pages from being reused. */
    mdb_reader_check(store->environment, NULL);
    return begin(store, 0, folder, error);
}

Txn *txn_begin_write(Store *store, GError **error)
{
    return txn_begin_write_while(store, NULL, NULL, error);
}

static void end_turn(Txn *txn)
{
    if (txn->turn >= 0)
        close(txn->turn);
    txn->turn = -1;
}

bool txn_commit(Txn *txn, GError **error)
{
    if (txn->write_count) {
        uint32_t format = GUINT32_TO_BE(STORE_FORMAT);
        if (txn->header.version++ == 0)
            txn_put(txn, &format_key, (Text){(const char *)&format, sizeof format});
        record_write(txn, &header_key, &txn->header, sizeof txn->header);
    }
    if (!txn_check(txn, error))
        return false;
    int status = mdb_txn_commit(g_steal_pointer(&txn->handle));
    end_turn(txn);
    return store_check_status(txn->store, status, error);
}

void txn_free(Txn *txn)
{
    if (!txn)
        return;
    mdb_txn_abort(txn->handle);
    end_turn(txn);
    pthread_mutex_destroy(&txn->mutex);
    if (txn_failed(txn))
        g_error_free(txn->error);
    g_free(txn->journal);
    g_free(txn);
}

uint64_t txn_version(Txn *txn)
{
    return txn->header.version;
}

Text txn_note(Txn *txn, const char *name)
{
    Key key = key_named(KEY_NOTE, name);
    return record_get(txn, &key);
}

bool txn_set_note(Txn *txn, const char *name, Text value, GError **error)
{
    Key key = key_named(KEY_NOTE, name);
    Text old = record_get(txn, &key);
    if (!old.data || !text_equal(old, value))
        record_write(txn, &key, value.data, value.length);
    return txn_check(txn, error);
}

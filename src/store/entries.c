/* Reads and writes the keys and values of a transaction. */
#include "store/internal.h"

#include <assert.h>
#include <lmdb.h>
#include <xxhash.h>

Key key_named(KeyKind kind, const char *name)
{
    Key key = {1 + strlen(name), {(char)kind}};
    assert(key.length - 1 <= NAME_MAX_BYTES);
    memcpy(key.bytes + 1, name, key.length - 1);
    return key;
}

/* False at the end of the data, too. */
static bool succeeded(Txn *txn, int status)
{
    GError *error = NULL;
    if (status != MDB_NOTFOUND && !store_check_status(txn->store, status, &error))
        txn_fail(txn, error);
    return status == MDB_SUCCESS;
}

static MDB_val value_of(Text text)
{
    return (MDB_val){text.length, (void *)text.data};
}

void txn_put(Txn *txn, const Key *key, Text value)
{
    MDB_val name = value_of(key_text(key));
    MDB_val data = value_of(value);
    txn->write_count++;
    if (!txn_failed(txn))
        succeeded(txn, mdb_put(txn->handle, txn->store->database, &name, &data, 0));
}

void txn_delete(Txn *txn, const Key *key)
{
    MDB_val name = value_of(key_text(key));
    txn->write_count++;
    if (!txn_failed(txn))
        succeeded(txn, mdb_del(txn->handle, txn->store->database, &name, NULL));
}

void txn_delete_prefix(Txn *txn, const Key *prefix)
{
    g_auto(Walker) walker = {.txn = txn};
    for (Entry entry; walker_seek(&walker, prefix, &entry) && text_has_prefix(entry.key, key_text(prefix));) {
        txn->write_count++;
        succeeded(txn, mdb_cursor_del(walker.cursor, 0));
    }
}

static bool walk(Walker *walker, const Key *key, MDB_cursor_op step, Entry *entry)
{
    Txn *txn = walker->txn;
    if (txn_failed(txn))
        return false;
    MDB_val name = key ? value_of(key_text(key)) : (MDB_val){0};
    MDB_val data = {0};
    pthread_mutex_lock(&txn->mutex);
    int status =
        walker->cursor ? MDB_SUCCESS : mdb_cursor_open(txn->handle, txn->store->database, &walker->cursor);
    if (!status)
        status = mdb_cursor_get(walker->cursor, &name, &data, step);
    pthread_mutex_unlock(&txn->mutex);
    *entry = (Entry){{name.mv_data, name.mv_size}, {data.mv_data, data.mv_size}};
    return succeeded(txn, status);
}

bool walker_seek(Walker *walker, const Key *key, Entry *entry)
{
    return walk(walker, key, MDB_SET_RANGE, entry);
}

bool walker_seek_before(Walker *walker, const Key *key, Entry *entry)
{
    return walk(walker, NULL, walker_seek(walker, key, entry) ? MDB_PREV : MDB_LAST, entry);
}

bool walker_next(Walker *walker, Entry *entry)
{
    return walk(walker, NULL, MDB_NEXT, entry);
}

void walker_clear(Walker *walker)
{
    if (!walker->cursor)
        return;
    pthread_mutex_lock(&walker->txn->mutex);
    mdb_cursor_close(g_steal_pointer(&walker->cursor));
    pthread_mutex_unlock(&walker->txn->mutex);
}

static uint64_t record_checksum(Text key, Text value)
{
    return XXH3_64bits(key.data, key.length) ^ XXH3_64bits(value.data, value.length);
}

Text record_of(Txn *txn, Entry entry)
{
    uint64_t checksum = 0;
    if (entry.value.length >= sizeof checksum) {
        Text value = text_from(entry.value, sizeof checksum);
        memcpy(&checksum, entry.value.data, sizeof checksum);
        if (checksum == record_checksum(entry.key, value))
            return value;
    }
    txn_damaged(txn, "a record fails its checksum");
    return (Text){0};
}

Text record_get(Txn *txn, const Key *key)
{
    g_auto(Walker) walker = {.txn = txn};
    Entry entry;
    return walk(&walker, key, MDB_SET_KEY, &entry) ? record_of(txn, entry) : (Text){0};
}

bool record_read(Txn *txn, const Key *key, void *value, size_t size)
{
    Text record = record_get(txn, key);
    if (!record.data)
        return false;
    if (record.length != size)
        return txn_damaged(txn, "a record has the wrong size");
    memcpy(value, record.data, size);
    return true;
}

void record_write(Txn *txn, const Key *key, const void *value, size_t size)
{
    uint64_t checksum = record_checksum(key_text(key), (Text){value, size});
    g_autoptr(GString) record = g_string_new_len((const char *)&checksum, sizeof checksum);
    g_string_append_len(record, value, (gssize)size);
    txn_put(txn, key, (Text){record->str, record->len});
}

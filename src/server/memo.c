#include "server/memo.h"

enum { LIFE_PER_EFFORT = 20 };

typedef struct {
    GMutex lock;
    GArray *value;
    uint64_t version;
    int64_t expiry;
} Memo;

struct Memos {
    GMutex lock;
    GHashTable *by_key;
};

static void memo_free(void *data)
{
    Memo *memo = data;
    g_clear_pointer(&memo->value, g_array_unref);
    g_free(memo);
}

Memos *memos_new(void)
{
    Memos *memos = g_new0(Memos, 1);
    memos->by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, memo_free);
    return memos;
}

void memos_free(Memos *memos)
{
    if (memos)
        g_hash_table_unref(memos->by_key);
    g_free(memos);
}

static Memo *find_memo(Memos *memos, const char *key)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&memos->lock);
    Memo *memo = g_hash_table_lookup(memos->by_key, key);
    if (!memo)
        g_hash_table_insert(memos->by_key, g_strdup(key), memo = g_new0(Memo, 1));
    return memo;
}

GArray *memo_get(Memos *memos, Txn *txn, const char *key, MemoMaker *make, void *context)
{
    Memo *memo = find_memo(memos, key);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&memo->lock);
    uint64_t version = txn_version(txn);
    int64_t start = g_get_monotonic_time();
    /* A later snapshot's value may hold ids that this one does not know. */
    if (memo->value && (memo->version == version || (memo->version < version && start < memo->expiry)))
        return g_array_ref(memo->value);
    GArray *value = make(context);
    if (version >= memo->version && txn_check(txn, NULL)) {
        g_clear_pointer(&memo->value, g_array_unref);
        memo->value = g_array_ref(value);
        memo->version = version;
        memo->expiry = start + (g_get_monotonic_time() - start) * LIFE_PER_EFFORT;
    }
    return value;
}

/* Every object of every fact is looked up here, and a large crawl meets tens of millions of phrases. An index
 * on disk would rewrite a page for each new one, and a GHashTable of their texts would take gigabytes. So
 * the ledger gets an append-only log of digests, and memory an open-addressed table of 8 bytes a slot:
 *
 *   log entry:  | shard: 8 bits | slot: 64 bits, little-endian |
 *   slot:       | digest: 61 bits | verdict: 3 bits |
 *
 * With 69 bits of digest, the chance that any two of 35 million phrases collide is one in a million.
 * Shards grow one at a time, so growth neither doubles the memory nor stalls the crawl.
 */
#include "elicit/crawl/verdicts.h"

#include "llm/sql.h"

#include <stdint.h>
#include <xxhash.h>

enum { VERDICT_BITS = 3, VERDICT_MASK = (1 << VERDICT_BITS) - 1, FIRST_SLOT_COUNT = 16 };
enum { ENTRY_BYTES = 1 + sizeof(uint64_t), ROW_MAX_BYTES = 4096 * ENTRY_BYTES };

typedef struct {
    uint64_t *slots; /* zero is free */
    size_t slot_count, used;
} Shard;

struct Verdicts {
    GMutex lock;
    Shard shards[UINT8_MAX + 1];
    GByteArray *unsaved;
};

typedef struct {
    uint8_t shard;
    uint64_t slot;
} Entry;

Verdicts *verdicts_new(void)
{
    Verdicts *verdicts = g_new0(Verdicts, 1);
    g_mutex_init(&verdicts->lock);
    for (size_t i = 0; i < G_N_ELEMENTS(verdicts->shards); i++)
        verdicts->shards[i] = (Shard){g_new0(uint64_t, FIRST_SLOT_COUNT), FIRST_SLOT_COUNT, 0};
    verdicts->unsaved = g_byte_array_new();
    return verdicts;
}

void verdicts_free(Verdicts *verdicts)
{
    if (!verdicts)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(verdicts->shards); i++)
        g_free(verdicts->shards[i].slots);
    g_byte_array_unref(verdicts->unsaved);
    g_mutex_clear(&verdicts->lock);
    g_free(verdicts);
}

static Entry entry_of(Text phrase, Verdict verdict)
{
    g_autofree char *spaced = memchr(phrase.data, '_', phrase.length)
                                  ? g_strdelimit(g_strndup(phrase.data, phrase.length), "_", ' ')
                                  : NULL;
    XXH128_hash_t digest = XXH3_128bits(spaced ? spaced : phrase.data, phrase.length);
    return (Entry){(uint8_t)digest.high64, digest.low64 << VERDICT_BITS | verdict};
}

static size_t home_of(const Shard *shard, uint64_t slot)
{
    return (slot >> VERDICT_BITS) & (shard->slot_count - 1);
}

/* The slot with the same digest, or the free one where it belongs. */
static uint64_t *find(const Shard *shard, uint64_t slot)
{
    size_t place = home_of(shard, slot);
    while (shard->slots[place] && (shard->slots[place] ^ slot) > VERDICT_MASK)
        place = (place + 1) & (shard->slot_count - 1);
    return &shard->slots[place];
}

static void grow(Shard *shard)
{
    Shard old = *shard;
    shard->slot_count *= 2;
    shard->slots = g_new0(uint64_t, shard->slot_count);
    for (size_t i = 0; i < old.slot_count; i++)
        if (old.slots[i])
            *find(shard, old.slots[i]) = old.slots[i];
    g_free(old.slots);
}

static void put(Verdicts *verdicts, Entry entry)
{
    Shard *shard = &verdicts->shards[entry.shard];
    uint64_t *slot = find(shard, entry.slot);
    shard->used += !*slot;
    *slot = entry.slot;
    if (shard->used > shard->slot_count / 4 * 3)
        grow(shard);
}

Verdict verdicts_get(Verdicts *verdicts, Text phrase)
{
    Entry entry = entry_of(phrase, VERDICT_NONE);
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&verdicts->lock);
    return (Verdict)(*find(&verdicts->shards[entry.shard], entry.slot) & VERDICT_MASK);
}

void verdicts_set(Verdicts *verdicts, Text phrase, Verdict verdict)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&verdicts->lock);
    put(verdicts, entry_of(phrase, verdict));
}

void verdicts_settle(Verdicts *verdicts, Text phrase, Verdict verdict)
{
    verdicts_set(verdicts, phrase, verdict);
    Entry entry = entry_of(phrase, verdict);
    uint64_t slot = GUINT64_TO_LE(entry.slot);
    g_byte_array_append(verdicts->unsaved, &entry.shard, 1);
    g_byte_array_append(verdicts->unsaved, (const guint8 *)&slot, sizeof slot);
}

static Entry decode(const uint8_t *bytes)
{
    uint64_t slot;
    memcpy(&slot, bytes + 1, sizeof slot);
    return (Entry){bytes[0], GUINT64_FROM_LE(slot)};
}

/* Fetching a row's slots before any is needed lets their cache misses overlap. */
static bool load_row(void *context, sqlite3_stmt *row, GError **error G_GNUC_UNUSED)
{
    Verdicts *verdicts = context;
    const uint8_t *bytes = sqlite3_column_blob(row, 0);
    size_t count = (size_t)sqlite3_column_bytes(row, 0) / ENTRY_BYTES;
    for (size_t i = 0; i < count; i++) {
        Entry entry = decode(bytes + i * ENTRY_BYTES);
        const Shard *shard = &verdicts->shards[entry.shard];
        __builtin_prefetch(&shard->slots[home_of(shard, entry.slot)]);
    }
    for (size_t i = 0; i < count; i++)
        put(verdicts, decode(bytes + i * ENTRY_BYTES));
    return true;
}

bool verdicts_load(Verdicts *verdicts, sqlite3 *database, GError **error)
{
    g_autoptr(sqlite3_stmt) rows =
        sql_prepare(database, "SELECT entries FROM crawl_verdicts ORDER BY id", error);
    return rows && sql_each(rows, load_row, verdicts, error);
}

bool verdicts_save(Verdicts *verdicts, sqlite3 *database, GError **error)
{
    g_autoptr(sqlite3_stmt) insert =
        sql_prepare(database, "INSERT INTO crawl_verdicts(entries) VALUES (?)", error);
    if (!insert)
        return false;
    GByteArray *unsaved = verdicts->unsaved;
    for (guint start = 0; start < unsaved->len; start += ROW_MAX_BYTES) {
        sqlite3_bind_blob(insert, 1, unsaved->data + start, MIN(unsaved->len - start, ROW_MAX_BYTES),
                          SQLITE_STATIC);
        if (!sql_run(insert, error))
            return false;
    }
    g_byte_array_set_size(unsaved, 0);
    return true;
}

/* What the files of the store share: the transaction, and ordered keys and values on LMDB.
 *
 * All data is in one LMDB database. The first byte of a key says what it is.
 *
 * Failures are sticky. The first is kept in the transaction; after it reads find nothing and writes do
 * nothing, so code in this folder runs to its end and asks txn_check() once.
 */
#pragma once

#include "store/ids.h"
#include "store/store.h"

#include <pthread.h>

enum { STORE_FORMAT = 1 };

typedef enum {
    KEY_FORMAT = 'F',
    KEY_HEADER = 'H',
    KEY_GRAPH = 'G',      /* graph id: its number of triples */
    KEY_NOTE = 'N',       /* name: value */
    KEY_JOURNAL = 'J',    /* name, number: a step */
    KEY_TERMS = 'D',      /* last id: a page of the dictionary */
    KEY_TREE_STATE = 'S', /* tree: the sizes of its levels */
    KEY_BLOCK = 'T',      /* tree, level, last row, row count: a block */
} KeyKind;

typedef enum { SECTION_IRIS, SECTION_PREDICATES, SECTION_LITERALS, SECTION_BLANKS, SECTION_COUNT } Section;

typedef struct {
    uint64_t version;
    uint64_t changed_quads; /* ever; it tells how stale an estimate may be */
    uint32_t term_counts[SECTION_COUNT];
    uint64_t journal_steps; /* ever */
} Header;

typedef struct PageCache PageCache;
typedef struct ExtentCache ExtentCache;

struct Store {
    struct MDB_env *environment;
    unsigned database;
    size_t page_bytes; /* the largest value that fits a page */
    bool read_only;
    int folder; /* a descriptor */
    char *path, *identity;
    unsigned open_count;
    PageCache *pages;
    ExtentCache *extents;
};

struct Txn {
    Store *store;
    struct MDB_txn *handle;
    int turn;              /* the descriptor by which a writer holds its turn, or -1 */
    pthread_mutex_t mutex; /* LMDB wants the threads of one query to take turns */
    _Atomic(GError *) error;
    Header header, header_at_start;
    uint64_t write_count; /* each write ends the life of what was read */
    char *journal;        /* its name, or NULL */
};

static inline bool txn_failed(Txn *txn)
{
    return atomic_load_explicit(&txn->error, memory_order_relaxed) != NULL;
}

/* Takes `error`. */
void txn_fail(Txn *txn, GError *error);

/* `what` completes "the store is damaged: ". Gives false. */
bool txn_damaged(Txn *txn, const char *what);

/* Turns an LMDB status into an error. */
bool store_check_status(const Store *store, int status, GError **error);

/* ---- Keys. Numbers are big-endian, so that keys sort by them. ---- */

enum { KEY_MAX_BYTES = 264, NAME_MAX_BYTES = 255 };

typedef struct {
    size_t length;
    char bytes[KEY_MAX_BYTES];
} Key;

static inline void key_start(Key *key, KeyKind kind)
{
    key->bytes[0] = (char)kind;
    key->length = 1;
}

static inline void key_add_byte(Key *key, unsigned byte)
{
    key->bytes[key->length++] = (char)byte;
}

static inline void key_add_number(Key *key, uint32_t number)
{
    memcpy(key->bytes + key->length, &(uint32_t){GUINT32_TO_BE(number)}, sizeof number);
    key->length += sizeof number;
}

static inline uint32_t key_number_at(Text key, size_t offset)
{
    uint32_t number = 0;
    memcpy(&number, key.data + offset, sizeof number);
    return GUINT32_FROM_BE(number);
}

static inline Text key_text(const Key *key)
{
    return (Text){key->bytes, key->length};
}

/* The key of something that the store's user names. */
Key key_named(KeyKind kind, const char *name);

/* ---- Values that carry their own checksums ---- */

void txn_put(Txn *txn, const Key *key, Text value);
void txn_delete(Txn *txn, const Key *key);
void txn_delete_prefix(Txn *txn, const Key *prefix);

typedef struct {
    Text key, value;
} Entry;

/* Steps through entries, which are valid until the next write. Set `txn`, and zero the rest. */
typedef struct {
    Txn *txn;
    struct MDB_cursor *cursor;
} Walker;

bool walker_seek(Walker *walker, const Key *key, Entry *entry); /* to the first that is not less */
bool walker_seek_before(Walker *walker, const Key *key, Entry *entry);
bool walker_next(Walker *walker, Entry *entry);
void walker_clear(Walker *walker);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walker, walker_clear)

/* ---- Records: small values, to which a checksum is added ---- */

/* The data is NULL if there is none. */
Text record_get(Txn *txn, const Key *key);
Text record_of(Txn *txn, Entry entry);

/* False if there is none; `value` is then left alone. */
bool record_read(Txn *txn, const Key *key, void *value, size_t size);
void record_write(Txn *txn, const Key *key, const void *value, size_t size);

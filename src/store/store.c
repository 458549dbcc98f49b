/* Opens a store's LMDB environment, once a process: LMDB's file locks break if it is opened twice. */
#include "store/dictionary.h"
#include "store/extent.h"

#include <errno.h>
#include <fcntl.h>
#include <lmdb.h>
#include <sys/stat.h>
#include <unistd.h>

#define STORE_FILE "store.mdb"

/* Address space only. The map never moves, which lets threads keep pointers into it. */
#define LARGEST_MAP_BYTES (SIZE_MAX > UINT32_MAX ? (uint64_t)1 << 40 : (uint64_t)1 << 30)
enum { SMALLEST_MAP_BYTES = 1 << 24, MAX_READERS = 4096, PAGE_HEADER_BYTES = 16 };

static GMutex open_stores_mutex;
static GSList *open_stores;

bool store_check_status(const Store *store, int status, GError **error)
{
    switch (status) {
    case MDB_SUCCESS: return true;
    case MDB_CORRUPTED:
    case MDB_PAGE_NOTFOUND:
    case MDB_INVALID:
    case MDB_CURSOR_FULL:
    case MDB_INCOMPATIBLE:
        return fail(error, ERROR_CORRUPT, "the store in %s is damaged (%s); restore it from a backup",
                    store->path, mdb_strerror(status));
    case EIO: /* which is also how LMDB reports a write that was cut short */
        return fail(error, ERROR_IO, "cannot use the store in %s: the disk is full, or failing", store->path);
    case MDB_READERS_FULL:
        return fail(error, ERROR_BUSY, "the store in %s has %d readers already", store->path, MAX_READERS);
    case MDB_MAP_FULL:
    case MDB_MAP_RESIZED:
        return fail(error, ERROR_LIMIT, "the store in %s needs more address space than this process may have",
                    store->path);
    default:
        return fail(error, ERROR_IO, "cannot use the store in %s: %s", store->path, mdb_strerror(status));
    }
}

static int try_environment(Store *store, const char *file, size_t map_bytes)
{
    int status = mdb_env_create(&store->environment);
    if (status)
        return status;
    mdb_env_set_mapsize(store->environment, map_bytes);
    mdb_env_set_maxreaders(store->environment, MAX_READERS);
    status = mdb_env_open(store->environment, file,
                          MDB_NOSUBDIR | MDB_NOTLS | (store->read_only ? MDB_RDONLY : 0), 0666);
    if (status)
        mdb_env_close(g_steal_pointer(&store->environment));
    return status;
}

static int open_environment(Store *store, const char *file)
{
    store->read_only = access(file, W_OK) != 0 && errno != ENOENT;
    int status = ENOMEM;
    /* Where address space is limited, half of what can be had is left for the heap. */
    for (size_t bytes = LARGEST_MAP_BYTES;
         (status == ENOMEM || status == EINVAL) && bytes >= SMALLEST_MAP_BYTES; bytes /= 2) {
        status = try_environment(store, file, bytes);
        if (!status && bytes < LARGEST_MAP_BYTES) {
            mdb_env_close(store->environment);
            status = try_environment(store, file, bytes / 2);
        }
    }
    return status;
}

static int open_database(Store *store)
{
    MDB_stat statistics;
    mdb_env_stat(store->environment, &statistics);
    store->page_bytes = statistics.ms_psize - PAGE_HEADER_BYTES;
    mdb_reader_check(store->environment, NULL);
    MDB_txn *txn = NULL;
    int status = mdb_txn_begin(store->environment, NULL, MDB_RDONLY, &txn);
    if (!status)
        status = mdb_dbi_open(txn, NULL, 0, &store->database);
    mdb_txn_abort(txn);
    return status;
}

static bool check_format(Store *store, GError **error)
{
    g_autoptr(Txn) txn = txn_begin_read(store, error);
    return txn != NULL;
}

/* A new file survives a power loss only once its name does. */
static bool sync_folder(const char *path, GError **error)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return errno == EACCES || fail_errno(error, "cannot open %s", path);
    bool synced = fsync(folder) == 0 || errno == EINVAL || fail_errno(error, "cannot write %s", path);
    close(folder);
    return synced;
}

static void free_store(Store *store)
{
    page_cache_free(store->pages);
    extent_cache_free(store->extents);
    mdb_env_close(store->environment);
    close(store->folder);
    g_free(store->path);
    g_free(store->identity);
    g_free(store);
}

static Store *open_new(const char *path, const char *file, const char *identity, GError **error)
{
    Store *store = g_new(Store, 1);
    *store = (Store){.path = g_strdup(path),
                     .identity = g_strdup(identity),
                     .folder = open(path, O_PATH | O_CLOEXEC),
                     .pages = page_cache_new(),
                     .extents = extent_cache_new()};
    bool is_new = access(file, F_OK) != 0;
    g_autofree char *parent = g_build_filename(path, "..", NULL);
    if (store_check_status(store, open_environment(store, file), error) &&
        store_check_status(store, open_database(store), error) && check_format(store, error) &&
        (!is_new || (sync_folder(path, error) && sync_folder(parent, error)))) {
        open_stores = g_slist_prepend(open_stores, store);
        return store;
    }
    free_store(store);
    return NULL;
}

static bool find_folder(const char *path, const char *file, StoreMode mode, struct stat *folder,
                        GError **error)
{
    if (mode == STORE_CREATE && g_mkdir_with_parents(path, 0777) != 0)
        return fail_errno(error, "cannot make the folder %s", path);
    struct stat status;
    if (mode == STORE_EXISTING && stat(file, &status) == 0 && !status.st_size)
        return fail(error, ERROR_CORRUPT,
                    "the store in %s is damaged: its file is empty; restore it from a backup", path);
    if (mode == STORE_EXISTING && access(file, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR))
        return fail(error, ERROR_NOT_FOUND,
                    "there is no knowledge base in %s; 'gptkb crawl' or 'gptkb load' makes one", path);
    return stat(path, folder) == 0 || fail_errno(error, "cannot open %s", path);
}

Store *store_open(const char *path, StoreMode mode, GError **error)
{
    g_autofree char *file = g_build_filename(path, STORE_FILE, NULL);
    struct stat folder = {0};
    if (!find_folder(path, file, mode, &folder, error))
        return NULL;
    g_autofree char *identity =
        g_strdup_printf("%ju:%ju", (uintmax_t)folder.st_dev, (uintmax_t)folder.st_ino);
    g_mutex_lock(&open_stores_mutex);
    Store *store = NULL;
    for (GSList *link = open_stores; link && !store; link = link->next)
        if (strcmp(((Store *)link->data)->identity, identity) == 0)
            store = link->data;
    if (!store)
        store = open_new(path, file, identity, error);
    if (store)
        store->open_count++;
    g_mutex_unlock(&open_stores_mutex);
    return store;
}

void store_close(Store *store)
{
    g_mutex_lock(&open_stores_mutex);
    if (store && --store->open_count == 0) {
        open_stores = g_slist_remove(open_stores, store);
        free_store(store);
    }
    g_mutex_unlock(&open_stores_mutex);
}

int64_t store_modified(Store *store)
{
    int file = -1;
    struct stat status;
    if (mdb_env_get_fd(store->environment, &file) != MDB_SUCCESS || fstat(file, &status) != 0)
        return 0;
    return (int64_t)status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
}

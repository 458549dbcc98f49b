#include "server/dumps.h"

#include "base/compress.h"
#include "kb/dump.h"
#include "kb/settings.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

/* A dump that nobody reads is kept for a while, for those who resume. */
enum { MAX_KEPT_PER_KIND = 2, KEPT_SECONDS = 3600, WAIT_MICROSECONDS = 200000 };

const DumpKind dump_kinds[DUMP_KIND_COUNT] = {
    {"dump.ttl.gz", "Turtle, packed"},
    {"dump.ttl", "Turtle"},
    {"dump.nt.gz", "N-Triples, packed"},
    {"dump.trig.gz", "TriG with the named graphs, packed"},
    {"dump.nq.gz", "N-Quads with the named graphs, packed"},
};

struct Dumps {
    Store *store;
    char *folder;
    GMutex lock; /* for this and for every Dump */
    GCond grown;
    GQueue kept; /* the latest first */
};

struct Dump {
    Dumps *dumps;
    const DumpKind *kind;
    uint64_t version;
    char *tag;
    int file;
    Txn *txn; /* the writer's */
    Output *disk;
    GThread *writer;
    atomic_bool cancelled;

    DumpState state;
    GError *error;
    unsigned reader_count;
    int64_t last_read;
};

Dumps *dumps_new(Store *store, const char *folder)
{
    Dumps *dumps = g_new(Dumps, 1);
    *dumps = (Dumps){store, .folder = g_strdup(access(folder, W_OK) == 0 ? folder : g_get_tmp_dir())};
    return dumps;
}

/* The lock is not held, since the writer takes it. */
static void free_dump(void *data)
{
    Dump *dump = data;
    dump->cancelled = true;
    g_thread_join(dump->writer);
    close(dump->file);
    g_clear_error(&dump->error);
    g_free(dump->tag);
    g_free(dump);
}

void dumps_free(Dumps *dumps)
{
    if (!dumps)
        return;
    g_queue_clear_full(&dumps->kept, free_dump);
    g_free(dumps->folder);
    g_free(dumps);
}

/* ---- Writing ---- */

static bool append(void *context, Text bytes, GError **error)
{
    Dump *dump = context;
    output_text(dump->disk, bytes);
    if (!output_flush(dump->disk, error))
        return false;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&dump->dumps->lock);
    dump->state.bytes += bytes.length;
    g_cond_broadcast(&dump->dumps->grown);
    return true;
}

static bool write_quads(Dump *dump, GError **error)
{
    g_autoptr(Txn) txn = g_steal_pointer(&dump->txn);
    g_autoptr(Prefixes) prefixes = kb_prefixes(txn);
    G_GNUC_UNUSED g_autoptr(Output) disk = dump->disk = output_new_descriptor(dump->file);
    g_autoptr(Output) output = output_new(append, dump);
    g_autoptr(Compressor) compressor = compressor_new(compression_of_path(dump->kind->file), output);
    DumpOptions options = {rdf_syntax_of_path(dump->kind->file), prefixes, .cancelled = &dump->cancelled};
    return kb_dump(txn, &options, compressor_output(compressor), error) &&
           compressor_finish(compressor, error);
}

static void *write_dump(void *context)
{
    Dump *dump = context;
    GError *error = NULL;
    bool is_whole = write_quads(dump, &error);
    g_prefix_error(&error, "cannot prepare the download: ");
    /* Most likely the disk is full, which a crawl must not suffer from. */
    if (!is_whole)
        (void)!ftruncate(dump->file, 0);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&dump->dumps->lock);
    dump->state.is_whole = is_whole;
    dump->error = error;
    g_cond_broadcast(&dump->dumps->grown);
    return NULL;
}

/* The time tells apart stores that were made anew in one place, and have come to the same version. */
static char *make_tag(const Dumps *dumps, const DumpKind *kind, uint64_t version)
{
    return g_strdup_printf("\"%" PRIu64 "-%" PRIx64 "-" PACKAGE_VERSION "-%s\"", version,
                           (uint64_t)store_modified(dumps->store), kind->file);
}

static Dump *start_dump(Dumps *dumps, const DumpKind *kind, Txn **txn, GError **error)
{
    g_autofree char *path = g_build_filename(dumps->folder, ".download-XXXXXX", NULL);
    int file = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (file < 0) {
        error_set_errno(error, "cannot make a file for the download");
        return NULL;
    }
    unlink(path);
    Dump *dump = g_new(Dump, 1);
    uint64_t version = txn_version(*txn);
    *dump = (Dump){dumps, kind, version, make_tag(dumps, kind, version), file, .txn = g_steal_pointer(txn)};
    dump->writer = g_thread_new("dump", write_dump, dump);
    g_queue_push_head(&dumps->kept, dump);
    return dump;
}

/* ---- Keeping. The lock is held. ---- */

static Dump *find_kept(const Dumps *dumps, const DumpKind *kind, const char *tags)
{
    for (const GList *link = dumps->kept.head; link; link = link->next) {
        Dump *dump = link->data;
        if (dump->kind == kind && !dump->error && (!tags || strstr(tags, dump->tag)))
            return dump;
    }
    return NULL;
}

/* Moves to `dropped` what has failed or was not read for long, and the oldest of `kind` if there are too
 * many. Says whether there is room for another. */
static bool make_room(Dumps *dumps, const DumpKind *kind, GQueue *dropped)
{
    size_t count = 0;
    for (const GList *link = dumps->kept.head; link; link = link->next)
        count += ((const Dump *)link->data)->kind == kind;
    int64_t long_ago = g_get_monotonic_time() - (int64_t)KEPT_SECONDS * G_USEC_PER_SEC;
    for (GList *link = dumps->kept.tail, *newer; link; link = newer) {
        Dump *dump = link->data;
        newer = link->prev;
        bool is_in_the_way = dump->kind == kind && count >= MAX_KEPT_PER_KIND;
        if (dump->reader_count || (!dump->error && dump->last_read >= long_ago && !is_in_the_way))
            continue;
        count -= dump->kind == kind;
        g_queue_unlink(&dumps->kept, link);
        g_queue_push_tail_link(dropped, link);
    }
    return count < MAX_KEPT_PER_KIND;
}

static Dump *hold(Dump *dump)
{
    if (dump)
        dump->reader_count++;
    return dump;
}

Dump *dumps_current(Dumps *dumps, const DumpKind *kind, GError **error)
{
    g_autoptr(Txn) txn = txn_begin_read(dumps->store, error);
    if (!txn)
        return NULL;
    GQueue dropped = G_QUEUE_INIT;
    g_mutex_lock(&dumps->lock);
    Dump *dump = find_kept(dumps, kind, NULL);
    if (!dump || dump->version < txn_version(txn)) {
        bool has_room = make_room(dumps, kind, &dropped);
        dump = find_kept(dumps, kind, NULL);
        dump = has_room || !dump ? start_dump(dumps, kind, &txn, error) : dump;
    }
    hold(dump);
    g_mutex_unlock(&dumps->lock);
    g_queue_clear_full(&dropped, free_dump);
    return dump;
}

Dump *dumps_find(Dumps *dumps, const DumpKind *kind, const char *tags)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&dumps->lock);
    return hold(find_kept(dumps, kind, tags));
}

void dump_release(Dump *dump)
{
    if (!dump)
        return;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&dump->dumps->lock);
    dump->reader_count--;
    dump->last_read = g_get_monotonic_time();
}

/* ---- Reading ---- */

const char *dump_tag(const Dump *dump)
{
    return dump->tag;
}

bool dump_wait(Dump *dump, uint64_t bytes, DumpState *state, GError **error)
{
    Dumps *dumps = dump->dumps;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&dumps->lock);
    int64_t end = g_get_monotonic_time() + WAIT_MICROSECONDS;
    for (bool in_time = true; in_time && !dump->error && !dump->state.is_whole && dump->state.bytes <= bytes;)
        in_time = g_cond_wait_until(&dumps->grown, &dumps->lock, end);
    *state = dump->state;
    if (dump->error)
        g_propagate_error(error, g_error_copy(dump->error));
    return !dump->error;
}

bool dump_copy(Dump *dump, uint64_t start, uint64_t end, Output *output, GError **error)
{
    while (start < end) {
        size_t wanted = MIN(end - start, OUTPUT_BUFFER_BYTES);
        ssize_t count = pread(dump->file, output_reserve(output, wanted), wanted, (off_t)start);
        if (count <= 0)
            return fail(error, ERROR_IO, "cannot read the file of the download");
        output->next += count;
        start += (uint64_t)count;
        if (!output_check(output, error))
            return false;
    }
    return true;
}

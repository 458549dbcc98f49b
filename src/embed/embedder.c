#include "embed/embedder.h"

#include "embed/encoder.h"
#include "embed/endpoint.h"
#include "llm/sql.h"
#include "net/http.h"

#define CACHE_FILE "embeddings.sqlite"

/* Texts that are embedded, and then saved, together. */
enum { LOCAL_GROUP = 8192, REMOTE_GROUP = 100 };

enum { CACHE_WAIT_MILLISECONDS = 60000 };

struct Embedder {
    EmbeddingSettings settings;
    char *cache_path;
    Progress *progress;
    Encoder *encoder;
    char *origin; /* tells the vectors of different models apart */
    sqlite3 *cache;
    sqlite3_stmt *find, *save;
};

/* One call's texts, and those that still lack a vector. */
typedef struct {
    const char *const *texts;
    Vectors *vectors; /* of width 0 until the first is known */
    size_t missing_count;
    size_t missing[LOCAL_GROUP];
} Request;

bool embedding_is_remote(const EmbeddingSettings *settings)
{
    return settings->source && strstr(settings->source, "://");
}

Embedder *embedder_new(const EmbeddingSettings *settings, const char *cache_folder, Progress *progress)
{
    Embedder *embedder = g_new0(Embedder, 1);
    embedder->settings = *settings;
    embedder->cache_path =
        cache_folder ? g_build_filename(cache_folder, CACHE_FILE, NULL) : g_strdup(":memory:");
    embedder->progress = progress;
    return embedder;
}

static void close_cache(Embedder *embedder)
{
    g_clear_pointer(&embedder->find, sqlite3_finalize);
    g_clear_pointer(&embedder->save, sqlite3_finalize);
    g_clear_pointer(&embedder->cache, sqlite3_close);
    g_clear_pointer(&embedder->origin, g_free);
}

void embedder_free(Embedder *embedder)
{
    if (!embedder)
        return;
    close_cache(embedder);
    encoder_free(embedder->encoder);
    g_free(embedder->cache_path);
    g_free(embedder);
}

static char *name_origin(const EmbeddingSettings *settings, GError **error)
{
    if (!embedding_is_remote(settings))
        return g_strdup("MiniLM");
    g_autofree char *url = http_public_url(settings->source, error);
    return url ? g_strjoin(" ", url, settings->model, NULL) : NULL;
}

static bool open_cache(Embedder *embedder, GError **error)
{
    if (!(embedder->origin = name_origin(&embedder->settings, error)))
        return false;
    if (sqlite3_open(embedder->cache_path, &embedder->cache) != SQLITE_OK)
        return sql_fail(embedder->cache, error);
    sqlite3 *cache = embedder->cache;
    sqlite3_busy_timeout(cache, CACHE_WAIT_MILLISECONDS);
    return sql_execute(cache,
                       "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -65536;"
                       "CREATE TABLE IF NOT EXISTS vector (origin, text, value, PRIMARY KEY (origin, text))",
                       error) &&
           (embedder->find =
                sql_prepare(cache, "SELECT value FROM vector WHERE origin = ? AND text = ?", error)) &&
           (embedder->save = sql_prepare(cache, "INSERT OR REPLACE INTO vector VALUES (?, ?, ?)", error));
}

static bool keep_vector(Request *request, size_t index, const void *values, size_t width, GError **error)
{
    if (!request->vectors->width) {
        size_t count = request->vectors->count;
        vectors_free(request->vectors);
        request->vectors = vectors_new(count, width);
    }
    if (!width || width != request->vectors->width)
        return fail(error, ERROR_INVALID,
                    "vectors have both %zu and %zu dimensions; if the endpoint's model has changed, delete "
                    "the cache " CACHE_FILE " in the KB's folder",
                    request->vectors->width, width);
    memcpy(vectors_row(request->vectors, index), values, width * sizeof(int16_t));
    return true;
}

static bool look_up(Embedder *embedder, Request *request, size_t index, GError **error)
{
    sql_bind_string(embedder->find, 1, embedder->origin);
    sql_bind_string(embedder->find, 2, request->texts[index]);
    if (!sql_next(embedder->find, error)) {
        request->missing[request->missing_count++] = index;
        return !*error;
    }
    const void *values = sqlite3_column_blob(embedder->find, 0);
    size_t width = (size_t)sqlite3_column_bytes(embedder->find, 0) / sizeof(int16_t);
    return keep_vector(request, index, values, width, error) && sql_run(embedder->find, error);
}

static Vectors *compute(Embedder *embedder, const char *const *texts, size_t count, GError **error)
{
    const EmbeddingSettings *settings = &embedder->settings;
    if (embedding_is_remote(settings))
        return endpoint_embed(settings->source, settings->model, texts, count, error);
    if (!embedder->encoder)
        embedder->encoder = encoder_open(settings->source, embedder->progress, error);
    return embedder->encoder ? encoder_embed(embedder->encoder, texts, count) : NULL;
}

static bool embed_missing(Embedder *embedder, Request *request, GError **error)
{
    g_autofree const char **texts = g_new(const char *, request->missing_count);
    for (size_t i = 0; i < request->missing_count; i++)
        texts[i] = request->texts[request->missing[i]];
    g_autoptr(Vectors) vectors = compute(embedder, texts, request->missing_count, error);
    if (!vectors || !sql_execute(embedder->cache, "BEGIN IMMEDIATE", error))
        return false;
    for (size_t i = 0; i < vectors->count; i++) {
        const int16_t *row = vectors_row(vectors, i);
        sql_bind_string(embedder->save, 1, embedder->origin);
        sql_bind_string(embedder->save, 2, texts[i]);
        sqlite3_bind_blob64(embedder->save, 3, row, vectors->width * sizeof *row, SQLITE_STATIC);
        if (!keep_vector(request, request->missing[i], row, vectors->width, error) ||
            !sql_run(embedder->save, error))
            return false;
    }
    request->missing_count = 0;
    return sql_execute(embedder->cache, "COMMIT", error);
}

static bool fill_request(Embedder *embedder, Request *request, GError **error)
{
    size_t count = request->vectors->count;
    size_t group = embedding_is_remote(&embedder->settings) ? REMOTE_GROUP : LOCAL_GROUP;
    for (size_t index = 0; index < count; index++) {
        if (!look_up(embedder, request, index, error))
            return false;
        if (request->missing_count < group)
            continue;
        if (!embed_missing(embedder, request, error))
            return false;
        progress_update(embedder->progress, (double)index / (double)count, "embedding %s names",
                        progress_count(count).text);
    }
    return !request->missing_count || embed_missing(embedder, request, error);
}

Vectors *embedder_embed(Embedder *embedder, const char *const *texts, size_t count, GError **error)
{
    g_autofree Request *request = g_new0(Request, 1);
    request->texts = texts;
    request->vectors = vectors_new(count, 0);
    bool is_done = !count || (open_cache(embedder, error) && fill_request(embedder, request, error));
    close_cache(embedder);
    if (!is_done)
        g_clear_pointer(&request->vectors, vectors_free);
    return request->vectors;
}

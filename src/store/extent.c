/* Rows are counted exactly, from the keys of blocks. Distinct values are judged from how often neighbours
 * differ, in windows spread over the range. */
#include "store/extent.h"

#include "store/write.h"

#include <xxhash.h>

enum { CACHE_SLOTS = 1024, LEAST_CACHED_ROWS = 512, SAMPLES = 12 };

typedef struct {
    uint32_t order, graph, length;
    Row prefix;
} Question;

typedef struct {
    Question question;
    Extent extent;
    uint64_t changed_quads;
} Answer;

struct ExtentCache {
    GMutex mutex;
    Answer answers[CACHE_SLOTS];
};

ExtentCache *extent_cache_new(void)
{
    ExtentCache *cache = g_new0(ExtentCache, 1);
    g_mutex_init(&cache->mutex);
    return cache;
}

void extent_cache_free(ExtentCache *cache)
{
    g_mutex_clear(&cache->mutex);
    g_free(cache);
}

typedef struct {
    double pairs, differing_pairs;
    double values; /* seen for certain */
    uint32_t last_value;
} Sample;

static void sample_at(Cursor *cursor, Range range, size_t column, Sample *sample)
{
    Window window;
    cursor_seek(cursor, range.low);
    for (size_t seen = 0; seen < GROUP_ROWS && cursor_window(cursor, range.high, &window);) {
        for (size_t i = 0; i < window.count; i++, seen++) {
            bool differs = window.column[column][i] != sample->last_value;
            sample->last_value = window.column[column][i];
            sample->values += differs;
            sample->pairs += seen > 0;
            sample->differing_pairs += seen > 0 && differs;
        }
        cursor_advance(cursor, window.count);
    }
}

static Extent measure(Txn *txn, const Question *question)
{
    Range range = range_of_prefix(question->prefix, question->length);
    g_autoptr(Cursor) cursor = txn_cursor(txn, question->order, &question->graph, 1);
    cursor_seek(cursor, range.low);
    uint64_t rows = question->length ? cursor_skip(cursor, range.high) : graph_size(txn, question->graph);
    if (rows <= 1 || question->length >= ROW_COLUMNS - 1)
        return (Extent){(double)rows, (double)rows};

    g_auto(RowList) starts = {0};
    row_list_add(&starts, range.low);
    if (rows > GROUP_ROWS)
        cursor_split(cursor, range, rows / SAMPLES, &starts);
    Sample sample = {0};
    for (size_t i = 0; i < starts.count; i++)
        sample_at(cursor, (Range){starts.rows[i], range.high}, question->length, &sample);
    double values = 1 + (double)(rows - 1) * sample.differing_pairs / MAX(sample.pairs, 1);
    return (Extent){(double)rows, MAX(values, sample.values)};
}

Extent txn_extent(Txn *txn, Order order, TermId graph, Row prefix, size_t length)
{
    Question question = {order, graph, (uint32_t)length, prefix};
    ExtentCache *cache = txn->store->extents;
    Answer *slot = &cache->answers[XXH3_64bits(&question, sizeof question) % CACHE_SLOTS];
    g_mutex_lock(&cache->mutex);
    Answer answer = *slot;
    g_mutex_unlock(&cache->mutex);
    uint64_t now = txn->header.changed_quads;
    uint64_t changed_since = MAX(now, answer.changed_quads) - MIN(now, answer.changed_quads);
    if (memcmp(&answer.question, &question, sizeof question) == 0 &&
        (double)changed_since < answer.extent.rows / 2)
        return answer.extent;

    answer = (Answer){question, measure(txn, &question), now};
    if (answer.extent.rows >= LEAST_CACHED_ROWS) {
        g_mutex_lock(&cache->mutex);
        *slot = answer;
        g_mutex_unlock(&cache->mutex);
    }
    return answer.extent;
}

#include "llm/batch_book.h"

#include "llm/sql.h"

typedef enum {
    SELECT_BATCHES,
    SELECT_DOLLARS,
    INSERT_BATCH,
    UPDATE_REMOTE_ID,
    CLOSE_BATCH,
    INSERT_QUESTION,
    SELECT_QUESTION,
    KEEP_RESULT,
    DELETE_QUESTION,
    DELETE_QUESTIONS,
    STATEMENT_COUNT,
} Statement;

static const char *const statement_texts[] = {
    [SELECT_BATCHES] = "SELECT id, service, name, place, remote_id, time, questions, tokens, dollars, quirks,"
                       "  model = ?, is_open FROM batch ORDER BY id",
    [SELECT_DOLLARS] = "SELECT (SELECT total(dollars) FROM batch WHERE is_open) + (SELECT total(dollars)"
                       "  FROM batch_question WHERE batch IN (SELECT id FROM batch WHERE NOT is_open))",
    [INSERT_BATCH] = "INSERT INTO batch VALUES(NULL, ?, ?, ?, ?, NULL, ?, ?, ?, ?, ?, true) RETURNING id",
    [UPDATE_REMOTE_ID] = "UPDATE batch SET remote_id = ?2 WHERE id = ?1",
    [CLOSE_BATCH] = "UPDATE batch SET is_open = false WHERE id = ?",
    [INSERT_QUESTION] = "INSERT OR REPLACE INTO batch_question(digest, batch, max_tokens) VALUES(?, ?, ?)",
    [SELECT_QUESTION] = "SELECT batch, max_tokens, service, result, batch_question.dollars"
                        "  FROM batch_question JOIN batch ON id = batch WHERE digest = ?",
    [KEEP_RESULT] = "UPDATE batch_question SET result = ?3, dollars = ?4 WHERE digest = ?1 AND batch = ?2",
    [DELETE_QUESTION] = "DELETE FROM batch_question WHERE digest = ?",
    [DELETE_QUESTIONS] = "DELETE FROM batch_question WHERE batch = ? AND result IS NULL",
};

struct BatchBook {
    sqlite3_stmt *statements[STATEMENT_COUNT];
};

Batch *batch_new(const BatchService *service, const char *name, const char *place)
{
    Batch *batch = g_new0(Batch, 1);
    batch->service = service;
    batch->ticket = (BatchTicket){.name = g_strdup(name), .place = g_strdup(place)};
    batch->jobs = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    return batch;
}

void batch_free(Batch *batch)
{
    if (!batch)
        return;
    g_free(batch->ticket.name);
    g_free(batch->ticket.place);
    g_free(batch->ticket.remote_id);
    g_free(batch->ticket.file_id);
    if (batch->requests)
        g_string_free(batch->requests, true);
    g_hash_table_unref(batch->jobs);
    g_free(batch);
}

BatchBook *batch_book_open(Ledger *ledger, GError **error)
{
    BatchBook *book = g_new0(BatchBook, 1);
    for (size_t i = 0; i < STATEMENT_COUNT; i++) {
        book->statements[i] = sql_prepare(ledger_database(ledger), statement_texts[i], error);
        if (!book->statements[i]) {
            batch_book_close(book);
            return NULL;
        }
    }
    return book;
}

void batch_book_close(BatchBook *book)
{
    for (size_t i = 0; book && i < STATEMENT_COUNT; i++)
        sqlite3_finalize(book->statements[i]);
    g_free(book);
}

/* The statement, with its first parameter bound. */
static sqlite3_stmt *about(BatchBook *book, Statement statement, int64_t key)
{
    sqlite3_bind_int64(book->statements[statement], 1, key);
    return book->statements[statement];
}

static const BatchService *service_named(const char *name)
{
    if (g_strcmp0(name, folder_batches.name) == 0)
        return &folder_batches;
    return g_strcmp0(name, anthropic_batches.name) == 0 ? &anthropic_batches : &openai_batches;
}

typedef struct {
    GPtrArray *open;
    GHashTable *taken;
    unsigned quirks;
} Reading;

static bool read_batch(void *context, sqlite3_stmt *row, GError **error G_GNUC_UNUSED)
{
    Reading *reading = context;
    g_autoptr(Batch) batch =
        batch_new(service_named(sql_string(row, 1)), sql_string(row, 2), sql_string(row, 3));
    batch->number = sqlite3_column_int64(row, 0);
    batch->ticket.remote_id = g_strdup(sql_string(row, 4));
    batch->ticket.time = sqlite3_column_int64(row, 5);
    batch->ticket.question_count = sqlite3_column_int64(row, 6);
    batch->tokens = sqlite3_column_int64(row, 7);
    batch->dollars = sqlite3_column_double(row, 8);
    batch->quirks = (unsigned)sqlite3_column_int(row, 9);
    batch->is_in_doubt = !batch->ticket.remote_id;
    bool is_of_model = sqlite3_column_int(row, 10);
    bool is_open = sqlite3_column_int(row, 11);
    if (batch->ticket.remote_id)
        g_hash_table_add(reading->taken, g_strdup(batch->ticket.remote_id));
    if (is_of_model)
        reading->quirks = batch->quirks;
    if (is_of_model && is_open)
        g_ptr_array_add(reading->open, g_steal_pointer(&batch));
    return true;
}

bool batch_book_read(BatchBook *book, const char *model, GPtrArray *open, GHashTable *taken, unsigned *quirks,
                     GError **error)
{
    Reading reading = {open, taken, 0};
    sql_bind_string(book->statements[SELECT_BATCHES], 1, model);
    bool is_read = sql_each(book->statements[SELECT_BATCHES], read_batch, &reading, error);
    *quirks = reading.quirks;
    return is_read;
}

static bool read_dollars(void *dollars, sqlite3_stmt *row, GError **error G_GNUC_UNUSED)
{
    *(double *)dollars = sqlite3_column_double(row, 0);
    return true;
}

bool batch_book_dollars(BatchBook *book, double *dollars, GError **error)
{
    return sql_each(book->statements[SELECT_DOLLARS], read_dollars, dollars, error);
}

bool batch_book_add(BatchBook *book, Batch *batch, const char *model, GError **error)
{
    sqlite3_stmt *insert = book->statements[INSERT_BATCH];
    sql_bind_string(insert, 1, batch->ticket.name);
    sql_bind_string(insert, 2, model);
    sql_bind_string(insert, 3, batch->service->name);
    sql_bind_string(insert, 4, batch->ticket.place);
    sqlite3_bind_int64(insert, 5, batch->ticket.time);
    sqlite3_bind_int64(insert, 6, batch->ticket.question_count);
    sqlite3_bind_int64(insert, 7, batch->tokens);
    sqlite3_bind_double(insert, 8, batch->dollars);
    sqlite3_bind_int64(insert, 9, batch->quirks);
    return sql_run_for_integer(insert, &batch->number, error);
}

bool batch_book_add_question(BatchBook *book, const Batch *batch, int64_t digest, unsigned max_tokens,
                             GError **error)
{
    sqlite3_stmt *insert = about(book, INSERT_QUESTION, digest);
    sqlite3_bind_int64(insert, 2, batch->number);
    sqlite3_bind_int64(insert, 3, max_tokens);
    return sql_run(insert, error);
}

bool batch_book_set_remote_id(BatchBook *book, const Batch *batch, GError **error)
{
    sqlite3_stmt *update = about(book, UPDATE_REMOTE_ID, batch->number);
    sql_bind_string(update, 2, batch->ticket.remote_id);
    return sql_run(update, error);
}

bool batch_book_keep_result(BatchBook *book, const Batch *batch, int64_t digest, Text result, double dollars,
                            GError **error)
{
    sqlite3_stmt *update = about(book, KEEP_RESULT, digest);
    sqlite3_bind_int64(update, 2, batch->number);
    sql_bind_text(update, 3, result);
    sqlite3_bind_double(update, 4, dollars);
    return sql_run(update, error);
}

bool batch_book_close_batch(BatchBook *book, const Batch *batch, GError **error)
{
    return sql_run(about(book, CLOSE_BATCH, batch->number), error) &&
           sql_run(about(book, DELETE_QUESTIONS, batch->number), error);
}

static bool read_question(void *question, sqlite3_stmt *row, GError **error G_GNUC_UNUSED)
{
    *(BookedQuestion *)question = (BookedQuestion){.batch = sqlite3_column_int64(row, 0),
                                                   .max_tokens = (unsigned)sqlite3_column_int64(row, 1),
                                                   .service = service_named(sql_string(row, 2)),
                                                   .result = g_strdup(sql_string(row, 3)),
                                                   .dollars = sqlite3_column_double(row, 4)};
    return true;
}

bool batch_book_take_question(BatchBook *book, int64_t digest, BookedQuestion *question, GError **error)
{
    *question = (BookedQuestion){0};
    return sql_each(about(book, SELECT_QUESTION, digest), read_question, question, error) &&
           (!question->result || sql_run(about(book, DELETE_QUESTION, digest), error));
}

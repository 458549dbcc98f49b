/* The ledger's file, and its entries.
 *
 *   prompt          what many questions share, stored once
 *   answer          one row an attempt; `key` is a digest of task and subject, so the index stays small
 *   account         running totals, which a trigger keeps
 *   batch           batches that were, or were about to be, handed to a service; see batch_book.c
 *   batch_question  their questions, until an attempt is written for each
 */
#include "llm/ledger_write.h"

#include "llm/json_fields.h"
#include "llm/sql.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <xxhash.h>

#define LEDGER_FORMAT 1

enum { BUSY_MILLISECONDS = 30000 };

static const char schema[] =
    "BEGIN;"
    "CREATE TABLE prompt(id INTEGER PRIMARY KEY, task TEXT NOT NULL, model TEXT NOT NULL,"
    "  instructions TEXT, schema TEXT, parameters TEXT);"
    "CREATE TABLE answer(id INTEGER PRIMARY KEY, key INTEGER NOT NULL, prompt INTEGER NOT NULL,"
    "  subject TEXT NOT NULL, turns TEXT, sample INTEGER NOT NULL, layer INTEGER NOT NULL,"
    "  outcome INTEGER NOT NULL, truncated INTEGER NOT NULL, problem TEXT, time INTEGER NOT NULL,"
    "  input_tokens INTEGER NOT NULL, cached_tokens INTEGER NOT NULL, output_tokens INTEGER NOT NULL,"
    "  dollars REAL, max_tokens INTEGER NOT NULL, quirks INTEGER NOT NULL, checksum INTEGER NOT NULL,"
    "  logprobs TEXT, text TEXT);"
    "CREATE INDEX answer_by_key ON answer(key);"
    "CREATE TABLE account(prompt INTEGER, layer INTEGER, requests INTEGER, answers INTEGER,"
    "  unpriced INTEGER, input_tokens INTEGER, cached_tokens INTEGER, output_tokens INTEGER, dollars REAL,"
    "  PRIMARY KEY(prompt, layer)) WITHOUT ROWID;"
    "CREATE TRIGGER keep_account AFTER INSERT ON answer BEGIN"
    "  INSERT INTO account VALUES(new.prompt, new.layer, 1, new.outcome = 0, new.dollars IS NULL,"
    "    new.input_tokens, new.cached_tokens, new.output_tokens, ifnull(new.dollars, 0))"
    "  ON CONFLICT DO UPDATE SET requests = requests + 1, answers = answers + excluded.answers,"
    "    unpriced = unpriced + excluded.unpriced, input_tokens = input_tokens + excluded.input_tokens,"
    "    cached_tokens = cached_tokens + excluded.cached_tokens,"
    "    output_tokens = output_tokens + excluded.output_tokens, dollars = dollars + excluded.dollars;"
    "END;"
    "CREATE TABLE batch(id INTEGER PRIMARY KEY, name TEXT NOT NULL, model TEXT NOT NULL,"
    "  service TEXT NOT NULL, place TEXT NOT NULL, remote_id TEXT, time INTEGER NOT NULL,"
    "  questions INTEGER NOT NULL, tokens INTEGER NOT NULL, dollars REAL NOT NULL,"
    "  quirks INTEGER NOT NULL, is_open INTEGER NOT NULL);"
    "CREATE TABLE batch_question(digest INTEGER PRIMARY KEY, batch INTEGER NOT NULL,"
    "  max_tokens INTEGER NOT NULL, result TEXT, dollars REAL);"
    "CREATE INDEX batch_question_by_batch ON batch_question(batch);"
    "PRAGMA user_version = " G_STRINGIFY(LEDGER_FORMAT) "; COMMIT";

#define SELECT_ENTRIES                                                                                       \
    "SELECT answer.id, subject, turns, sample, layer, outcome, truncated, problem, time, input_tokens,"      \
    "  cached_tokens, output_tokens, dollars, logprobs, text, checksum, task, model, instructions, schema,"  \
    "  parameters, max_tokens FROM answer CROSS JOIN prompt ON prompt.id = prompt "

enum {
    COLUMN_NUMBER,
    COLUMN_SUBJECT,
    COLUMN_TURNS,
    COLUMN_SAMPLE,
    COLUMN_LAYER,
    COLUMN_OUTCOME,
    COLUMN_TRUNCATED,
    COLUMN_PROBLEM,
    COLUMN_TIME,
    COLUMN_INPUT,
    COLUMN_CACHED,
    COLUMN_OUTPUT,
    COLUMN_DOLLARS,
    COLUMN_LOGPROBS,
    COLUMN_TEXT,
    COLUMN_CHECKSUM,
    COLUMN_TASK,
    COLUMN_MODEL,
    COLUMN_INSTRUCTIONS,
    COLUMN_SCHEMA,
    COLUMN_PARAMETERS,
    COLUMN_MAX_TOKENS,
};

struct Ledger {
    sqlite3 *database;
    int lock; /* the file whose lock makes this the one process that asks, or -1 */
    sqlite3_stmt *insert, *select_attempts, *select_about;
};

/* A file of its own, since closing any descriptor of the database would drop SQLite's locks. */
static bool take_lock(Ledger *ledger, const char *path, GError **error)
{
    g_autofree char *lock_path = g_strconcat(path, "-lock", NULL);
    ledger->lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (ledger->lock >= 0 && flock(ledger->lock, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno == EWOULDBLOCK)
        return fail(error, ERROR_BUSY,
                    "another gptkb is already asking a model for %s; let it finish, or stop it", path);
    return fail_errno(error, "cannot lock %s", lock_path);
}

static bool connect_database(Ledger *ledger, const char *path, LedgerMode mode, GError **error)
{
    if (mode == LEDGER_READ && !g_file_test(path, G_FILE_TEST_EXISTS))
        return fail(error, ERROR_NOT_FOUND, "there is no ledger at %s", path);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (mode == LEDGER_ASK ? SQLITE_OPEN_CREATE : 0);
    if (sqlite3_open_v2(path, &ledger->database, flags, NULL) != SQLITE_OK)
        return fail(error, ERROR_IO, "cannot open %s: %s", path, sqlite3_errmsg(ledger->database));
    sqlite3_busy_timeout(ledger->database, BUSY_MILLISECONDS);
    return true;
}

static bool prepare_for_asking(Ledger *ledger, bool is_new, GError **error)
{
    /* Rare checkpoints write a page that many rounds touch only once. */
    const char *settings = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY;"
                           "PRAGMA cache_size = -65536; PRAGMA wal_autocheckpoint = 8192;"
                           "PRAGMA journal_size_limit = 67108864";
    const char *insert =
        "INSERT INTO answer VALUES(NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    const char *select = SELECT_ENTRIES "WHERE key = ? AND prompt = ? AND subject = ? AND turns IS ?"
                                        " AND sample = ? ORDER BY answer.id";
    if (!sql_execute(ledger->database, settings, error) ||
        (is_new && !sql_execute(ledger->database, schema, error)))
        return false;
    ledger->insert = sql_prepare(ledger->database, insert, error);
    ledger->select_attempts = ledger->insert ? sql_prepare(ledger->database, select, error) : NULL;
    return ledger->select_attempts != NULL;
}

static bool open_database(Ledger *ledger, const char *path, LedgerMode mode, GError **error)
{
    int64_t format = 0;
    if (!connect_database(ledger, path, mode, error) ||
        !sql_integer(ledger->database, "PRAGMA user_version", &format, error))
        return false;
    if (format > LEDGER_FORMAT)
        return fail(error, ERROR_FORMAT, "%s has format %d; this gptkb reads up to %d, so upgrade it", path,
                    (int)format, LEDGER_FORMAT);
    if (mode == LEDGER_ASK)
        return prepare_for_asking(ledger, format == 0, error);
    return format > 0 || fail(error, ERROR_NOT_FOUND, "the ledger at %s is empty", path);
}

Ledger *ledger_open(const char *path, LedgerMode mode, GError **error)
{
    g_autoptr(Ledger) ledger = g_new0(Ledger, 1);
    ledger->lock = -1;
    if ((mode == LEDGER_ASK && !take_lock(ledger, path, error)) || !open_database(ledger, path, mode, error))
        return NULL;
    return g_steal_pointer(&ledger);
}

void ledger_close(Ledger *ledger)
{
    if (!ledger)
        return;
    sqlite3_finalize(ledger->select_about);
    sqlite3_finalize(ledger->insert);
    sqlite3_finalize(ledger->select_attempts);
    sqlite3_close_v2(ledger->database);
    if (ledger->lock >= 0)
        close(ledger->lock);
    g_free(ledger);
}

sqlite3 *ledger_database(Ledger *ledger)
{
    return ledger->database;
}

bool ledger_last_number(Ledger *ledger, int64_t *number, GError **error)
{
    return sql_integer(ledger->database, "SELECT max(id) FROM answer", number, error);
}

int64_t ledger_subject_key(const char *task, const char *subject)
{
    return (int64_t)XXH3_64bits_withSeed(subject, strlen(subject), XXH3_64bits(task, strlen(task)));
}

static int32_t checksum(const Question *question, const Answer *answer)
{
    uint64_t seed = (uint64_t)ledger_subject_key(question->task->name, question->subject) + answer->outcome;
    return (int32_t)XXH3_64bits_withSeed(answer->text.data, answer->text.length, seed);
}

/* Turns are stored as a JSON array. */
static void bind_turns(sqlite3_stmt *statement, int parameter, const char *const *turns)
{
    g_autoptr(json_object) array = turns ? json_object_new_array() : NULL;
    for (; turns && *turns; turns++)
        json_object_array_add(array, json_object_new_string(*turns));
    sqlite3_bind_text(statement, parameter, array ? json_format(array).data : NULL, -1, SQLITE_TRANSIENT);
}

static GStrv read_turns(Text text)
{
    if (!text.data)
        return NULL;
    g_autoptr(json_object) array = json_parse(text);
    GStrv turns = g_new0(char *, json_length(array) + 1);
    for (size_t i = 0; i < json_length(array); i++)
        turns[i] = g_strdup(json_object_get_string(json_item(array, i)));
    return turns;
}

static Answer read_answer(sqlite3_stmt *row)
{
    Text text = sql_text(row, COLUMN_TEXT);
    return (Answer){
        .number = sqlite3_column_int64(row, COLUMN_NUMBER),
        .outcome = (Outcome)sqlite3_column_int(row, COLUMN_OUTCOME),
        .text = text.data ? text : TEXT(""),
        .truncated = sqlite3_column_int(row, COLUMN_TRUNCATED),
        .problem = sql_string(row, COLUMN_PROBLEM),
        .logprobs = sql_string(row, COLUMN_LOGPROBS),
        .tokens = {.input = sqlite3_column_int64(row, COLUMN_INPUT),
                   .cached = sqlite3_column_int64(row, COLUMN_CACHED),
                   .output = sqlite3_column_int64(row, COLUMN_OUTPUT)},
        .dollars = sqlite3_column_double(row, COLUMN_DOLLARS),
        .time = sqlite3_column_int64(row, COLUMN_TIME),
    };
}

typedef struct {
    LedgerVisit visit;
    void *context;
} Visitor;

static bool visit_row(void *data, sqlite3_stmt *row, GError **error)
{
    const Visitor *visitor = data;
    Task task = {.name = sql_string(row, COLUMN_TASK),
                 .instructions = sql_string(row, COLUMN_INSTRUCTIONS),
                 .schema = sql_string(row, COLUMN_SCHEMA),
                 .parameters = sql_string(row, COLUMN_PARAMETERS),
                 .max_tokens = (unsigned)sqlite3_column_int(row, COLUMN_MAX_TOKENS)};
    g_auto(GStrv) turns = read_turns(sql_text(row, COLUMN_TURNS));
    LedgerEntry entry = {
        .question = {.task = &task,
                     .subject = sql_string(row, COLUMN_SUBJECT),
                     .turns = (const char *const *)turns,
                     .sample = (unsigned)sqlite3_column_int64(row, COLUMN_SAMPLE),
                     .layer = sqlite3_column_int(row, COLUMN_LAYER)},
        .model = sql_string(row, COLUMN_MODEL),
        .answer = read_answer(row),
    };
    if (!task.name || !entry.question.subject ||
        checksum(&entry.question, &entry.answer) != sqlite3_column_int(row, COLUMN_CHECKSUM))
        return fail(error, ERROR_CORRUPT, "%s is damaged: answer %" G_GINT64_FORMAT " has a wrong checksum",
                    sqlite3_db_filename(sqlite3_db_handle(row), "main"), entry.answer.number);
    return !visitor->visit || visitor->visit(visitor->context, &entry, error);
}

bool ledger_each(Ledger *ledger, int64_t first, int64_t last, LedgerVisit visit, void *context,
                 GError **error)
{
    g_autoptr(sqlite3_stmt) select = sql_prepare(
        ledger->database, SELECT_ENTRIES "WHERE answer.id BETWEEN ? AND ? ORDER BY answer.id", error);
    if (!select)
        return false;
    sqlite3_bind_int64(select, 1, first);
    sqlite3_bind_int64(select, 2, last);
    return sql_each(select, visit_row, &(Visitor){visit, context}, error);
}

bool ledger_each_about(Ledger *ledger, const char *task, const char *subject, LedgerVisit visit,
                       void *context, GError **error)
{
    const char *query = SELECT_ENTRIES "WHERE key = ? AND task = ? AND subject = ? ORDER BY answer.id";
    if (!ledger->select_about)
        ledger->select_about = sql_prepare(ledger->database, query, error);
    sqlite3_stmt *select = ledger->select_about;
    if (!select)
        return false;
    sqlite3_bind_int64(select, 1, ledger_subject_key(task, subject));
    sql_bind_string(select, 2, task);
    sql_bind_string(select, 3, subject);
    return sql_each(select, visit_row, &(Visitor){visit, context}, error);
}

/* Both of the asker's statements start with these five parameters. */
static void bind_question(sqlite3_stmt *statement, int64_t prompt, const Question *question)
{
    sqlite3_bind_int64(statement, 1, ledger_subject_key(question->task->name, question->subject));
    sqlite3_bind_int64(statement, 2, prompt);
    sql_bind_string(statement, 3, question->subject);
    bind_turns(statement, 4, question->turns);
    sqlite3_bind_int64(statement, 5, question->sample);
}

bool ledger_each_attempt(Ledger *ledger, int64_t prompt, const Question *question, LedgerVisit visit,
                         void *context, GError **error)
{
    bind_question(ledger->select_attempts, prompt, question);
    return sql_each(ledger->select_attempts, visit_row, &(Visitor){visit, context}, error);
}

bool ledger_add(Ledger *ledger, const Attempt *attempt, Answer *answer, GError **error)
{
    sqlite3_stmt *insert = ledger->insert;
    bind_question(insert, attempt->prompt, attempt->question);
    int next = 6;
    sqlite3_bind_int(insert, next++, attempt->question->layer);
    sqlite3_bind_int(insert, next++, answer->outcome);
    sqlite3_bind_int(insert, next++, answer->truncated);
    sql_bind_string(insert, next++, answer->problem);
    sqlite3_bind_int64(insert, next++, answer->time);
    sqlite3_bind_int64(insert, next++, answer->tokens.input);
    sqlite3_bind_int64(insert, next++, answer->tokens.cached);
    sqlite3_bind_int64(insert, next++, answer->tokens.output);
    if (attempt->is_priced || answer->tokens.input + answer->tokens.output == 0)
        sqlite3_bind_double(insert, next++, answer->dollars);
    else
        sqlite3_bind_null(insert, next++);
    sqlite3_bind_int64(insert, next++, attempt->max_tokens);
    sqlite3_bind_int64(insert, next++, attempt->quirks);
    sqlite3_bind_int(insert, next++, checksum(attempt->question, answer));
    sql_bind_string(insert, next++, answer->logprobs);
    sql_bind_text(insert, next, answer->text);
    if (!sql_run(insert, error))
        return false;
    answer->number = sqlite3_last_insert_rowid(ledger->database);
    return true;
}

static bool run_on_prompt(Ledger *ledger, const char *text, const Task *task, const char *model,
                          int64_t *prompt, GError **error)
{
    g_autoptr(sqlite3_stmt) statement = sql_prepare(ledger->database, text, error);
    if (!statement)
        return false;
    const char *values[] = {task->name, model, task->instructions, task->schema, task->parameters};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        sql_bind_string(statement, (int)i + 1, values[i]);
    return sql_run_for_integer(statement, prompt, error);
}

bool ledger_add_prompt(Ledger *ledger, const Task *task, const char *model, int64_t *prompt, GError **error)
{
    const char *select =
        "SELECT id FROM prompt WHERE (task, model, instructions, schema, parameters) IS (?, ?, ?, ?, ?)";
    const char *insert = "INSERT INTO prompt VALUES(NULL, ?, ?, ?, ?, ?) RETURNING id";
    return run_on_prompt(ledger, select, task, model, prompt, error) &&
           (*prompt || run_on_prompt(ledger, insert, task, model, prompt, error));
}

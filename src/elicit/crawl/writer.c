#include "elicit/crawl/writer.h"

#include "elicit/crawl/facts.h"
#include "elicit/crawl/tables.h"
#include "kb/folder.h"
#include "kb/statements.h"
#include "redland/model.h"

#define ENTITIES_NOTE "crawl.entities"
#define MOVES_NOTE "crawl.moves"
#define TURNS_NOTE "crawl.turns"

/* About a million triples. A write costs least in large steps, but holds its triples in memory. */
enum { STEP_MAX_TURNS = 25000, MAX_BACKLOG = 2 * STEP_MAX_TURNS };
/* A long read would keep the ledger's log from being recycled. */
enum { ROWS_PER_READ = 500 };
#define MIN_PAUSE (G_TIME_SPAN_SECOND / 2)
#define MAX_PAUSE (5 * G_TIME_SPAN_SECOND)

enum { READ_ENTITIES, READ_MOVES, READ_TURNS, STATEMENT_COUNT };

static const char *const statement_texts[STATEMENT_COUNT] = {
    [READ_ENTITIES] =
        "SELECT e.label, e.layer, p.label, e.origin FROM crawl_entity AS e"
        " LEFT JOIN crawl_entity AS p ON p.id = e.parent WHERE e.id BETWEEN ? AND ? ORDER BY e.id",
    [READ_MOVES] = "SELECT e.label, e.layer, p.label FROM crawl_move JOIN crawl_entity AS e ON e.id = entity"
                   " LEFT JOIN crawl_entity AS p ON p.id = e.parent WHERE number BETWEEN ? AND ?",
    [READ_TURNS] = "SELECT label, answer FROM crawl_turn JOIN crawl_entity ON id = entity"
                   " WHERE number BETWEEN ? AND ? AND answer IS NOT NULL ORDER BY number",
};

/* How far along the crawl's entities, moves and settled turns. */
typedef struct {
    int64_t entity, move, turn;
} Position;

typedef enum { MODE_FOLLOW, MODE_FINISH, MODE_HURRY } Mode;

struct Writer {
    GThread *thread;
    Ledger *ledger;
    sqlite3_stmt *queries[STATEMENT_COUNT];
    librdf_model *model;
    Verdicts *verdicts;
    Facts *facts;
    Statements *statements; /* of the running step */
    Txn *txn;               /* likewise */

    GMutex lock; /* guards the rest */
    GCond changed;
    Mode mode;
    Position written;
    uint64_t triple_count;
    GError *error;
};

/* ---- Positions ---- */

static int64_t read_note(Txn *txn, const char *name)
{
    Text note = txn_note(txn, name);
    g_autofree char *digits = g_strndup(note.data, note.length);
    return digits ? g_ascii_strtoll(digits, NULL, 10) : 0;
}

static bool write_note(Txn *txn, const char *name, int64_t number, GError **error)
{
    g_autofree char *digits = g_strdup_printf("%" G_GINT64_FORMAT, number);
    return txn_set_note(txn, name, text_of(digits), error);
}

static Position position_of_store(Txn *txn)
{
    return (Position){read_note(txn, ENTITIES_NOTE), read_note(txn, MOVES_NOTE), read_note(txn, TURNS_NOTE)};
}

/* The entities are read last, so that they include all that the others name. */
static bool read_position_of_ledger(Ledger *ledger, Position *position, GError **error)
{
    sqlite3 *database = ledger_database(ledger);
    return sql_integer(database, "SELECT settled FROM crawl_mark", &position->turn, error) &&
           sql_integer(database, "SELECT max(number) FROM crawl_move", &position->move, error) &&
           sql_integer(database, "SELECT max(id) FROM crawl_entity", &position->entity, error);
}

bool writer_backlog(Txn *txn, Ledger *ledger, int64_t *backlog, GError **error)
{
    Position written = position_of_store(txn), settled = {0};
    bool has_crawl = false;
    if ((ledger && !crawl_tables_exist(ledger, &has_crawl, error)) ||
        (has_crawl && !read_position_of_ledger(ledger, &settled, error)))
        return false;
    if (written.turn > settled.turn || written.entity > settled.entity)
        return fail(
            error, ERROR_CORRUPT,
            "the store holds more of the crawl than the ledger does; put back the ledger that belongs to it");
    g_autofree char *query = g_strdup_printf(
        "SELECT count(answer) FROM crawl_turn WHERE number > %" G_GINT64_FORMAT, written.turn);
    *backlog = 0;
    return !has_crawl || sql_integer(ledger_database(ledger), query, backlog, error);
}

/* ---- One step ---- */

static bool add_quad(void *model, const Quad *quad, GError **error)
{
    return redland_add(model, quad, error);
}

static bool write_entity(void *context, sqlite3_stmt *row, GError **error)
{
    Writer *writer = context;
    Text label = sql_text(row, 0);
    Origin origin = (Origin)sqlite3_column_int(row, 3);
    if (origin == ORIGIN_PROMOTED)
        statements_promote(writer->statements, writer->txn, label);
    return origin == ORIGIN_IMPORTED ||
           statements_add_entity(writer->statements, label, sqlite3_column_int(row, 1), sql_text(row, 2),
                                 error);
}

static bool write_move(void *context, sqlite3_stmt *row, GError **error G_GNUC_UNUSED)
{
    Writer *writer = context;
    statements_move(writer->statements, writer->txn, sql_text(row, 0), sqlite3_column_int(row, 1),
                    sql_text(row, 2));
    return true;
}

static bool write_turn(void *context, sqlite3_stmt *row, GError **error)
{
    Writer *writer = context;
    if (!facts_read(writer->facts, writer->ledger, sql_string(row, 0), sqlite3_column_int64(row, 1), error))
        return false;
    for (guint i = 0; i < writer->facts->items->len; i++) {
        const Fact *fact = &g_array_index(writer->facts->items, Fact, i);
        bool is_entity = verdicts_get(writer->verdicts, fact->object) == VERDICT_ENTITY;
        if (!statements_add_fact(writer->statements, fact->subject, fact->relation, fact->object, is_entity,
                                 error))
            return false;
    }
    return true;
}

static bool write_rows(Writer *writer, sqlite3_stmt *query, int64_t after, int64_t last, SqlVisit write,
                       GError **error)
{
    for (; after < last; after += ROWS_PER_READ) {
        sqlite3_bind_int64(query, 1, after + 1);
        sqlite3_bind_int64(query, 2, MIN(last, after + ROWS_PER_READ));
        if (!sql_each(query, write, writer, error))
            return false;
    }
    return true;
}

static bool write_triples(Writer *writer, Txn *txn, Position from, Position to, GError **error)
{
    g_autoptr(Vocabulary) vocabulary = vocabulary_new(txn);
    g_autoptr(Statements) statements = statements_new(vocabulary, add_quad, writer->model);
    statements_follow_merges(statements, txn);
    writer->statements = statements;
    writer->txn = txn;
    return write_note(txn, ENTITIES_NOTE, to.entity, error) && write_note(txn, MOVES_NOTE, to.move, error) &&
           write_note(txn, TURNS_NOTE, to.turn, error) &&
           write_rows(writer, writer->queries[READ_ENTITIES], from.entity, to.entity, write_entity, error) &&
           redland_txn(writer->model, error) && /* so that the moves see those entities */
           write_rows(writer, writer->queries[READ_MOVES], from.move, to.move, write_move, error) &&
           statements_correct(statements, txn, error) &&
           write_rows(writer, writer->queries[READ_TURNS], from.turn, to.turn, write_turn, error);
}

static bool write_step(Writer *writer, Position to, GError **error)
{
    if (librdf_model_transaction_start(writer->model) != 0)
        return redland_fail(error);
    Txn *txn = redland_txn(writer->model, error);
    if (!txn || !write_triples(writer, txn, writer->written, to, error) ||
        !(txn = redland_txn(writer->model, error))) {
        librdf_model_transaction_rollback(writer->model);
        return false;
    }
    uint64_t triple_count = txn_count(txn, &(Quad){0}, MATCH_ONE_GRAPH);
    if (librdf_model_transaction_commit(writer->model) != 0)
        return redland_fail(error);
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&writer->lock);
    writer->written = to;
    writer->triple_count = triple_count;
    g_cond_broadcast(&writer->changed);
    return true;
}

/* ---- The thread ---- */

static Mode pause_for(Writer *writer, GTimeSpan span)
{
    int64_t end = g_get_monotonic_time() + span;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&writer->lock);
    while (writer->mode == MODE_FOLLOW && g_cond_wait_until(&writer->changed, &writer->lock, end))
        ;
    return writer->mode;
}

/* The longer a step takes, the more the next one gathers. */
static bool follow_ledger(Writer *writer, GError **error)
{
    for (GTimeSpan pause = MIN_PAUSE;;) {
        Mode mode = pause_for(writer, pause);
        int64_t start = g_get_monotonic_time();
        Position settled;
        if (!read_position_of_ledger(writer->ledger, &settled, error))
            return false;
        Position to = {settled.entity, settled.move,
                       MIN(settled.turn, writer->written.turn + STEP_MAX_TURNS)};
        bool has_news = memcmp(&to, &writer->written, sizeof to) != 0;
        if (has_news && !write_step(writer, to, error))
            return false;
        bool is_behind = to.turn < settled.turn;
        if (mode == MODE_HURRY || (mode == MODE_FINISH && !is_behind))
            return true;
        pause = is_behind ? 0 : CLAMP(2 * (g_get_monotonic_time() - start), MIN_PAUSE, MAX_PAUSE);
    }
}

static void *run(void *context)
{
    Writer *writer = context;
    GError *error = NULL;
    follow_ledger(writer, &error);
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&writer->lock);
    writer->error = error;
    return NULL;
}

static void writer_free(Writer *writer)
{
    crawl_statements_free(writer->queries, STATEMENT_COUNT);
    ledger_close(writer->ledger);
    g_clear_pointer(&writer->model, librdf_free_model);
    facts_free(writer->facts);
    g_mutex_clear(&writer->lock);
    g_cond_clear(&writer->changed);
    g_free(writer);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Writer, writer_free)

static bool find_place(Writer *writer, const char *path, GError **error)
{
    g_autoptr(Store) store = store_open(path, STORE_EXISTING, error);
    g_autoptr(Txn) txn = store ? txn_begin_read(store, error) : NULL;
    if (!txn)
        return false;
    writer->written = position_of_store(txn);
    writer->triple_count = txn_count(txn, &(Quad){0}, MATCH_ONE_GRAPH);
    return txn_check(txn, error);
}

Writer *writer_start(const char *path, Verdicts *verdicts, GError **error)
{
    g_autoptr(Writer) writer = g_new0(Writer, 1);
    g_mutex_init(&writer->lock);
    g_cond_init(&writer->changed);
    writer->verdicts = verdicts;
    writer->facts = facts_new();
    writer->model = redland_open(path, STORE_EXISTING, error);
    writer->ledger = writer->model ? kb_open_ledger(path, LEDGER_READ, error) : NULL;
    if (!writer->ledger || !find_place(writer, path, error) ||
        !crawl_statements_prepare(writer->ledger, statement_texts, STATEMENT_COUNT, writer->queries, error))
        return NULL;
    writer->thread = g_thread_new("store writer", run, writer);
    return g_steal_pointer(&writer);
}

bool writer_keep_pace(Writer *writer, int64_t settled, GError **error)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&writer->lock);
    if (settled - writer->written.turn > MAX_BACKLOG)
        g_cond_wait_until(&writer->changed, &writer->lock, g_get_monotonic_time() + G_TIME_SPAN_SECOND);
    if (writer->error)
        g_propagate_error(error, g_error_copy(writer->error));
    return !writer->error;
}

uint64_t writer_triple_count(Writer *writer)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&writer->lock);
    return writer->triple_count;
}

bool writer_finish(Writer *writer, bool hurry, GError **error)
{
    g_mutex_lock(&writer->lock);
    writer->mode = hurry ? MODE_HURRY : MODE_FINISH;
    g_cond_broadcast(&writer->changed);
    g_mutex_unlock(&writer->lock);
    g_thread_join(writer->thread);
    GError *cause = writer->error;
    writer_free(writer);
    if (cause)
        g_propagate_error(error, cause);
    return !cause;
}

#include "elicit/crawl/status.h"

#include "elicit/crawl/facts.h"
#include "elicit/crawl/tables.h"

const char *entity_state_description(EntityState state)
{
    static const char *const descriptions[ENTITY_STATE_COUNT] = {
        [ENTITY_WAITING] = "not yet explored",      [ENTITY_HELD] = "held back as a runaway series",
        [ENTITY_ANSWERED] = "the model gave facts", [ENTITY_UNKNOWN] = "the model knows nothing",
        [ENTITY_FAILED] = "the question failed",    [ENTITY_IMPORTED] = "explored by an imported crawl",
    };
    return descriptions[state];
}

static bool was_asked(EntityState state)
{
    return state == ENTITY_ANSWERED || state == ENTITY_UNKNOWN || state == ENTITY_FAILED;
}

static bool add_tally(void *context, sqlite3_stmt *row, GError **error G_GNUC_UNUSED)
{
    CrawlStatus *status = context;
    EntityState state = (EntityState)sqlite3_column_int(row, 0);
    status->entities[state] = sqlite3_column_int64(row, 1);
    if (was_asked(state))
        status->layer = MAX(status->layer, sqlite3_column_int(row, 2));
    return true;
}

bool crawl_status(Ledger *ledger, CrawlStatus *status, GError **error)
{
    *status = (CrawlStatus){0};
    bool has_crawl;
    if (!crawl_tables_exist(ledger, &has_crawl, error))
        return false;
    if (!has_crawl)
        return true;
    sqlite3 *database = ledger_database(ledger);
    g_autoptr(sqlite3_stmt) tallies = sql_prepare(database,
                                                  "SELECT state, sum(count), max(layer) FROM crawl_tally"
                                                  " WHERE count > 0 GROUP BY state",
                                                  error);
    return tallies && sql_each(tallies, add_tally, status, error) &&
           sql_integer(database, "SELECT count(*) FROM crawl_unclassified", &status->unclassified, error);
}

int64_t crawl_status_asked(const CrawlStatus *status)
{
    int64_t count = 0;
    for (EntityState state = 0; state < ENTITY_STATE_COUNT; state++)
        count += was_asked(state) ? status->entities[state] : 0;
    return count;
}

typedef struct {
    EntityState *state;
    int64_t number; /* of the latest attempt that settled the question */
    LedgerVisit visit;
    void *context;
} History;

static bool note_attempt(void *context, const LedgerEntry *entry, GError **error)
{
    History *history = context;
    if (entry->answer.outcome != OUTCOME_RETRIED) {
        *history->state = entry->answer.outcome == OUTCOME_FAILED ? ENTITY_FAILED : ENTITY_ANSWERED;
        history->number = entry->answer.number;
    }
    return !history->visit || history->visit(history->context, entry, error);
}

static bool read_unasked_state(Ledger *ledger, const char *label, EntityState *state, GError **error)
{
    g_autoptr(sqlite3_stmt) query = sql_prepare(
        ledger_database(ledger),
        "SELECT state FROM crawl_entity WHERE label = ? AND state IN (" HELD "," IMPORTED ") AND " IS_INDEXED,
        error);
    if (!query)
        return false;
    int64_t number = ENTITY_WAITING;
    sql_bind_string(query, 1, label);
    bool done = sql_run_for_integer(query, &number, error);
    *state = (EntityState)number;
    return done;
}

bool crawl_provenance(Ledger *ledger, const char *label, EntityState *state, LedgerVisit visit, void *context,
                      GError **error)
{
    *state = ENTITY_WAITING;
    History history = {state, 0, visit, context};
    bool has_crawl;
    if (!ledger_each_about(ledger, FACTS_TASK, label, note_attempt, &history, error))
        return false;
    if (*state == ENTITY_WAITING)
        return crawl_tables_exist(ledger, &has_crawl, error) &&
               (!has_crawl || read_unasked_state(ledger, label, state, error));
    g_autoptr(Facts) facts = facts_new();
    if (!facts_read(facts, ledger, label, history.number, error))
        return false;
    if (*state == ENTITY_ANSWERED && !facts->items->len)
        *state = ENTITY_UNKNOWN;
    return true;
}

static bool add_label(void *labels, sqlite3_stmt *row, GError **error G_GNUC_UNUSED)
{
    g_ptr_array_add(labels, g_strdup(sql_string(row, 0)));
    return true;
}

GPtrArray *crawl_entities_in_state(Ledger *ledger, EntityState state, int limit, GError **error)
{
    g_autoptr(sqlite3_stmt) query = sql_prepare(
        ledger_database(ledger),
        "SELECT label FROM crawl_entity WHERE state = ? AND " IS_INDEXED " ORDER BY label LIMIT ?", error);
    if (!query)
        return NULL;
    sqlite3_bind_int(query, 1, (int)state);
    sqlite3_bind_int(query, 2, limit);
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    return sql_each(query, add_label, labels, error) ? g_steal_pointer(&labels) : NULL;
}

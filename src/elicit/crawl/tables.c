/* crawl_entity        each entity, numbered in the order of discovery. `series` is the first of the series
 *                     that it continues. There is no index of all labels: it would cost a page write for
 *                     each entity, and the verdicts already tell which are new.
 * crawl_tally         how many entities are in each state and layer
 * crawl_move          the entities whose positions changed, for the store to follow
 * crawl_turn          the answers in the order in which they count, each with the phrases that it was the
 *                     first to use. A turn with no answer puts a phrase up for classifying again.
 * crawl_mark          up to which turn all phrases are classified, so that the facts can go to the store;
 *                     and up to which positions.c has placed the entities, or NULL if it never had to
 * crawl_verdicts      see verdicts.c
 * crawl_unclassified  phrases whose classification failed, with the entity that first used them
 */
#include "elicit/crawl/tables.h"

#define COUNT_NEW_ROW                                                                                        \
    "INSERT INTO crawl_tally VALUES (new.state, new.layer, 1) ON CONFLICT DO UPDATE SET count = count + 1;"

static const char schema[] =
    "CREATE TABLE crawl_entity(id INTEGER PRIMARY KEY, label TEXT NOT NULL, layer INTEGER NOT NULL,"
    "  parent INTEGER, series INTEGER, state INTEGER NOT NULL, origin INTEGER NOT NULL);"
    "CREATE INDEX crawl_frontier ON crawl_entity(layer) WHERE state = " WAITING ";"
    "CREATE INDEX crawl_series ON crawl_entity(series) WHERE series IS NOT NULL;"
    "CREATE INDEX crawl_label ON crawl_entity(state, label) WHERE " IS_INDEXED ";"
    "CREATE TABLE crawl_tally(state INTEGER, layer INTEGER, count INTEGER NOT NULL,"
    "  PRIMARY KEY (state, layer)) WITHOUT ROWID;"
    "CREATE TRIGGER crawl_entity_added AFTER INSERT ON crawl_entity BEGIN " COUNT_NEW_ROW " END;"
    "CREATE TRIGGER crawl_entity_changed AFTER UPDATE OF state, layer ON crawl_entity BEGIN"
    "  UPDATE crawl_tally SET count = count - 1 WHERE state = old.state AND layer = old.layer;" COUNT_NEW_ROW
    " END;"
    "CREATE TABLE crawl_move(number INTEGER PRIMARY KEY, entity INTEGER NOT NULL);"
    "CREATE TRIGGER crawl_entity_moved AFTER UPDATE OF layer ON crawl_entity BEGIN"
    "  INSERT INTO crawl_move(entity) VALUES (new.id); END;"
    "CREATE TABLE crawl_turn(number INTEGER PRIMARY KEY, entity INTEGER NOT NULL, answer INTEGER,"
    "  ends_group INTEGER NOT NULL DEFAULT 0, phrases TEXT NOT NULL);"
    "CREATE TABLE crawl_mark(settled INTEGER NOT NULL, placed INTEGER);"
    "INSERT INTO crawl_mark VALUES (0, NULL);"
    "CREATE TABLE crawl_verdicts(id INTEGER PRIMARY KEY, entries BLOB NOT NULL);"
    "CREATE TABLE crawl_unclassified(id INTEGER PRIMARY KEY, entity INTEGER NOT NULL, phrase TEXT NOT NULL);";

bool crawl_tables_exist(Ledger *ledger, bool *exist, GError **error)
{
    int64_t count = 0;
    bool done = sql_integer(ledger_database(ledger),
                            "SELECT count(*) FROM sqlite_master WHERE name = 'crawl_mark'", &count, error);
    *exist = count > 0;
    return done;
}

bool crawl_tables_create(Ledger *ledger, GError **error)
{
    bool exist;
    return crawl_tables_exist(ledger, &exist, error) &&
           (exist || sql_execute(ledger_database(ledger), schema, error));
}

bool crawl_statements_prepare(Ledger *ledger, const char *const *texts, size_t count,
                              sqlite3_stmt **statements, GError **error)
{
    for (size_t i = 0; i < count; i++) {
        statements[i] = sql_prepare(ledger_database(ledger), texts[i], error);
        if (!statements[i])
            return false;
    }
    return true;
}

void crawl_statements_free(sqlite3_stmt **statements, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sqlite3_finalize(statements[i]);
}

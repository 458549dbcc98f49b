#include "elicit/crawl/frontier.h"

#include "elicit/crawl/series.h"

enum { ADD, NEXT, SET_STATE, RELEASE, COUNT_SERIES, COUNT_WAITING, IS_SEED, FIND_IMPORTED, STATEMENT_COUNT };

#define SELECT_WAITING "SELECT id, layer, label FROM crawl_entity WHERE state = " WAITING

/* OR FAIL spares SQLite a copy of each page that a statement with a trigger touches. */
static const char *const statement_texts[STATEMENT_COUNT] = {
    [ADD] = "INSERT OR FAIL INTO crawl_entity(label, layer, state, origin, parent, series)"
            " VALUES (?, ?, ?, ?, nullif(?, 0), nullif(?, 0))",
    /* Without the plus, SQLite plans anew for each value, in case it fits the index of labels. */
    [NEXT] = "SELECT * FROM (" SELECT_WAITING " AND layer = +?1 AND id > ?2 ORDER BY id LIMIT 1) UNION ALL "
             "SELECT * FROM (" SELECT_WAITING " AND layer > ?1 ORDER BY layer, id LIMIT 1) LIMIT 1",
    [SET_STATE] = "UPDATE OR FAIL crawl_entity SET state = ? WHERE id = ?",
    [RELEASE] = "UPDATE crawl_entity SET state = " WAITING " WHERE state = ? AND " IS_INDEXED,
    [COUNT_SERIES] = "SELECT 1 + count(*) FROM crawl_entity WHERE series = ?",
    [COUNT_WAITING] = "SELECT sum(count) FROM crawl_tally WHERE state = " WAITING " AND layer <= ?",
    [FIND_IMPORTED] =
        "SELECT id, layer, NULL FROM crawl_entity WHERE label = ? AND state = " IMPORTED " AND " IS_INDEXED,
    [IS_SEED] = "SELECT count(*) FROM crawl_entity WHERE label = ? AND layer = 0 AND " IN_ANY_STATE
                " AND " IS_INDEXED,
};

struct Frontier {
    sqlite3 *database;
    sqlite3_stmt *statements[STATEMENT_COUNT];
    Verdicts *verdicts;
    bool follows_series;
};

Frontier *frontier_open(Ledger *ledger, GError **error)
{
    g_autoptr(Frontier) frontier = g_new0(Frontier, 1);
    frontier->database = ledger_database(ledger);
    frontier->verdicts = verdicts_new();
    bool done =
        crawl_tables_create(ledger, error) &&
        crawl_statements_prepare(ledger, statement_texts, STATEMENT_COUNT, frontier->statements, error) &&
        verdicts_load(frontier->verdicts, frontier->database, error);
    return done ? g_steal_pointer(&frontier) : NULL;
}

void frontier_close(Frontier *frontier)
{
    if (!frontier)
        return;
    crawl_statements_free(frontier->statements, STATEMENT_COUNT);
    verdicts_free(frontier->verdicts);
    g_free(frontier);
}

Verdicts *frontier_verdicts(Frontier *frontier)
{
    return frontier->verdicts;
}

typedef struct {
    Text label;
    int layer;
    EntityState state;
    Origin origin;
    int64_t parent, series;
} Row;

static bool add(Frontier *frontier, Row row, GError **error)
{
    verdicts_settle(frontier->verdicts, row.label, VERDICT_ENTITY);
    sqlite3_stmt *insert = frontier->statements[ADD];
    sql_bind_text(insert, 1, row.label);
    sqlite3_bind_int(insert, 2, row.layer);
    sqlite3_bind_int(insert, 3, (int)row.state);
    sqlite3_bind_int(insert, 4, (int)row.origin);
    sqlite3_bind_int64(insert, 5, row.parent);
    sqlite3_bind_int64(insert, 6, row.series);
    return sql_run(insert, error);
}

bool frontier_add_child(Frontier *frontier, const Parent *parent, Text label, Origin origin, GError **error)
{
    Row row = {label, parent->layer + 1, ENTITY_WAITING, origin, parent->id, 0};
    if (!frontier->follows_series && series_has_both(parent->label, label)) {
        int64_t member_count;
        sqlite3_bind_int64(frontier->statements[COUNT_SERIES], 1, parent->series);
        if (!sql_run_for_integer(frontier->statements[COUNT_SERIES], &member_count, error))
            return false;
        row.state = member_count < SERIES_MAX_MEMBERS ? ENTITY_WAITING : ENTITY_HELD;
        row.series = parent->series;
    }
    return add(frontier, row, error);
}

bool frontier_add_imported(Frontier *frontier, Text label, int layer, EntityState state, GError **error)
{
    return add(frontier, (Row){.label = label, .layer = layer, .state = state, .origin = ORIGIN_IMPORTED},
               error);
}

/* Adds the seed if it is no entity yet, and notes it in `deeper` if it is one in another layer. */
static bool add_seed(Frontier *frontier, Text label, GHashTable *deeper, GError **error)
{
    Verdict verdict = verdicts_get(frontier->verdicts, label);
    if (verdict != VERDICT_ENTITY)
        return add(frontier, (Row){.label = label, .origin = verdict ? ORIGIN_PROMOTED : ORIGIN_NEW}, error);
    int64_t is_seed;
    sql_bind_text(frontier->statements[IS_SEED], 1, label);
    if (!sql_run_for_integer(frontier->statements[IS_SEED], &is_seed, error))
        return false;
    if (!is_seed)
        g_hash_table_add(deeper, g_strndup(label.data, label.length));
    return true;
}

typedef struct {
    GHashTable *labels;
    GString *ids; /* a list for SQL */
} Search;

static bool match_label(void *context, sqlite3_stmt *row, GError **error G_GNUC_UNUSED)
{
    Search *search = context;
    if (g_hash_table_contains(search->labels, sql_string(row, 1)))
        g_string_append_printf(search->ids, "%s%s", search->ids->len ? "," : "", sql_string(row, 0));
    return true;
}

static bool move_to_layer_zero(Frontier *frontier, GHashTable *labels, GError **error)
{
    g_autoptr(GString) ids = g_string_new(NULL);
    g_autoptr(sqlite3_stmt) all =
        sql_prepare(frontier->database, "SELECT id, label FROM crawl_entity", error);
    if (!all || !sql_each(all, match_label, &(Search){labels, ids}, error))
        return false;
    g_autofree char *update =
        g_strdup_printf("UPDATE crawl_entity SET layer = 0, parent = NULL, state = iif(state = " HELD
                        ", " WAITING ", state) WHERE id IN (%s)",
                        ids->str);
    return sql_execute(frontier->database, update, error);
}

bool frontier_add_seeds(Frontier *frontier, const char *const *labels, GError **error)
{
    g_autoptr(GHashTable) deeper = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; *labels; labels++)
        if (!add_seed(frontier, text_of(*labels), deeper, error))
            return false;
    return g_hash_table_size(deeper) == 0 || move_to_layer_zero(frontier, deeper, error);
}

bool frontier_release(Frontier *frontier, EntityState state, GError **error)
{
    sqlite3_bind_int(frontier->statements[RELEASE], 1, (int)state);
    return sql_run(frontier->statements[RELEASE], error);
}

bool frontier_follow_series(Frontier *frontier, GError **error)
{
    frontier->follows_series = true;
    return frontier_release(frontier, ENTITY_HELD, error);
}

static bool read_entity(void *entity, sqlite3_stmt *row, GError **error G_GNUC_UNUSED)
{
    *(Entity *)entity =
        (Entity){sqlite3_column_int64(row, 0), sqlite3_column_int(row, 1), g_strdup(sql_string(row, 2))};
    return true;
}

bool frontier_find_imported(Frontier *frontier, Text label, Entity *entity, GError **error)
{
    *entity = (Entity){0};
    sql_bind_text(frontier->statements[FIND_IMPORTED], 1, label);
    return sql_each(frontier->statements[FIND_IMPORTED], read_entity, entity, error);
}

bool frontier_next(Frontier *frontier, const Entity *previous, Entity *next, GError **error)
{
    *next = (Entity){0};
    sqlite3_bind_int(frontier->statements[NEXT], 1, previous->layer);
    sqlite3_bind_int64(frontier->statements[NEXT], 2, previous->id);
    return sql_each(frontier->statements[NEXT], read_entity, next, error);
}

bool frontier_count_waiting(Frontier *frontier, int64_t max_layer, int64_t *count, GError **error)
{
    sqlite3_bind_int64(frontier->statements[COUNT_WAITING], 1, max_layer);
    return sql_run_for_integer(frontier->statements[COUNT_WAITING], count, error);
}

bool frontier_set_state(Frontier *frontier, const Entity *entity, EntityState state, GError **error)
{
    sqlite3_bind_int(frontier->statements[SET_STATE], 1, (int)state);
    sqlite3_bind_int64(frontier->statements[SET_STATE], 2, entity->id);
    return sql_run(frontier->statements[SET_STATE], error);
}

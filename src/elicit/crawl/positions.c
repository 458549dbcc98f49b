#include "elicit/crawl/positions.h"

#include "elicit/crawl/facts.h"
#include "elicit/crawl/tables.h"

typedef struct {
    int64_t id, parent, answer; /* the last two are 0 if there is none */
    int layer;
    bool is_reached, is_imported;
    const char *label;
} Node;

/* A breadth-first search over the answers in the ledger. */
typedef struct {
    Ledger *ledger;
    Arena arena;
    GHashTable *nodes; /* by their keys */
    GPtrArray *queue;
    GString *key;
    Facts *facts;
    sqlite3_stmt *move;
} Search;

static void search_clear(Search *search)
{
    arena_clear(&search->arena);
    g_hash_table_unref(search->nodes);
    g_ptr_array_unref(search->queue);
    g_string_free(search->key, true);
    facts_free(search->facts);
    sqlite3_finalize(search->move);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

/* Labels with one IRI have one key. */
static const char *key_of(Search *search, Text label)
{
    g_string_append_len(g_string_truncate(search->key, 0), label.data, (gssize)label.length);
    return g_strdelimit(search->key->str, "_", ' ');
}

static bool add_node(void *context, sqlite3_stmt *row, GError **error G_GNUC_UNUSED)
{
    Search *search = context;
    Text label = arena_copy(&search->arena, sql_text(row, 0));
    Node *node = arena_new(&search->arena, Node, 1);
    *node = (Node){.label = label.data,
                   .id = sqlite3_column_int64(row, 1),
                   .parent = sqlite3_column_int64(row, 2),
                   .answer = sqlite3_column_int64(row, 3),
                   .layer = sqlite3_column_int(row, 4),
                   .is_imported = sqlite3_column_int(row, 5) == ORIGIN_IMPORTED};
    const char *key = key_of(search, label);
    key = g_str_equal(key, label.data) ? label.data : arena_copy(&search->arena, text_of(key)).data;
    g_hash_table_insert(search->nodes, (void *)key, node);
    node->is_reached = node->layer == 0;
    if (node->is_reached)
        g_ptr_array_add(search->queue, node);
    return true;
}

static bool load_nodes(Search *search, GError **error)
{
    g_autoptr(sqlite3_stmt) rows = sql_prepare(
        ledger_database(search->ledger),
        "SELECT label, id, parent, answer, layer, origin FROM crawl_entity LEFT JOIN"
        " (SELECT entity, max(answer) AS answer FROM crawl_turn GROUP BY entity) ON entity = id ORDER BY id",
        error);
    return rows && sql_each(rows, add_node, search, error);
}

/* An imported crawl's links are not in the ledger, so a position that they gave yields only to a better one.
 */
static bool reach(Search *search, Node *child, const Node *parent, GError **error)
{
    int layer = parent->layer + 1;
    bool moves =
        layer < child->layer || (layer == child->layer && child->parent != parent->id && !child->is_imported);
    child->is_reached = true;
    g_ptr_array_add(search->queue, child);
    if (!moves)
        return true;
    child->layer = layer;
    sqlite3_bind_int(search->move, 1, layer);
    sqlite3_bind_int64(search->move, 2, parent->id);
    sqlite3_bind_int64(search->move, 3, child->id);
    return sql_run(search->move, error);
}

static bool expand(Search *search, const Node *node, GError **error)
{
    if (!facts_read(search->facts, search->ledger, node->label, node->answer, error))
        return false;
    for (guint i = 0; i < search->facts->items->len; i++) {
        Text object = g_array_index(search->facts->items, Fact, i).object;
        Node *child = g_hash_table_lookup(search->nodes, key_of(search, object));
        if (child && !child->is_reached && !reach(search, child, node, error))
            return false;
    }
    return true;
}

static bool search_from_seeds(Ledger *ledger, Progress *progress, GError **error)
{
    g_auto(Search) search = {
        .ledger = ledger,
        .nodes = g_hash_table_new(g_str_hash, g_str_equal),
        .queue = g_ptr_array_new(),
        .key = g_string_new(NULL),
        .facts = facts_new(),
        .move = sql_prepare(ledger_database(ledger),
                            "UPDATE crawl_entity SET layer = ?, parent = ? WHERE id = ?", error),
    };
    if (!search.move || !load_nodes(&search, error))
        return false;
    for (guint i = 0; i < search.queue->len; i++) {
        const Node *node = search.queue->pdata[i];
        progress_update(progress, (double)i / g_hash_table_size(search.nodes),
                        "working out layers and parents");
        if (node->answer && !expand(&search, node, error))
            return false;
    }
    return true;
}

bool positions_disturb(Ledger *ledger, GError **error)
{
    return sql_execute(ledger_database(ledger),
                       "UPDATE crawl_mark SET placed = -1 WHERE EXISTS (SELECT * FROM crawl_turn)", error);
}

bool positions_restore(Ledger *ledger, Progress *progress, bool *was_due, GError **error)
{
    sqlite3 *database = ledger_database(ledger);
    int64_t is_due = 0;
    if (!sql_integer(database, "SELECT placed <> settled FROM crawl_mark", &is_due, error))
        return false;
    *was_due = is_due;
    return !is_due ||
           (sql_execute(database, "BEGIN IMMEDIATE", error) && search_from_seeds(ledger, progress, error) &&
            sql_execute(database, "UPDATE crawl_mark SET placed = settled; COMMIT", error));
}

/* Which graphs there are, and how many triples each has. */
#include "store/dictionary.h"
#include "store/write.h"

static Key graph_key(TermId graph)
{
    Key key;
    key_start(&key, KEY_GRAPH);
    key_add_number(&key, graph);
    return key;
}

uint64_t graph_size(Txn *txn, TermId graph)
{
    Key key = graph_key(graph);
    uint64_t size = 0;
    record_read(txn, &key, &size, sizeof size);
    return size;
}

bool txn_has_graph_id(Txn *txn, TermId graph)
{
    Key key = graph_key(graph);
    return graph == NO_ID || record_get(txn, &key).data;
}

void graph_set_size(Txn *txn, TermId graph, uint64_t size)
{
    if (txn->journal && !txn_has_graph_id(txn, graph))
        journal_record(txn, STEP_CREATE_GRAPH, graph, NULL);
    Key key = graph_key(graph);
    record_write(txn, &key, &size, sizeof size);
}

GArray *txn_graph_ids(Txn *txn)
{
    GArray *ids = g_array_new(false, false, sizeof(TermId));
    g_auto(Walker) walker = {.txn = txn};
    Key key = graph_key(FIRST_IRI_ID);
    Entry entry;
    for (bool found = walker_seek(&walker, &key, &entry);
         found && entry.key.data[0] == KEY_GRAPH && record_of(txn, entry).data;
         found = walker_next(&walker, &entry))
        g_array_append_vals(ids, &(TermId){key_number_at(entry.key, 1)}, 1);
    return ids;
}

GArray *txn_graphs(Txn *txn, Arena *arena)
{
    g_autoptr(GArray) ids = txn_graph_ids(txn);
    GArray *graphs = g_array_set_size(g_array_new(false, false, sizeof(Term)), ids->len);
    Term *terms = (Term *)graphs->data;
    txn_terms(txn, (const TermId *)ids->data, ids->len, arena, terms);
    for (size_t i = 0; i < graphs->len; i++)
        terms[i] = term_copy(arena, &terms[i]);
    return txn_failed(txn) ? g_array_set_size(graphs, 0) : graphs;
}

static bool find_graph(Txn *txn, const Term *graph, TermId *id)
{
    *id = txn_id(txn, graph);
    return graph->kind == TERM_NONE || (*id && txn_has_graph_id(txn, *id));
}

bool txn_has_graph(Txn *txn, const Term *graph)
{
    TermId id = NO_ID;
    return find_graph(txn, graph, &id);
}

bool txn_create_graph(Txn *txn, const Term *graph, GError **error)
{
    TermId id = NO_ID;
    if (find_graph(txn, graph, &id))
        return true;
    if (!id) {
        TermTable table = {0};
        term_table_add(&table, graph, 1, &(uint32_t){0});
        dictionary_intern(txn, &table, &(bool){false}, &id);
    }
    graph_set_size(txn, id, 0);
    return txn_check(txn, error);
}

static void graph_clear(Txn *txn, TermId graph)
{
    if (txn->journal)
        write_tree_rows(txn, STEP_REMOVE, graph, (Tree){ORDER_SPO, graph});
    txn->header.changed_quads += graph_size(txn, graph);
    for (Order order = 0; order < ORDER_COUNT; order++)
        tree_clear(txn, (Tree){order, graph});
    graph_set_size(txn, graph, 0);
}

void graph_drop(Txn *txn, TermId graph)
{
    graph_clear(txn, graph);
    journal_record(txn, STEP_DROP_GRAPH, graph, NULL);
    Key key = graph_key(graph);
    txn_delete(txn, &key);
}

bool txn_clear_graph(Txn *txn, const Term *graph, GError **error)
{
    TermId id = NO_ID;
    if (find_graph(txn, graph, &id))
        graph_clear(txn, id);
    return txn_check(txn, error);
}

bool txn_drop_graph(Txn *txn, const Term *graph, GError **error)
{
    TermId id = NO_ID;
    if (find_graph(txn, graph, &id))
        graph_drop(txn, id);
    return txn_check(txn, error);
}

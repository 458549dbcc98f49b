/* Sets that should be equal are compared by their sizes and the sums of their members' hashes, so the
 * check needs no memory. */
#include "store/dictionary.h"
#include "store/write.h"

#include <xxhash.h>

typedef struct {
    uint64_t count, sum;
} Digest;

static void digest_add(Digest *digest, Row row)
{
    digest->count++;
    digest->sum += XXH3_64bits(&row, sizeof row);
}

static bool digests_agree(Digest a, Digest b)
{
    return a.count == b.count && a.sum == b.sum;
}

static bool is_known(const Txn *txn, TermId id)
{
    for (Section section = 0; section < SECTION_COUNT; section++)
        if (id - section_starts[section] < txn->header.term_counts[section])
            return true;
    return id_is_inline(id);
}

static void verify_level_sizes(Txn *txn, Tree tree)
{
    TreeState state = tree_state(txn, tree);
    for (unsigned depth = 0; depth < LEVEL_COUNT; depth++) {
        LevelCursor cursor;
        level_cursor_init(&cursor, txn, (Level){tree, depth});
        level_cursor_seek(&cursor, (Row){0});
        if (level_cursor_skip(&cursor, ROW_END) != state.sizes[depth])
            txn_damaged(txn, "a block of rows is missing");
        level_cursor_clear(&cursor);
    }
}

/* The rows are digested with their columns put in `places`. */
static Digest read_tree(Txn *txn, Tree tree, const Place places[ROW_COLUMNS])
{
    verify_level_sizes(txn, tree);
    g_autoptr(Cursor) cursor = cursor_new(txn, tree.table, &tree.graph, 1);
    Digest digest = {0};
    Row previous = {0};
    cursor_seek(cursor, previous);
    for (Window window; cursor_window(cursor, ROW_END, &window); cursor_advance(cursor, window.count))
        for (size_t i = 0; i < window.count; i++) {
            Row row = window_row(&window, i);
            if (!row_less(previous, row))
                txn_damaged(txn, "rows are out of order");
            previous = row;
            for (size_t column = 0; column < ROW_COLUMNS; column++) {
                row.at[places[column]] = previous.at[column];
                if (tree.table == ORDER_SPO && !is_known(txn, previous.at[column]))
                    txn_damaged(txn, "a triple has a term that the dictionary lacks");
            }
            digest_add(&digest, row);
        }
    return digest;
}

static void verify_graph(Txn *txn, TermId graph)
{
    Digest first = read_tree(txn, (Tree){ORDER_SPO, graph}, order_places[ORDER_SPO]);
    if (first.count != graph_size(txn, graph))
        txn_damaged(txn, "a graph does not have as many triples as it should");
    for (Order order = ORDER_SPO + 1; order < ORDER_COUNT; order++)
        if (!digests_agree(first, read_tree(txn, (Tree){order, graph}, order_places[order])))
            txn_damaged(txn, "the orders of a graph disagree");
}

static void digest_terms(Txn *txn, TermId first, TermId end, Digest *digest)
{
    enum { STRIDE = 1024 };
    g_auto(Arena) arena = {0};
    for (; first < end && !txn_failed(txn); first += STRIDE) {
        TermId ids[STRIDE];
        Term terms[STRIDE];
        size_t count = MIN(end - first, STRIDE);
        for (size_t i = 0; i < count; i++)
            ids[i] = first + (TermId)i;
        txn_terms(txn, ids, count, &arena, terms);
        for (size_t i = 0; i < count; i++)
            digest_add(digest, (Row){{term_hash(&terms[i]), ids[i]}});
        arena_reset(&arena);
    }
}

static void verify_dictionary(Txn *txn)
{
    Digest terms = {0};
    for (Section section = 0; section < SECTION_COUNT; section++)
        digest_terms(txn, section_starts[section], section_starts[section] + txn->header.term_counts[section],
                     &terms);
    if (!digests_agree(terms, read_tree(txn, (Tree){TABLE_TERM_HASHES, NO_ID}, order_places[ORDER_SPO])))
        txn_damaged(txn, "the dictionary and its index disagree");
}

/* Notes, journals and the rest. */
static void verify_records(Txn *txn)
{
    g_auto(Walker) walker = {.txn = txn};
    Entry entry;
    for (bool found = walker_seek(&walker, &(Key){1, {0}}, &entry); found;
         found = walker_next(&walker, &entry)) {
        char kind = entry.key.data[0];
        if (kind == KEY_FORMAT || kind == KEY_TERMS || kind == KEY_BLOCK || !record_of(txn, entry).data)
            continue;
        if (kind == KEY_TREE_STATE && entry.key.data[1] == TABLE_JOURNAL)
            read_tree(txn, (Tree){TABLE_JOURNAL, key_number_at(entry.key, 2)}, order_places[ORDER_SPO]);
    }
}

bool txn_verify(Txn *txn, GError **error)
{
    verify_records(txn);
    verify_dictionary(txn);
    verify_graph(txn, NO_ID);
    g_autoptr(GArray) graphs = txn_graph_ids(txn);
    for (size_t i = 0; i < graphs->len; i++)
        verify_graph(txn, g_array_index(graphs, TermId, i));
    return txn_check(txn, error);
}

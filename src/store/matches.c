/* Finds quads by pattern, as terms. Rows are read and turned into terms a batch at a time. */
#include "store/write.h"

enum { FIRST_BATCH_ROWS = 32, BATCH_ROWS = 1024 };

/* A pattern, as a range of one order. */
typedef struct {
    Order order;
    Range range;
    TermId object; /* still to be checked, when the subject and the object are all that is given */
} Search;

struct Matches {
    Txn *txn;
    Search search;
    GArray *graphs; /* those that are left, the present one last */
    Cursor *cursor;
    Row next_row;         /* in the present graph, after the one last given out */
    uint64_t write_count; /* when the batch was read */
    Arena arena;
    size_t capacity, count, next;
    TermId *ids[ROW_COLUMNS];
    Term *terms[ROW_COLUMNS];
    Quad quad;
};

/* Gives the graphs to search, last first; none if the pattern has a term that the store lacks. */
static GArray *prepare(Txn *txn, const Quad *pattern, MatchScope scope, Search *search)
{
    const Term terms[] = {pattern->subject, pattern->predicate, pattern->object, pattern->graph};
    TermId ids[G_N_ELEMENTS(terms)] = {0};
    size_t count = scope == MATCH_ONE_GRAPH ? G_N_ELEMENTS(terms) : ROW_COLUMNS;
    txn_ids(txn, terms, count, ids);
    GArray *graphs = g_array_new(false, false, sizeof(TermId));
    unsigned given = 0;
    for (size_t place = 0; place < count; place++) {
        if (terms[place].kind != TERM_NONE && !ids[place])
            return graphs;
        given |= (unsigned)(ids[place] != NO_ID) << place;
    }
    Order order = order_for(given);
    size_t length = order_prefix_length(order, given);
    Row prefix = {0};
    for (size_t column = 0; column < length; column++)
        prefix.at[column] = ids[order_places[order][column]];
    bool checks_object = order == ORDER_SPO && length < ROW_COLUMNS;
    *search = (Search){order, range_of_prefix(prefix, length), checks_object ? ids[PLACE_OBJECT] : NO_ID};

    g_autoptr(GArray) named = scope == MATCH_ALL_GRAPHS ? txn_graph_ids(txn) : NULL;
    for (size_t i = named ? named->len : 0; i--;)
        g_array_append_val(graphs, g_array_index(named, TermId, i));
    return g_array_append_val(graphs, ids[ROW_COLUMNS]);
}

static bool passes(const Search *search, const Window *window, size_t index)
{
    return !search->object || window->column[PLACE_OBJECT][index] == search->object;
}

Matches *txn_match(Txn *txn, const Quad *pattern, MatchScope scope)
{
    Matches *matches = g_new0(Matches, 1);
    matches->txn = txn;
    matches->graphs = prepare(txn, pattern, scope, &matches->search);
    matches->next_row = matches->search.range.low;
    matches->write_count = txn->write_count;
    return matches;
}

void matches_free(Matches *matches)
{
    if (!matches)
        return;
    cursor_free(matches->cursor);
    g_array_unref(matches->graphs);
    arena_clear(&matches->arena);
    g_free(matches);
}

static void start_batch(Matches *matches)
{
    arena_reset(&matches->arena);
    matches->capacity = CLAMP(4 * matches->count, FIRST_BATCH_ROWS, BATCH_ROWS);
    matches->count = matches->next = 0;
    for (size_t column = 0; column < ROW_COLUMNS; column++) {
        matches->ids[column] = arena_new(&matches->arena, TermId, matches->capacity);
        matches->terms[column] = arena_new(&matches->arena, Term, matches->capacity);
    }
}

static void read_batch(Matches *matches, TermId graph)
{
    const Search *search = &matches->search;
    if (!matches->cursor)
        matches->cursor = txn_cursor(matches->txn, search->order, &graph, 1);
    cursor_seek(matches->cursor, matches->next_row);
    for (Window window;
         matches->count < matches->capacity && cursor_window(matches->cursor, search->range.high, &window);) {
        size_t count = MIN(window.count, matches->capacity - matches->count);
        for (size_t i = 0; i < count; i++) {
            for (size_t column = 0; column < ROW_COLUMNS; column++)
                matches->ids[column][matches->count] = window.column[column][i];
            matches->count += passes(search, &window, i);
        }
        cursor_advance(matches->cursor, count);
    }
    for (size_t column = 0; column < ROW_COLUMNS; column++)
        txn_terms(matches->txn, matches->ids[column], matches->count, &matches->arena,
                  matches->terms[column]);
    txn_terms(matches->txn, &graph, matches->count > 0, &matches->arena, &matches->quad.graph);
}

static bool refill(Matches *matches)
{
    while (matches->graphs->len) {
        start_batch(matches);
        read_batch(matches, g_array_index(matches->graphs, TermId, matches->graphs->len - 1));
        if (txn_failed(matches->txn))
            break;
        if (matches->count)
            return true;
        g_clear_pointer(&matches->cursor, cursor_free);
        g_array_set_size(matches->graphs, matches->graphs->len - 1);
        matches->next_row = matches->search.range.low;
    }
    matches->count = matches->next = 0;
    return false;
}

const Quad *matches_next(Matches *matches)
{
    if (matches->write_count != matches->txn->write_count) {
        matches->write_count = matches->txn->write_count;
        g_clear_pointer(&matches->cursor, cursor_free);
        matches->count = matches->next = 0;
    }
    if (matches->next == matches->count && !refill(matches))
        return NULL;
    Term *places[] = {&matches->quad.subject, &matches->quad.predicate, &matches->quad.object};
    Row row;
    for (size_t column = 0; column < ROW_COLUMNS; column++) {
        *places[order_places[matches->search.order][column]] = matches->terms[column][matches->next];
        row.at[column] = matches->ids[column][matches->next];
    }
    matches->next++;
    matches->next_row = row_after(row, ROW_COLUMNS);
    return &matches->quad;
}

static uint64_t count_in_graph(Txn *txn, const Search *search, TermId graph)
{
    if (row_equal(search->range.high, ROW_END))
        return graph_size(txn, graph);
    g_autoptr(Cursor) cursor = txn_cursor(txn, search->order, &graph, 1);
    cursor_seek(cursor, search->range.low);
    if (!search->object)
        return cursor_skip(cursor, search->range.high);
    uint64_t count = 0;
    for (Window window; cursor_window(cursor, search->range.high, &window);
         cursor_advance(cursor, window.count))
        for (size_t i = 0; i < window.count; i++)
            count += passes(search, &window, i);
    return count;
}

uint64_t txn_count(Txn *txn, const Quad *pattern, MatchScope scope)
{
    Search search = {0};
    g_autoptr(GArray) graphs = prepare(txn, pattern, scope, &search);
    uint64_t count = 0;
    for (size_t i = 0; i < graphs->len; i++)
        count += count_in_graph(txn, &search, g_array_index(graphs, TermId, i));
    return count;
}

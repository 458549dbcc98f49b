/* Every write is: gather, sort, keep what changes anything, and merge that into each order. */
#include "store/write.h"

#include "store/changes.h"

enum { TREE_STEP_ROWS = 1 << 24 };

/* Keeps the rows that the graph has, or those that it lacks. */
static void keep_rows(Txn *txn, TermId graph, bool present, RowList *list)
{
    g_autoptr(Cursor) cursor = txn_cursor(txn, ORDER_SPO, &graph, 1);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        Row row = list->rows[i];
        Window window;
        cursor_seek(cursor, row);
        if (cursor_window(cursor, row_after(row, ROW_COLUMNS), &window) == present)
            list->rows[kept++] = row;
    }
    list->count = kept;
}

/* From the order before `order`. */
static void reorder(RowList *list, Order order, RowList *scratch)
{
    size_t column_of[ROW_COLUMNS];
    for (size_t column = 0; column < ROW_COLUMNS; column++)
        column_of[order_places[order - 1][column]] = column;
    const Place *places = order_places[order];
    size_t first = column_of[places[0]];
    size_t second = column_of[places[1]];
    size_t third = column_of[places[2]];
    for (Row *row = list->rows; row < list->rows + list->count; row++)
        *row = (Row){{row->at[first], row->at[second], row->at[third]}};
    row_list_sort(list, 1, scratch);
}

uint64_t write_rows(Txn *txn, StepKind kind, TermId graph, RowList *rows)
{
    g_auto(RowList) scratch = {.limit = rows->limit};
    uint64_t size = graph_size(txn, graph);
    row_list_sort(rows, ROW_COLUMNS, &scratch);
    row_list_drop_duplicates(rows);
    if (size || kind == STEP_REMOVE)
        keep_rows(txn, graph, kind == STEP_REMOVE, rows);
    uint64_t count = rows->count;
    if (count) {
        graph_set_size(txn, graph, kind == STEP_INSERT ? size + count : size - count);
        journal_record(txn, kind, graph, rows);
        txn->header.changed_quads += count;
    }
    for (Order order = 0; count && order < ORDER_COUNT && !txn_failed(txn); order++) {
        if (order != ORDER_SPO)
            reorder(rows, order, &scratch);
        tree_toggle(txn, (Tree){order, graph}, rows->rows, rows->count);
    }
    row_list_clear(rows);
    return count;
}

/* Gives where to go on. */
static Row read_step(Txn *txn, Tree source, Row start, RowList *rows)
{
    g_autoptr(Cursor) cursor = cursor_new(txn, source.table, &source.graph, 1);
    cursor_seek(cursor, start);
    for (Window window; cursor_window(cursor, ROW_END, &window); cursor_advance(cursor, window.count)) {
        if (rows->count >= TREE_STEP_ROWS)
            return window_row(&window, 0);
        for (size_t i = 0; i < window.count; i++)
            row_list_add(rows, window_row(&window, i));
    }
    return ROW_END;
}

uint64_t write_tree_rows(Txn *txn, StepKind kind, TermId graph, Tree source)
{
    uint64_t count = 0;
    for (Row start = {0}; row_less(start, ROW_END);) {
        RowList rows = {0};
        start = read_step(txn, source, start, &rows);
        count += write_rows(txn, kind, graph, &rows);
    }
    return count;
}

static bool write_changes(Txn *txn, StepKind kind, Changes *changes, uint64_t *changed, GError **error)
{
    changes_resolve(changes, txn, kind == STEP_INSERT);
    for (size_t i = 0; i < changes->graphs->len; i++) {
        GraphRows *graph = changes->graphs->pdata[i];
        uint64_t count = write_rows(txn, kind, graph->graph, &graph->rows);
        if (changed)
            *changed += count;
    }
    changes_reset(changes);
    return txn_check(txn, error);
}

bool txn_insert(Txn *txn, Changes *changes, uint64_t *changed, GError **error)
{
    return write_changes(txn, STEP_INSERT, changes, changed, error);
}

bool txn_remove(Txn *txn, Changes *changes, uint64_t *changed, GError **error)
{
    return write_changes(txn, STEP_REMOVE, changes, changed, error);
}

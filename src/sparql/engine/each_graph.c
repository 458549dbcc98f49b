/* GRAPH ?g. The steps after this one read the scope's current graph, so a batch never mixes graphs. */
#include "sparql/engine/steps.h"

static int compare_ids(const void *a, const void *b)
{
    TermId left = *(const TermId *)a;
    TermId right = *(const TermId *)b;
    return (left > right) - (left < right);
}

bool scope_has(const Scope *scope, TermId graph)
{
    return bsearch(&graph, scope->graphs, scope->count, sizeof graph, compare_ids) != NULL;
}

Cursor *scope_cursor(const Scope *scope, Txn *txn, Order order)
{
    return scope->is_variable ? txn_cursor(txn, order, &scope->current, 1)
                              : txn_cursor(txn, order, scope->graphs, scope->count);
}

static bool enter_graph(Stage *stage, const Batch *batch, TermId graph, const Row *rows, size_t count)
{
    const EachGraphStep *step = (const EachGraphStep *)stage->step;
    step->scope->current = graph;
    TermId *results = stage_column(stage, step->result);
    for (size_t i = 0; i < count; i++) {
        stage->rows[i] = rows[i].at[1];
        results[i] = graph;
    }
    stage->out.count = count;
    return stage_flush(stage, batch);
}

/* For rows that have the same `name`, which may be unbound. */
static bool enter_graphs(Stage *stage, const Batch *batch, TermId name, const Row *rows, size_t count)
{
    const Scope *scope = ((const EachGraphStep *)stage->step)->scope;
    if (name)
        return !scope_has(scope, name) || enter_graph(stage, batch, name, rows, count);
    for (size_t i = 0; i < scope->count; i++)
        if (!enter_graph(stage, batch, scope->graphs[i], rows, count))
            return false;
    return true;
}

static bool push_each_graph(Stage *stage, const Batch *batch)
{
    const TermId *names = batch->columns[((const EachGraphStep *)stage->step)->name];
    g_auto(RowList) list = {0};
    g_auto(RowList) scratch = {0};
    for (uint32_t row = 0; row < batch->count; row++)
        row_list_add(&list, (Row){{names[row], row}});
    row_list_sort(&list, 1, &scratch);
    for (size_t start = 0, end = 0; start < list.count; start = end) {
        end = row_list_run_end(&list, start, 1);
        if (!enter_graphs(stage, batch, list.rows[start].at[0], list.rows + start, end - start))
            return false;
    }
    return true;
}

const StepClass each_graph_class = {"each graph", sizeof(Stage), push_each_graph, .close = NULL};

/* ORDER BY. Rows that tie on every key are ordered by their ids, so pages of one result never overlap.
 *
 * With a LIMIT, a thread keeps only its best rows. The last of them is a threshold that most later rows fail
 * on their first key.
 */
#include "sparql/engine/rank.h"
#include "sparql/engine/steps.h"

enum { LEAST_SURPLUS_ROWS = 256 };

typedef struct {
    Stage stage;
    const TermId *const *columns; /* of the present batch */
    Table table;
    Value *threshold; /* the keys of row `wanted` - 1 of the table, once it has been cut */
    Arena threshold_arena, scratch;
} OrderStage;

static const OrderStep *step_of(const OrderStage *order)
{
    return (const OrderStep *)order->stage.step;
}

static OrderStage *opened(Stage *stage)
{
    OrderStage *order = (OrderStage *)stage;
    if (!order->table.limit)
        table_init(&order->table, step_of(order)->columns.count, &stage->run->memory);
    return order;
}

static void close_order(Stage *stage)
{
    OrderStage *order = (OrderStage *)stage;
    table_clear(&order->table);
    arena_clear(&order->threshold_arena);
    arena_clear(&order->scratch);
}

/* ---- Sorting: by one column at a time, and only the rows that still tie ---- */

/* A row of `ties` has the place where its run of ties starts, a key, and a row of the table. Writes the rows
 * to their places in `sorted`, and keeps those that still tie and may be wanted. */
static void settle(RowList *ties, uint64_t wanted, uint32_t *sorted)
{
    size_t kept = 0;
    uint32_t place = 0;
    for (size_t start = 0, end = 0; start < ties->count; start = end) {
        end = row_list_run_end(ties, start, 2);
        uint32_t run_place = place = MAX(place, ties->rows[start].at[0]);
        for (size_t i = start; i < end; i++) {
            uint32_t row = sorted[place++] = ties->rows[i].at[2];
            if (end - start > 1 && run_place < wanted)
                ties->rows[kept++] = (Row){{run_place, 0, row}};
        }
    }
    ties->count = kept;
}

static bool sort_by_column(OrderStage *order, size_t column, RowList *ties, RowList *scratch)
{
    const OrderStep *step = step_of(order);
    for (Row *tie = ties->rows; tie < ties->rows + ties->count; tie++)
        tie->at[1] = order->table.columns[column][tie->at[2]];
    if (column < step->key_count && !rank_terms(order->stage.run, ties))
        return false;
    for (size_t i = 0; column < step->key_count && step->keys[column].descending && i < ties->count; i++)
        ties->rows[i].at[1] = ~ties->rows[i].at[1];
    row_list_sort(ties, 2, scratch);
    return true;
}

/* Sorts the table, and cuts it to the rows that are wanted. */
static bool sort_table(OrderStage *order)
{
    Table *table = &order->table;
    if (!run_allows(order->stage.run, table->count * (2 * sizeof(Row) + (1 + table->width) * sizeof(TermId))))
        return false;
    g_autofree uint32_t *sorted = g_new(uint32_t, table->count);
    g_auto(RowList) ties = {.limit = table->limit};
    g_auto(RowList) scratch = {.limit = table->limit};
    row_list_reserve(&ties, table->count);
    for (uint32_t row = 0; row < table->count; row++)
        row_list_add(&ties, (Row){{0, 0, row}});
    for (size_t column = 0; column < table->width && ties.count; column++) {
        if (!sort_by_column(order, column, &ties, &scratch))
            return false;
        settle(&ties, step_of(order)->wanted, sorted);
    }
    Table result;
    table_init(&result, table->width, table->limit);
    table_append(&result, table_columns(table), sorted, MIN(table->count, step_of(order)->wanted));
    table_move(table, &result);
    return true;
}

/* ---- Keeping the best ---- */

static void set_threshold(OrderStage *order)
{
    const OrderStep *step = step_of(order);
    arena_reset(&order->threshold_arena);
    order->threshold = arena_new(&order->threshold_arena, Value, step->key_count);
    for (size_t i = 0; i < step->key_count; i++)
        run_values(order->stage.run, &order->table.columns[i][step->wanted - 1], 1, &order->threshold_arena,
                   &order->threshold[i]);
}

/* Sets `orders` negative, zero or positive, as each id comes before, with or after the threshold's. */
static void compare_with_threshold(OrderStage *order, size_t column, const TermId *ids, size_t count,
                                   int *orders)
{
    const OrderStep *step = step_of(order);
    TermId limit = order->table.columns[column][step->wanted - 1];
    TermId unsettled[CHUNK_ROWS];
    uint32_t places[CHUNK_ROWS];
    size_t unsettled_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        orders[i] = (ids[i] > limit) - (ids[i] < limit);
        unsettled[unsettled_count] = ids[i];
        places[unsettled_count] = i;
        unsettled_count += column < step->key_count && orders[i] && !ids_are_ordered(ids[i], limit);
    }
    Value values[CHUNK_ROWS];
    run_values(order->stage.run, unsettled, unsettled_count, &order->scratch, values);
    for (size_t i = 0; i < unsettled_count; i++)
        orders[places[i]] = value_order(&values[i], &order->threshold[column]);
    arena_reset(&order->scratch);
}

/* Adds those of the `rows`, at most CHUNK_ROWS, that come before the threshold. */
static void add_better_rows(OrderStage *order, uint32_t *rows, size_t count)
{
    const OrderStep *step = step_of(order);
    uint32_t better[CHUNK_ROWS];
    size_t better_count = 0;
    for (size_t column = 0; column < step->columns.count && count; column++) {
        TermId ids[CHUNK_ROWS];
        int orders[CHUNK_ROWS];
        gather(order->columns[column], rows, count, ids);
        compare_with_threshold(order, column, ids, count, orders);
        bool descending = column < step->key_count && step->keys[column].descending;
        size_t tied_count = 0;
        for (size_t i = 0; i < count; i++)
            if (!orders[i])
                rows[tied_count++] = rows[i];
            else if ((orders[i] < 0) != descending)
                better[better_count++] = rows[i];
        count = tied_count;
    }
    table_append(&order->table, order->columns, better, better_count);
}

static bool push_order(Stage *stage, const Batch *batch)
{
    OrderStage *order = opened(stage);
    const OrderStep *step = step_of(order);
    order->columns = stage_select(stage, batch, step->columns);
    for (size_t start = 0; start < batch->count && step->wanted; start += CHUNK_ROWS) {
        size_t count = MIN(batch->count - start, CHUNK_ROWS);
        for (size_t i = 0; i < count; i++)
            stage->rows[i] = (uint32_t)(start + i);
        if (order->threshold)
            add_better_rows(order, stage->rows, count);
        else
            table_append(&order->table, order->columns, stage->rows, count);
        if (order->table.count / 2 < step->wanted || order->table.count - step->wanted < LEAST_SURPLUS_ROWS)
            continue;
        if (!sort_table(order))
            return false;
        set_threshold(order);
    }
    return step->wanted > 0;
}

static bool finish_order(Stage *const *stages, size_t count, Table *result)
{
    OrderStage *order = opened(stages[0]);
    for (size_t i = 1; i < count; i++) {
        Table *other = &opened(stages[i])->table;
        table_append(&order->table, table_columns(other), NULL, other->count);
        table_clear(other);
    }
    bool sorted = sort_table(order);
    table_move(result, &order->table);
    return sorted;
}

const StepClass order_class = {"order", sizeof(OrderStage), push_order, .close = close_order,
                               .finish = finish_order};

static bool push_cutoff(Stage *stage, const Batch *batch)
{
    Stage *sink = stage;
    while (sink->next)
        sink = sink->next;
    const OrderStage *order = (const OrderStage *)sink;
    if (!order->threshold)
        return stage_pass_rows(stage, batch);
    OrderKey key = step_of(order)->keys[0];
    TermId limit = order->table.columns[0][step_of(order)->wanted - 1];
    size_t count = 0;
    for (uint32_t row = 0; row < batch->count; row++) {
        TermId id = batch->columns[key.variable][row];
        stage->rows[count] = row;
        count += !ids_are_ordered(id, limit) || (key.descending ? id >= limit : id <= limit);
    }
    stage->out.count = count;
    return stage_flush(stage, batch);
}

const StepClass cutoff_class = {"cut off", sizeof(Stage), push_cutoff, .close = NULL};

/* Paths with *, + and ?: a breadth-first search from many starts at once, so that each round is one batch.
 *
 * The input is sorted by start and end. An origin is the index of the first row with a given start. The set
 * of pairs of origin and node reached is also the search's queue.
 */
#include "sparql/engine/steps.h"

enum { STARTS_AT_ONCE = 8192 };

typedef struct {
    Stage stage;
    RowList rows, scratch; /* start, end or NO_ID, index in the input */
    KeySet reached;
    size_t expanded; /* how many of the pairs have been followed */
    bool is_started;
    TermId graph; /* in which `reached` was found */
    Table frontier;
    Batch frontier_batch;
} ClosureStage;

static void close_closure(Stage *stage)
{
    ClosureStage *closure = (ClosureStage *)stage;
    row_list_clear(&closure->rows);
    row_list_clear(&closure->scratch);
    key_set_clear(&closure->reached);
    table_clear(&closure->frontier);
}

static const ClosureStep *step_of(const ClosureStage *closure)
{
    return (const ClosureStep *)closure->stage.step;
}

static bool collect_reached(Stage *stage, const Batch *batch)
{
    ClosureStage *closure = (ClosureStage *)stage;
    const TermId *pairs[] = {batch->columns[step_of(closure)->origin], batch->columns[step_of(closure)->to]};
    key_set_add(&closure->reached, pairs, batch->count, NULL);
    return true;
}

static bool expand_frontier(ClosureStage *closure)
{
    Batch *batch = &closure->frontier_batch;
    batch->columns[step_of(closure)->origin] = closure->frontier.columns[0];
    batch->columns[step_of(closure)->from] = closure->frontier.columns[1];
    batch->count = closure->frontier.count;
    return stage_push(closure->stage.inner[0], batch);
}

/* Starts from the rows at `first` and after. Sets `*end` to the first row that it did not take. */
static bool start_search(ClosureStage *closure, size_t first, size_t *end)
{
    const ClosureStep *step = step_of(closure);
    Table *frontier = &closure->frontier;
    frontier->count = 0;
    for (*end = first; *end < closure->rows.count && frontier->count < STARTS_AT_ONCE;
         *end = row_list_run_end(&closure->rows, *end, 1))
        table_append(frontier, (const TermId *[]){&(TermId){(TermId)*end}, &closure->rows.rows[*end].at[0]},
                     NULL, 1);
    /* The search from a constant serves every batch. */
    if (step->start.id && closure->is_started && closure->graph == step->scope->current)
        return true;
    closure->is_started = true;
    closure->graph = step->scope->current;
    key_set_clear(&closure->reached);
    key_set_init(&closure->reached, 2, frontier->limit);
    if (step->kind != PATH_ONE_OR_MORE)
        key_set_add(&closure->reached, table_columns(frontier), frontier->count, NULL);
    closure->expanded = closure->reached.keys.count;
    return step->kind == PATH_ZERO || expand_frontier(closure);
}

static bool can_go_on(const ClosureStage *closure)
{
    PathKind kind = step_of(closure)->kind;
    return (kind == PATH_ZERO_OR_MORE || kind == PATH_ONE_OR_MORE) &&
           closure->expanded < closure->reached.keys.count;
}

static bool go_on(ClosureStage *closure)
{
    const Table *pairs = &closure->reached.keys;
    size_t count = MIN(pairs->count - closure->expanded, BATCH_ROWS);
    const TermId *columns[] = {pairs->columns[0] + closure->expanded, pairs->columns[1] + closure->expanded};
    closure->frontier.count = 0;
    table_append(&closure->frontier, columns, NULL, count);
    closure->expanded += count;
    return expand_frontier(closure);
}

static bool emit(ClosureStage *closure, const Batch *batch, uint32_t row, TermId node)
{
    Stage *stage = &closure->stage;
    Operand end = step_of(closure)->end;
    if (!stage_reserve(stage, batch, 1))
        return false;
    if (!end.id && set_has(stage->step->binds, end.variable))
        stage_column(stage, end.variable)[stage->out.count] = node;
    stage->rows[stage->out.count++] = row;
    return true;
}

/* Joins the pairs from `*emitted` on with the rows whose end is unbound. */
static bool emit_open_ends(ClosureStage *closure, const Batch *batch, size_t *emitted)
{
    const Table *pairs = &closure->reached.keys;
    const RowList *list = &closure->rows;
    for (; *emitted < pairs->count; ++*emitted) {
        const Row *first = &list->rows[pairs->columns[0][*emitted]];
        for (const Row *row = first;
             row < list->rows + list->count && row->at[0] == first->at[0] && !row->at[1]; row++)
            if (!emit(closure, batch, row->at[2], pairs->columns[1][*emitted]))
                return false;
    }
    return true;
}

/* A place in the sorted rows, and the origin of the row there. */
typedef struct {
    size_t index;
    TermId origin;
} RowPlace;

static void advance(const ClosureStage *closure, RowPlace *place)
{
    const RowList *list = &closure->rows;
    if (++place->index < list->count && list->rows[place->index].at[0] != list->rows[place->origin].at[0])
        place->origin = (TermId)place->index;
}

static bool reaches_its_end(const ClosureStage *closure, RowPlace place)
{
    uint32_t number = NO_KEY;
    key_set_find(&closure->reached, (const TermId *[]){&place.origin, &closure->rows.rows[place.index].at[1]},
                 1, &number);
    return number != NO_KEY;
}

static bool search(ClosureStage *closure, const Batch *batch, size_t first, size_t end)
{
    size_t emitted = 0;
    for (RowPlace unsettled = {first, (TermId)first};;) {
        if (set_is_empty(closure->stage.step->binds))
            emitted = closure->reached.keys.count;
        if (!emit_open_ends(closure, batch, &emitted))
            return false;
        while (unsettled.index < end && reaches_its_end(closure, unsettled))
            advance(closure, &unsettled);
        if (unsettled.index == end || !can_go_on(closure))
            break;
        if (!go_on(closure))
            return false;
    }
    for (RowPlace place = {first, (TermId)first}; place.index < end; advance(closure, &place)) {
        Row row = closure->rows.rows[place.index];
        if (row.at[1] && reaches_its_end(closure, place) && !emit(closure, batch, row.at[2], row.at[1]))
            return false;
    }
    return true;
}

static bool push_closure(Stage *stage, const Batch *batch)
{
    ClosureStage *closure = (ClosureStage *)stage;
    const ClosureStep *step = step_of(closure);
    if (!closure->frontier.limit) {
        table_init(&closure->frontier, 2, &stage->run->memory);
        closure->frontier_batch = stage_new_batch(stage);
    }
    closure->rows.count = 0;
    for (uint32_t row = 0; row < batch->count; row++)
        row_list_add(&closure->rows,
                     (Row){{operand_at(step->start, batch, row), operand_at(step->end, batch, row), row}});
    row_list_sort(&closure->rows, 2, &closure->scratch);
    for (size_t first = 0, end = 0; first < batch->count; first = end)
        if (!start_search(closure, first, &end) || !search(closure, batch, first, end))
            return false;
    return stage_flush(stage, batch);
}

const StepClass closure_class = {"path", sizeof(ClosureStage), push_closure, .close = close_closure,
                                 .collect = collect_reached};

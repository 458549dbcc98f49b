/* Making a table of a pipeline, and joining with it. */
#include "sparql/engine/steps.h"

static bool prepare_join(Step *step, Run *run)
{
    JoinStep *join = (JoinStep *)step;
    if (join->is_prepared && (!join->source || join->prepared_graph == join->scope->current))
        return true;
    join->is_prepared = true;
    join->prepared_graph = join->scope->current;
    if (join->source) {
        lookup_clear(&join->lookup);
        if (!pipeline_run(join->source, run, &join->lookup.table))
            return false;
    }
    lookup_index(&join->lookup, step->input);
    return run_continues(run);
}

static void release_join(Step *step)
{
    lookup_clear(&((JoinStep *)step)->lookup);
}

static void sow(JoinStep *join, Stage *stage, const Batch *batch)
{
    Variables variables = join->seed->variables;
    g_auto(KeySet) keys = {0};
    key_set_init(&keys, variables.count, &stage->run->memory);
    key_set_add(&keys, stage_select(stage, batch, variables), batch->count, NULL);
    table_clear(&join->seed->table);
    table_init(&join->seed->table, variables.count, &stage->run->memory);
    table_append(&join->seed->table, table_columns(&keys.keys), NULL, keys.keys.count);
    join->is_prepared = false;
}

static bool push_join(Stage *stage, const Batch *batch)
{
    JoinStep *join = (JoinStep *)stage->step;
    if (join->seed)
        sow(join, stage, batch);
    return prepare_join(stage->step, stage->run) &&
           lookup_join(&join->lookup, stage, batch, NULL, batch->count) && stage_flush(stage, batch);
}

static void divide_join(Stage *stage, size_t part_count, RowList *bounds)
{
    size_t count =
        prepare_join(stage->step, stage->run) ? ((const JoinStep *)stage->step)->lookup.table.count : 0;
    part_count = MIN(part_count, count);
    for (size_t i = 1; i < part_count; i++)
        row_list_add(bounds, (Row){{(uint32_t)(count * i / part_count)}});
}

const StepClass join_class = {
    "join table",          sizeof(Stage),          push_join, .prepare = prepare_join,
    .divide = divide_join, .release = release_join};

typedef struct {
    Stage stage;
    Table table;
} CollectStage;

static Table *table_of(Stage *stage)
{
    Table *table = &((CollectStage *)stage)->table;
    if (!table->limit)
        table_init(table, ((const VariablesStep *)stage->step)->variables.count, &stage->run->memory);
    return table;
}

static bool push_collect(Stage *stage, const Batch *batch)
{
    Variables variables = ((const VariablesStep *)stage->step)->variables;
    table_append(table_of(stage), stage_select(stage, batch, variables), NULL, batch->count);
    return true;
}

static bool finish_collect(Stage *const *stages, size_t count, Table *result)
{
    table_move(result, table_of(stages[0]));
    for (size_t i = 1; i < count; i++)
        table_append(result, table_columns(table_of(stages[i])), NULL, table_of(stages[i])->count);
    return true;
}

static void close_collect(Stage *stage)
{
    table_clear(&((CollectStage *)stage)->table);
}

const StepClass collect_class = {"collect", sizeof(CollectStage), push_collect, .close = close_collect,
                                 .finish = finish_collect};

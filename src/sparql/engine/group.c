/* GROUP BY, and DISTINCT where order does not matter. Each thread groups its own rows; then they merge. */
#include "sparql/engine/aggregate.h"

typedef struct {
    Stage stage;
    KeySet groups;
    Aggregator *aggregators;
} GroupStage;

static const GroupStep *step_of(const Stage *stage)
{
    return (const GroupStep *)stage->step;
}

static GroupStage *opened(Stage *stage)
{
    GroupStage *group = (GroupStage *)stage;
    const GroupStep *step = step_of(stage);
    if (!group->aggregators) {
        key_set_init(&group->groups, step->keys.count, &stage->run->memory);
        group->aggregators = arena_new(&stage->worker->arena, Aggregator, step->aggregate_count);
        for (size_t i = 0; i < step->aggregate_count; i++)
            aggregator_init(&group->aggregators[i], stage->run, &step->aggregates[i], !step->keys.count);
        key_set_add(&group->groups, NULL, step->is_implicit, NULL);
    }
    return group;
}

static void close_group(Stage *stage)
{
    GroupStage *group = (GroupStage *)stage;
    for (size_t i = 0; group->aggregators && i < step_of(stage)->aggregate_count; i++)
        aggregator_clear(&group->aggregators[i]);
    key_set_clear(&group->groups);
}

static bool push_group(Stage *stage, const Batch *batch)
{
    GroupStage *group = opened(stage);
    const GroupStep *step = step_of(stage);
    const TermId *const *keys = stage_select(stage, batch, step->keys);
    key_set_add(&group->groups, keys, step->keys.count ? batch->count : 1, stage->rows);
    const uint32_t *numbers = step->keys.count ? stage->rows : unbound_column;
    const TermId *weights = step->weight == NO_VARIABLE ? unbound_column : batch->columns[step->weight];
    for (size_t i = 0; i < step->aggregate_count; i++)
        aggregator_add(&group->aggregators[i], batch, numbers, group->groups.keys.count, weights);
    return true;
}

static void merge_groups(GroupStage *group, GroupStage *other)
{
    const Table *keys = &other->groups.keys;
    g_autofree uint32_t *numbers = g_new(uint32_t, keys->count);
    key_set_add(&group->groups, table_columns(keys), keys->count, numbers);
    for (size_t i = 0; i < step_of(&group->stage)->aggregate_count; i++)
        aggregator_merge(&group->aggregators[i], &other->aggregators[i], numbers, keys->count,
                         group->groups.keys.count);
    key_set_clear(&other->groups);
}

static bool finish_group(Stage *const *stages, size_t count, Table *result)
{
    GroupStage *group = opened(stages[0]);
    const GroupStep *step = step_of(stages[0]);
    Run *run = stages[0]->run;
    for (size_t i = 1; i < count && run_continues(run); i++)
        merge_groups(group, opened(stages[i]));
    table_move(result, &group->groups.keys);
    group->groups.keys.limit = &run->memory;
    table_widen(result, step->aggregate_count);
    for (size_t i = 0; i < step->aggregate_count; i++)
        aggregator_finish(&group->aggregators[i], result->count, result->columns[step->keys.count + i]);
    return run_continues(run);
}

const StepClass group_class = {"group", sizeof(GroupStage), push_group, .close = close_group,
                               .finish = finish_group};

/* The ends of a query that keep its order: DISTINCT, OFFSET and LIMIT, and handing rows over. */
#include "sparql/engine/steps.h"

typedef struct {
    Stage stage;
    KeySet seen;
} DistinctStage;

static bool push_distinct(Stage *stage, const Batch *batch)
{
    DistinctStage *distinct = (DistinctStage *)stage;
    Variables variables = ((const VariablesStep *)stage->step)->variables;
    if (!distinct->seen.keys.limit)
        key_set_init(&distinct->seen, variables.count, &stage->run->memory);
    size_t next_number = distinct->seen.keys.count;
    uint32_t *numbers = stage->discarded;
    key_set_add(&distinct->seen, stage_select(stage, batch, variables), batch->count, numbers);
    for (uint32_t row = 0; row < batch->count; row++)
        if (numbers[row] == next_number) {
            stage->rows[stage->out.count++] = row;
            next_number++;
        }
    return stage_flush(stage, batch);
}

static void close_distinct(Stage *stage)
{
    key_set_clear(&((DistinctStage *)stage)->seen);
}

const StepClass distinct_class = {"distinct", sizeof(DistinctStage), push_distinct, .close = close_distinct};

typedef struct {
    Stage stage;
    uint64_t skipped, passed;
} SliceStage;

static bool push_slice(Stage *stage, const Batch *batch)
{
    SliceStage *slice = (SliceStage *)stage;
    const SliceStep *step = (const SliceStep *)stage->step;
    size_t skipped = MIN(step->offset - slice->skipped, batch->count);
    stage->out.count = MIN(step->limit - slice->passed, batch->count - skipped);
    slice->skipped += skipped;
    slice->passed += stage->out.count;
    for (size_t i = 0; i < stage->out.count; i++)
        stage->rows[i] = (uint32_t)(skipped + i);
    return stage_flush(stage, batch) && slice->passed < step->limit;
}

const StepClass slice_class = {"slice", sizeof(SliceStage), push_slice, .close = NULL};

static bool push_output(Stage *stage, const Batch *batch)
{
    OutputStep *step = (OutputStep *)stage->step;
    step->step.rows += batch->count;
    return step->take(step->context, batch);
}

const StepClass output_class = {"output", sizeof(Stage), push_output, .close = NULL};

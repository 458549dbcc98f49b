/* Moves batches between stages. */
#include "sparql/engine/pipeline.h"

#include <time.h>

TermId unbound_column[BATCH_ROWS];

enum { GROWTH = 4 };

static size_t buffer_bytes(const Stage *stage, size_t capacity)
{
    return (2 + stage->step->made.count + stage->step->carried.count) * capacity * sizeof(TermId);
}

/* The buffer has the columns `rows`, `discarded`, the made ones and the carried ones. */
static bool resize_buffer(Stage *stage, size_t capacity)
{
    if (!run_allows(stage->run, buffer_bytes(stage, capacity)))
        return false;
    memory_resize(&stage->run->memory, stage->rows, buffer_bytes(stage, stage->capacity), 0);
    stage->rows = memory_resize(&stage->run->memory, NULL, 0, buffer_bytes(stage, capacity));
    stage->capacity = capacity;
    stage->discarded = stage->rows + capacity;
    for (size_t i = 0; i < stage->step->made.count; i++)
        stage->out.columns[stage->step->made.items[i]] = stage->rows + (2 + i) * capacity;
    return true;
}

static uint64_t now_in_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* A step is charged its own time, without that of the steps that it pushes to. */
static bool push_timed(Stage *stage, const Batch *batch)
{
    Worker *worker = stage->worker;
    uint64_t earlier = worker->nested_nanoseconds;
    worker->nested_nanoseconds = 0;
    uint64_t start = now_in_nanoseconds();
    bool more = stage->step->class->push(stage, batch);
    uint64_t whole = now_in_nanoseconds() - start;
    stage->step->nanoseconds += whole - worker->nested_nanoseconds;
    worker->nested_nanoseconds = earlier + whole;
    return more;
}

bool stage_push(Stage *stage, const Batch *batch)
{
    size_t needed = batch->count + CHUNK_ROWS;
    if (stage->capacity < MIN(needed, BATCH_ROWS) && !resize_buffer(stage, MIN(2 * needed, BATCH_ROWS)))
        return false;
    if (!run_continues(stage->run))
        return false;
    stage->out.count = 0;
    return stage->run->options->explain ? push_timed(stage, batch) : stage->step->class->push(stage, batch);
}

bool stage_forward(Stage *stage, const Batch *batch)
{
    if (stage->run->options->explain)
        stage->step->rows += batch->count;
    return stage_push(stage->next, batch);
}

bool stage_flush(Stage *stage, const Batch *input)
{
    if (!stage->out.count)
        return true;
    const Step *step = stage->step;
    for (size_t i = 0; i < step->carried.count; i++) {
        Variable variable = step->carried.items[i];
        TermId *column = unbound_column;
        if (input->columns[variable] != unbound_column) {
            column = stage->rows + (2 + step->made.count + i) * stage->capacity;
            gather(input->columns[variable], stage->rows, stage->out.count, column);
        }
        stage->out.columns[variable] = column;
    }
    bool more = stage_forward(stage, &stage->out);
    stage->out.count = 0;
    return more;
}

bool stage_flush_full(Stage *stage, const Batch *input)
{
    return stage_flush(stage, input) &&
           (stage->capacity == BATCH_ROWS || resize_buffer(stage, MIN(GROWTH * stage->capacity, BATCH_ROWS)));
}

bool stage_pass_rows(Stage *stage, const Batch *input)
{
    Variables carried = stage->step->carried;
    for (size_t i = 0; i < carried.count; i++)
        stage->out.columns[carried.items[i]] = input->columns[carried.items[i]];
    stage->out.count = input->count;
    return stage_forward(stage, &stage->out);
}

void stage_close(Stage *stage)
{
    if (stage->step->class->close)
        stage->step->class->close(stage);
    memory_resize(&stage->run->memory, stage->rows, buffer_bytes(stage, stage->capacity), 0);
}

Batch stage_new_batch(Stage *stage)
{
    size_t count = stage->run->variable_count;
    Batch batch = {.columns = arena_new(&stage->worker->arena, const TermId *, count)};
    for (size_t i = 0; i < count; i++)
        batch.columns[i] = unbound_column;
    return batch;
}

const TermId *const *stage_select(Stage *stage, const Batch *batch, Variables variables)
{
    if (!stage->selected)
        stage->selected = arena_new(&stage->worker->arena, const TermId *, variables.count);
    for (size_t i = 0; i < variables.count; i++)
        stage->selected[i] = batch->columns[variables.items[i]];
    return stage->selected;
}

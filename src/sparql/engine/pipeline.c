/* Makes a pipeline's stages for each thread, and deals out the parts of its first step. */
#include "sparql/engine/pipeline.h"

#include "base/parallel.h"

enum { LEAST_PARALLEL_COST = 200000, PARTS_PER_THREAD = 4, COST_OF_A_PART = 2000000 };

typedef struct {
    Worker worker;
    Stage *stages; /* all of them */
    Stage *first, *sink;
    GPtrArray *entries; /* the stages that get the empty solution: the first, or those of its branches */
} Instance;

typedef struct {
    size_t entry;
    Range range;
} Part;

typedef struct {
    Pipeline *pipeline;
    Run *run;
    GArray *parts;
    atomic_size_t next_part;
    Instance instances[PARALLEL_MAX_WIDTH];
} Job;

static bool push_to_owner(Stage *stage, const Batch *batch)
{
    return stage->owner->step->class->collect(stage->owner, batch);
}

static bool push_past_owner(Stage *stage, const Batch *batch)
{
    return stage_forward(stage->owner, batch);
}

static const StepClass collecting_end = {.stage_size = sizeof(Stage), .push = push_to_owner};
static const StepClass passing_end = {.stage_size = sizeof(Stage), .push = push_past_owner};

static Stage *new_stage(Instance *instance, Step *step, Stage *next)
{
    Worker *worker = &instance->worker;
    Stage *stage = arena_array(&worker->arena, 1, step->class->stage_size);
    *stage = (Stage){.step = step,
                     .worker = worker,
                     .run = worker->run,
                     .next = next,
                     .sibling = instance->stages,
                     .part.high = ROW_END};
    stage->out = stage_new_batch(stage);
    return instance->stages = stage;
}

static Stage *new_inner_end(Instance *instance, Stage *owner)
{
    Step *step = arena_new(&instance->worker.arena, Step, 1);
    step->class = owner->step->class->collect ? &collecting_end : &passing_end;
    Stage *end = new_stage(instance, step, NULL);
    end->owner = owner;
    return end;
}

static Stage *new_stages(Instance *instance, const Pipeline *pipeline, Stage *next)
{
    for (Step *step = pipeline->last; step && run_continues(instance->worker.run); step = step->previous) {
        Stage *stage = next = new_stage(instance, step, next);
        if (!stage->next)
            instance->sink = stage;
        if (!step->inner_count)
            continue;
        Stage *end = new_inner_end(instance, stage);
        stage->inner = arena_new(&instance->worker.arena, Stage *, step->inner_count);
        for (size_t i = 0; i < step->inner_count; i++)
            stage->inner[i] = new_stages(instance, &step->inner[i], end);
    }
    return next;
}

static void find_entries(GPtrArray *entries, Stage *stage)
{
    if (!stage->inner || stage->step->class->collect)
        g_ptr_array_add(entries, stage);
    else
        for (size_t i = 0; i < stage->step->inner_count; i++)
            find_entries(entries, stage->inner[i]);
}

static bool open_instance(Job *job, Instance *instance)
{
    Run *run = job->run;
    instance->worker = (Worker){.run = run, .number = run->worker_count++, .arena.limit = &run->memory};
    instance->entries = g_ptr_array_new();
    instance->first = new_stages(instance, job->pipeline, NULL);
    if (run_failed(run))
        return false;
    find_entries(instance->entries, instance->first);
    return true;
}

static void close_instance(Instance *instance)
{
    for (Stage *stage = instance->stages; stage; stage = stage->sibling)
        stage_close(stage);
    g_clear_pointer(&instance->entries, g_ptr_array_unref);
    arena_clear(&instance->worker.arena);
}

static void add_parts(Job *job, size_t entry, size_t part_count)
{
    Stage *stage = job->instances[0].entries->pdata[entry];
    g_auto(RowList) bounds = {0};
    row_list_add(&bounds, (Row){0});
    if (part_count > 1 && stage->step->class->divide)
        stage->step->class->divide(stage, part_count, &bounds);
    row_list_add(&bounds, ROW_END);
    for (size_t i = 1; i < bounds.count; i++)
        g_array_append_vals(job->parts, &(Part){entry, {bounds.rows[i - 1], bounds.rows[i]}}, 1);
}

/* Gives the number of threads to use. */
static size_t divide_work(Job *job)
{
    const Pipeline *pipeline = job->pipeline;
    bool parallel =
        !pipeline->is_serial && !job->run->options->plain && pipeline->cost >= LEAST_PARALLEL_COST;
    size_t width = parallel ? parallel_width() : 1;
    double part_count = MAX(PARTS_PER_THREAD * (double)width, MIN(pipeline->cost / COST_OF_A_PART, 1024));
    for (size_t entry = 0; entry < job->instances[0].entries->len; entry++)
        add_parts(job, entry, width > 1 ? (size_t)part_count : 1);
    return MIN(width, job->parts->len);
}

static bool prepare_steps(const Pipeline *pipeline, Run *run)
{
    for (Step *step = pipeline->first; step; step = step->next) {
        if (step->class->prepare && !step->class->prepare(step, run))
            return false;
        for (size_t i = 0; i < step->inner_count; i++)
            if (!prepare_steps(&step->inner[i], run))
                return false;
    }
    return true;
}

static void do_parts(void *context, size_t thread)
{
    Job *job = context;
    Instance *instance = &job->instances[thread];
    if (thread && (job->next_part >= job->parts->len || !open_instance(job, instance)))
        return;
    Batch empty_solution = stage_new_batch(instance->first);
    empty_solution.count = 1;
    for (size_t index; (index = job->next_part++) < job->parts->len;) {
        const Part *part = &g_array_index(job->parts, Part, index);
        Stage *entry = instance->entries->pdata[part->entry];
        entry->part = part->range;
        if (!stage_push(entry, &empty_solution))
            job->next_part = job->parts->len;
    }
}

static void finish_sinks(Job *job, size_t thread_count, Table *result)
{
    Stage *sinks[PARALLEL_MAX_WIDTH];
    size_t count = 0;
    for (size_t i = 0; i < thread_count; i++)
        if (job->instances[i].sink)
            sinks[count++] = job->instances[i].sink;
    Step *sink = job->pipeline->last;
    int64_t start = g_get_monotonic_time();
    sink->class->finish(sinks, count, result);
    sink->nanoseconds += 1000 * (uint64_t)(g_get_monotonic_time() - start);
    sink->rows += result->count;
}

bool pipeline_run(Pipeline *pipeline, Run *run, Table *result)
{
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(Part));
    g_autofree Job *job = g_new0(Job, 1);
    job->pipeline = pipeline;
    job->run = run;
    job->parts = parts;
    size_t thread_count = open_instance(job, &job->instances[0]) ? divide_work(job) : 1;
    if (!run_failed(run) && (thread_count == 1 || prepare_steps(pipeline, run)))
        parallel_for(thread_count, do_parts, job);
    if (result && !run_failed(run))
        finish_sinks(job, thread_count, result);
    for (size_t i = 0; i < thread_count; i++)
        close_instance(&job->instances[i]);
    return !run_failed(run);
}

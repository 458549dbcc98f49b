/* Runs SELECT and ASK. */
#include "sparql/execution.h"

void execution_init(Execution *execution, const Query *query, Txn *txn, const RunOptions *options)
{
    run_init(&execution->run, query, txn, options);
    execution->planner = planner_new(&execution->run);
    g_mutex_init(&execution->sink_mutex);
}

bool execution_run(Execution *execution, Repeats repeats, bool (*take)(void *context, const Batch *batch),
                   void *context)
{
    Run *run = &execution->run;
    Pipeline *pipeline =
        plan_query(execution->planner, repeats, (OutputStep){.take = take, .context = context});
    if (run_failed(run))
        return false;
    pipeline_run(pipeline, run, NULL);
    if (run->options->explain)
        plan_explain(execution->planner, pipeline, run->options->explain);
    return !run_failed(run);
}

bool execution_finish(Execution *execution, GError **error)
{
    planner_free(execution->planner);
    g_mutex_clear(&execution->sink_mutex);
    return run_finish(&execution->run, error);
}

typedef struct {
    Execution execution;
    SolutionSink sink;
    void *context;
} Selection;

/* `terms` has a chunk for each column, and then room for one solution. */
static bool give_chunk(Selection *selection, Term *terms, size_t width, size_t count)
{
    Run *run = &selection->execution.run;
    Term *solution = terms + width * count;
    GError *error = NULL;
    g_mutex_lock(&selection->execution.sink_mutex);
    bool more = run_continues(run);
    for (size_t row = 0; more && row < count; row++) {
        for (size_t i = 0; i < width; i++)
            solution[i] = terms[i * count + row];
        more = selection->sink(selection->context, solution, &error) || run_fail(run, error);
    }
    g_mutex_unlock(&selection->execution.sink_mutex);
    return more;
}

static bool take_solutions(void *context, const Batch *batch)
{
    enum { TERMS_AT_ONCE = 4096 };
    Selection *selection = context;
    Run *run = &selection->execution.run;
    Variables projection = run->query->root->select.projection;
    size_t chunk_rows = MIN(batch->count, TERMS_AT_ONCE / (projection.count + 1) + 1);
    g_autofree Term *terms = g_new(Term, (chunk_rows + 1) * projection.count + 1);
    g_auto(Arena) arena = {0};
    for (size_t start = 0; start < batch->count; start += chunk_rows) {
        size_t count = MIN(batch->count - start, chunk_rows);
        for (size_t i = 0; i < projection.count; i++)
            run_terms(run, batch->columns[projection.items[i]] + start, count, &arena, terms + i * count);
        if (!give_chunk(selection, terms, projection.count, count))
            return false;
        arena_reset(&arena);
    }
    return true;
}

bool query_select(const Query *query, Txn *txn, const RunOptions *options, SolutionSink sink, void *context,
                  GError **error)
{
    Selection selection = {.sink = sink, .context = context};
    execution_init(&selection.execution, query, txn, options);
    execution_run(&selection.execution, REPEATS_EXACT, take_solutions, &selection);
    return execution_finish(&selection.execution, error);
}

static bool take_any(void *found, G_GNUC_UNUSED const Batch *batch)
{
    *(atomic_bool *)found = true;
    return false;
}

bool query_ask(const Query *query, Txn *txn, const RunOptions *options, bool *answer, GError **error)
{
    Execution execution;
    atomic_bool found = false;
    execution_init(&execution, query, txn, options);
    execution_run(&execution, REPEATS_IGNORED, take_any, &found);
    *answer = found;
    return execution_finish(&execution, error);
}

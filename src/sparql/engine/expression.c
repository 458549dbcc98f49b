/* FILTER and BIND. A row's result comes from the cheapest place that has it: the ids alone, the result for an
 * earlier row with the same term, or the evaluator. */
#include "sparql/engine/steps.h"

enum { MEMO_BITS = 13, LEAST_ROWS_FOR_MEMO = 64, ROWS_BETWEEN_CHECKS = 16 };

/* A result that is still to come. No term has this id. */
#define AS_ROW_BEFORE UINT32_MAX

typedef struct {
    TermId argument, result;
} MemoSlot;

typedef struct {
    Stage stage;
    Evaluator *evaluator;
    Value *bindings;  /* by Variable */
    Value *arguments; /* for each variable, a chunk; then one of results */
    size_t chunk_rows;
    MemoSlot *memo;
    Arena scratch;
    uint64_t rows_seen;
    size_t waiting_count;
    uint32_t waiting[CHUNK_ROWS]; /* rows for the evaluator */
} ExpressionStage;

static const ExpressionStep *step_of(const ExpressionStage *stage)
{
    return (const ExpressionStep *)stage->stage.step;
}

static void close_expression(Stage *stage)
{
    ExpressionStage *expression = (ExpressionStage *)stage;
    if (expression->evaluator)
        evaluator_free(expression->evaluator);
    arena_clear(&expression->scratch);
}

static MemoSlot *memo_slot(const ExpressionStage *stage, TermId id)
{
    return &stage->memo[id * 0x9E3779B1u >> (32 - MEMO_BITS)];
}

static void make_room_to_evaluate(ExpressionStage *stage)
{
    Variables variables = step_of(stage)->variables;
    Arena *arena = &stage->stage.worker->arena;
    if (!stage->evaluator) {
        stage->evaluator = evaluator_new(step_of(stage)->expression, &stage->stage.run->evaluation);
        stage->bindings =
            arena_new(arena, Value, variables.count ? variables.items[variables.count - 1] + 1 : 0);
        stage->scratch.limit = &stage->stage.run->memory;
    }
    if (stage->chunk_rows < stage->waiting_count) {
        stage->chunk_rows = MIN(4 * stage->waiting_count, CHUNK_ROWS);
        stage->arguments = arena_new(arena, Value, (variables.count + 1) * stage->chunk_rows);
    }
}

/* Not inlined, so that its arrays are off the stack when the next stage runs. */
G_NO_INLINE static bool evaluate_waiting(ExpressionStage *stage, const Batch *batch, TermId *results)
{
    const ExpressionStep *step = step_of(stage);
    Run *run = stage->stage.run;
    size_t count = stage->waiting_count;
    make_room_to_evaluate(stage);
    TermId ids[CHUNK_ROWS];
    for (size_t i = 0; i < step->variables.count; i++) {
        gather(batch->columns[step->variables.items[i]], stage->waiting, count, ids);
        run_values(run, ids, count, &stage->scratch, stage->arguments + i * stage->chunk_rows);
    }
    Value *values = stage->arguments + step->variables.count * stage->chunk_rows;
    uint64_t first_solution =
        ((uint64_t)stage->stage.worker->number << 40) + step->solution_salt + stage->rows_seen;
    for (size_t row = 0; row < count; row++) {
        for (size_t i = 0; i < step->variables.count; i++)
            stage->bindings[step->variables.items[i]] = stage->arguments[i * stage->chunk_rows + row];
        GError *error = NULL;
        if (!evaluator_run(stage->evaluator, stage->bindings, first_solution + stage->waiting[row],
                           &stage->scratch, &values[row], &error))
            return run_fail(run, error);
        if (row % ROWS_BETWEEN_CHECKS == ROWS_BETWEEN_CHECKS - 1 && !run_continues(run))
            return false;
    }
    if (step->error_hash)
        for (size_t i = 0; i < count; i++)
            ids[i] = values[i].kind ? ZERO_ID + (TermId)(value_hash(&values[i]) % (FIRST_LOCAL_ID - ZERO_ID))
                                    : step->error_hash;
    else if (step->target != NO_VARIABLE)
        run_value_ids(run, values, count, step->id_kind, &stage->scratch, ids);
    for (size_t i = 0; i < count; i++) {
        uint32_t row = stage->waiting[i];
        results[row] = step->target != NO_VARIABLE ? ids[i] : value_is_true(&values[i]);
        if (stage->memo) {
            TermId argument = batch->columns[step->variables.items[0]][row];
            *memo_slot(stage, argument) = (MemoSlot){argument, results[row]};
        }
    }
    stage->waiting_count = 0;
    arena_reset(&stage->scratch);
    return true;
}

static bool repeats_row_before(const ExpressionStep *step, const Batch *batch, size_t row)
{
    bool same = row > 0;
    for (size_t i = 0; same && i < step->variables.count; i++)
        same = batch->columns[step->variables.items[i]][row] ==
               batch->columns[step->variables.items[i]][row - 1];
    return same;
}

static bool compares_variables(const ExpressionStep *step)
{
    const Expression *expression = step->expression;
    return step->target == NO_VARIABLE && expression->kind >= EXPRESSION_EQUAL &&
           expression->kind <= EXPRESSION_GREATER_OR_EQUAL &&
           expression->arguments[0]->kind == EXPRESSION_VARIABLE &&
           expression->arguments[1]->kind == EXPRESSION_VARIABLE;
}

/* These two give whether the result is known without the evaluator. */
static inline bool recall_unary(const ExpressionStage *stage, const IdTest *test, const TermId *ids,
                                size_t row, TermId *result)
{
    TermId id = ids[row];
    if (id_ranges_have(&test->passing, id))
        *result = true;
    else if (!id_ranges_have(&test->possible, id))
        *result = false;
    else if (stage->memo && id && memo_slot(stage, id)->argument == id)
        *result = memo_slot(stage, id)->result;
    else if (row > 0 && id == ids[row - 1])
        *result = AS_ROW_BEFORE;
    else
        return false;
    return true;
}

static bool recall(const ExpressionStep *step, const Batch *batch, size_t row, TermId *result)
{
    if (compares_variables(step)) {
        const Expression *const *sides = step->expression->arguments;
        Truth truth = id_compare(step->expression->kind, batch->columns[sides[0]->variable][row],
                                 batch->columns[sides[1]->variable][row]);
        *result = truth == TRUTH_TRUE;
        if (truth != TRUTH_ERROR)
            return true;
    }
    *result = AS_ROW_BEFORE;
    return repeats_row_before(step, batch, row);
}

/* For a filter, a result is 0 or 1. */
static bool compute(ExpressionStage *stage, const Batch *batch, TermId *restrict results)
{
    const ExpressionStep *step = step_of(stage);
    bool is_unary = step->is_repeatable && step->variables.count == 1;
    if (!stage->memo && is_unary && batch->count >= LEAST_ROWS_FOR_MEMO)
        stage->memo = arena_new(&stage->stage.worker->arena, MemoSlot, 1 << MEMO_BITS);
    const TermId *ids = is_unary ? batch->columns[step->variables.items[0]] : NULL;
    const IdTest test = step->test;
    for (uint32_t row = 0, count = (uint32_t)batch->count; row < count; row++) {
        if (ids ? recall_unary(stage, &test, ids, row, &results[row])
                : step->is_repeatable && recall(step, batch, row, &results[row]))
            continue;
        stage->waiting[stage->waiting_count++] = row;
        if (stage->waiting_count == CHUNK_ROWS && !evaluate_waiting(stage, batch, results))
            return false;
    }
    if (stage->waiting_count && !evaluate_waiting(stage, batch, results))
        return false;
    for (size_t row = 1; row < batch->count; row++)
        results[row] = results[row] == AS_ROW_BEFORE ? results[row - 1] : results[row];
    stage->rows_seen += batch->count;
    return true;
}

static bool push_filter(Stage *stage, const Batch *batch)
{
    if (!compute((ExpressionStage *)stage, batch, stage->discarded))
        return false;
    size_t count = 0;
    for (uint32_t row = 0; row < batch->count; row++) {
        stage->rows[count] = row;
        count += stage->discarded[row];
    }
    stage->out.count = count;
    return count == batch->count ? stage_pass_rows(stage, batch) : stage_flush(stage, batch);
}

const StepClass filter_class = {"filter", sizeof(ExpressionStage), push_filter, .close = close_expression};

static bool push_bind(Stage *stage, const Batch *batch)
{
    Variable target = ((const ExpressionStep *)stage->step)->target;
    return (!stage->step->made.count ||
            compute((ExpressionStage *)stage, batch, stage_column(stage, target))) &&
           stage_pass_rows(stage, batch);
}

const StepClass bind_class = {"bind", sizeof(ExpressionStage), push_bind, .close = close_expression};

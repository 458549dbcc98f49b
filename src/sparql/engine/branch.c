/* UNION, OPTIONAL and EXISTS: steps that send their input through inner pipelines. */
#include "sparql/engine/steps.h"

static bool push_union(Stage *stage, const Batch *batch)
{
    for (size_t i = 0; i < stage->step->inner_count; i++)
        if (!stage_push(stage->inner[i], batch))
            return false;
    return true;
}

const StepClass union_class = {"union", sizeof(Stage), push_union, .close = NULL};

typedef struct {
    Stage stage;
    const Batch *input;
    Batch marked;
    uint32_t *marks; /* 0, 1, 2 and so on */
    bool *matched;
    size_t capacity, unmatched_count;
} BranchStage;

static void close_branch(Stage *stage)
{
    g_free(((BranchStage *)stage)->marks);
    g_free(((BranchStage *)stage)->matched);
}

static bool run_inner(BranchStage *branch, const Batch *batch)
{
    Stage *stage = &branch->stage;
    if (!branch->marked.columns)
        branch->marked = stage_new_batch(stage);
    if (branch->capacity < batch->count) {
        branch->marks = g_renew(uint32_t, branch->marks, batch->count);
        branch->matched = g_renew(bool, branch->matched, batch->count);
        for (; branch->capacity < batch->count; branch->capacity++)
            branch->marks[branch->capacity] = (uint32_t)branch->capacity;
    }
    memset(branch->matched, false, batch->count);
    memcpy((void *)branch->marked.columns, (const void *)batch->columns,
           stage->run->variable_count * sizeof(TermId *));
    branch->marked.columns[((const BranchStep *)stage->step)->mark] = branch->marks;
    branch->unmatched_count = branch->marked.count = batch->count;
    branch->input = batch;
    return stage_push(stage->inner[0], &branch->marked);
}

/* Puts the rows that did or did not match after those that the output has. There must be room for all. */
static void add_rows(BranchStage *branch, bool matched)
{
    Stage *stage = &branch->stage;
    size_t count = stage->out.count;
    uint32_t *rows = stage->rows;
    for (uint32_t row = 0; row < branch->input->count; row++) {
        rows[count] = row;
        count += branch->matched[row] == matched;
    }
    stage->out.count = count;
}

/* Matches gather in the output, so that those of a small batch leave together with the rows that had none. */
static bool collect_optional(Stage *stage, const Batch *batch)
{
    BranchStage *branch = (BranchStage *)stage;
    const uint32_t *marks = batch->columns[((const BranchStep *)stage->step)->mark];
    for (size_t i = 0; i < batch->count; i++)
        branch->matched[marks[i]] = true;
    Variables made = stage->step->made;
    for (size_t start = 0; start < batch->count;) {
        if (!stage_reserve(stage, branch->input, 1))
            return false;
        size_t count = MIN(batch->count - start, stage->capacity - stage->out.count);
        memcpy(stage->rows + stage->out.count, marks + start, count * sizeof *marks);
        for (size_t i = 0; i < made.count; i++)
            memcpy(stage_column(stage, made.items[i]) + stage->out.count,
                   batch->columns[made.items[i]] + start, count * sizeof(TermId));
        stage->out.count += count;
        start += count;
    }
    return true;
}

static bool push_optional(Stage *stage, const Batch *batch)
{
    BranchStage *branch = (BranchStage *)stage;
    if (!run_inner(branch, batch) ||
        (stage->out.count + batch->count > stage->capacity && !stage_flush(stage, batch)))
        return false;
    size_t start = stage->out.count;
    add_rows(branch, false);
    Variables made = stage->step->made;
    for (size_t i = 0; i < made.count; i++)
        gather(batch->columns[made.items[i]], stage->rows + start, stage->out.count - start,
               stage_column(stage, made.items[i]) + start);
    return stage_flush(stage, batch);
}

const StepClass optional_class = {"optional", sizeof(BranchStage), push_optional, .close = close_branch,
                                  .collect = collect_optional};

static bool collect_exists(Stage *stage, const Batch *batch)
{
    BranchStage *branch = (BranchStage *)stage;
    const uint32_t *marks = batch->columns[((const BranchStep *)stage->step)->mark];
    for (size_t i = 0; i < batch->count; i++) {
        branch->unmatched_count -= !branch->matched[marks[i]];
        branch->matched[marks[i]] = true;
    }
    return branch->unmatched_count > 0;
}

static bool push_exists(Stage *stage, const Batch *batch)
{
    BranchStage *branch = (BranchStage *)stage;
    const BranchStep *step = (const BranchStep *)stage->step;
    if (!run_inner(branch, batch) && run_failed(stage->run))
        return false;
    if (step->mode != KEEP_ALL) {
        add_rows(branch, step->mode == KEEP_MATCHED);
        return stage_flush(stage, batch);
    }
    TermId *answers = stage_column(stage, step->result);
    for (size_t row = 0; row < batch->count; row++)
        answers[row] = branch->matched[row] ? TRUE_ID : FALSE_ID;
    return stage_pass_rows(stage, batch);
}

const StepClass exists_class = {"exists", sizeof(BranchStage), push_exists, .close = close_branch,
                                .collect = collect_exists};

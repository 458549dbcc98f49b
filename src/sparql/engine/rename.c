/* Gives values to other variables. This hides a variable from a pattern that must not see it, and brings it
 * back afterwards. */
#include "sparql/engine/steps.h"

static bool push_copy(Stage *stage, const Batch *batch)
{
    const RenameStep *step = (const RenameStep *)stage->step;
    for (size_t i = 0; i < step->to.count; i++)
        memcpy(stage_column(stage, step->to.items[i]), batch->columns[step->from.items[i]],
               batch->count * sizeof(TermId));
    return stage_pass_rows(stage, batch);
}

const StepClass copy_class = {"copy", sizeof(Stage), push_copy, .close = NULL};

static bool push_merge(Stage *stage, const Batch *batch)
{
    const RenameStep *step = (const RenameStep *)stage->step;
    for (uint32_t row = 0; row < batch->count; row++) {
        bool agree = true;
        for (size_t i = 0; i < step->to.count; i++) {
            TermId from = batch->columns[step->from.items[i]][row];
            TermId to = batch->columns[step->to.items[i]][row];
            agree &= !from || !to || from == to;
            stage_column(stage, step->to.items[i])[stage->out.count] = from ? from : to;
        }
        stage->rows[stage->out.count] = row;
        stage->out.count += agree;
    }
    return stage_flush(stage, batch);
}

const StepClass merge_class = {"merge", sizeof(Stage), push_merge, .close = NULL};

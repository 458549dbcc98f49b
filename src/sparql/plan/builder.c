#include "sparql/plan/builder.h"

/* A batch goes down a pipeline by calls, so its length has to fit a thread's stack. */
enum { MAX_DEPTH = 2000, MAX_STEPS = 100000 };

Builder builder_start(const Builder *outer, Repeats repeats)
{
    Pipeline *pipeline = arena_new(outer->arena, Pipeline, 1);
    const Planner *planner = outer->planner;
    Builder builder = {.planner = outer->planner,
                       .arena = outer->arena,
                       .pipeline = pipeline,
                       .root = pipeline,
                       .depth = outer->depth + 1,
                       .scope = outer->scope,
                       .repeats =
                           planner->optimizes && !planner->facts.saw_volatile ? repeats : REPEATS_EXACT,
                       .weight = NO_VARIABLE,
                       .rows = 1};
    if (builder.repeats == REPEATS_WEIGHTED) {
        builder.weight = builder_new_variable(&builder);
        builder.possible = set_with(builder.arena, builder.possible, builder.weight);
    }
    return builder;
}

Builder builder_enter(const Builder *outer, Pipeline *inner)
{
    Builder builder = *outer;
    builder.pipeline = inner;
    builder.pending = (Conditions){0};
    return builder;
}

Variable builder_new_variable(Builder *builder)
{
    return (Variable)builder->planner->run->variable_count++;
}

void *builder_add_step(Builder *builder, const StepClass *class, size_t size, double nanoseconds)
{
    Planner *planner = builder->planner;
    Pipeline *pipeline = builder->pipeline;
    Step *step = arena_array(builder->arena, 1, size);
    step->class = class;
    step->input = builder->possible;
    step->estimate = builder->rows;
    step->previous = pipeline->last;
    *(pipeline->last ? &pipeline->last->next : &pipeline->first) = step;
    pipeline->last = step;
    builder->root->cost += builder->rows * nanoseconds;
    g_ptr_array_add(planner->steps, step);
    if (++builder->depth > MAX_DEPTH || planner->steps->len > MAX_STEPS)
        run_fail(planner->run,
                 g_error_new(GPTKB_ERROR, ERROR_LIMIT,
                             "the query needs more than %d steps in a row, or %d in all; split it", MAX_DEPTH,
                             MAX_STEPS));
    return step;
}

Pipeline *builder_add_inner(Builder *builder, Step *step, size_t count)
{
    step->inner_count = count;
    return step->inner = arena_new(builder->arena, Pipeline, count);
}

void builder_scale(Builder *builder, double factor)
{
    builder->pipeline->last->estimate = builder->rows = MIN(builder->rows * factor, 1e18);
}

void builder_join(Builder *builder, VariableSet certain, VariableSet possible, double fanout)
{
    Step *step = builder->pipeline->last;
    step->uses =
        set_union(builder->arena, step->uses, set_intersection(builder->arena, possible, builder->possible));
    step->binds = set_minus(builder->arena, possible, builder->certain);
    builder->certain = set_union(builder->arena, builder->certain, certain);
    builder->possible = set_union(builder->arena, builder->possible, possible);
    builder_scale(builder, fanout);
    builder->root->cost += 2 * builder->rows;
}

void builder_rename(Builder *builder, const StepClass *class, Variables from, Variables to)
{
    RenameStep *step = builder_add(builder, RenameStep, *class, 2);
    step->from = from;
    step->to = to;
    step->step.uses = set_of(builder->arena, from);
    VariableSet certain = {0};
    for (size_t i = 0; i < from.count; i++)
        if (set_has(builder->certain, from.items[i]))
            certain = set_with(builder->arena, certain, to.items[i]);
    VariableSet targets = set_of(builder->arena, to);
    builder_join(builder, certain, targets, 1);
    step->step.binds = targets;
}

Variables builder_list(Builder *builder, Variable variable)
{
    Variable *item = arena_new(builder->arena, Variable, 1);
    *item = variable;
    return (Variables){1, item};
}

Operand builder_operand(Builder *builder, const Slot *slot)
{
    Operand operand = {NO_ID, slot_is_variable(slot) ? slot->variable : NO_VARIABLE};
    if (!slot_is_variable(slot))
        run_ids(builder->planner->run, &slot->term, 1, IDS_EXACT, &operand.id);
    return operand;
}

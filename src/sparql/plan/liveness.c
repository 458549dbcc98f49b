/* Works backwards through a plan to find what later steps need of each. The rest is never copied, and a scan
 * can then count or skip the triples that differ only in what nobody needs. */
#include "sparql/plan/builder.h"

enum { NEEDED = 1, NEXT_KEY = 2, RESTRICTED = 4, STEPS_LOOKED_AHEAD = 8 };

static VariableSet settle_pipeline(Planner *planner, Pipeline *pipeline, VariableSet needed);

/* The variables by which a step would like its input sorted. */
static VariableSet keys_of(Planner *planner, const Step *step)
{
    if (step->class == &group_class && ((const GroupStep *)step)->keys.count)
        return set_of(&planner->arena, ((const GroupStep *)step)->keys);
    bool is_indifferent =
        step->class == &order_class || step->class == &cutoff_class || step->class == &output_class;
    return is_indifferent ? (VariableSet){0} : step->uses;
}

static VariableSet next_keys(Planner *planner, const Step *scan)
{
    const Step *step = scan->next;
    for (size_t i = 0; step && i < STEPS_LOOKED_AHEAD; i++, step = step->next)
        if (sets_meet(keys_of(planner, step), scan->binds))
            return keys_of(planner, step);
    return (VariableSet){0};
}

static void settle_scan(Planner *planner, ScanStep *scan, VariableSet needed)
{
    VariableSet keys = next_keys(planner, &scan->step);
    for (size_t place = 0; place < ROW_COLUMNS; place++) {
        Variable variable = scan->places[place].variable;
        if (set_has(needed, variable))
            scan->priorities[place] = NEEDED + (set_has(keys, variable) ? NEXT_KEY : 0) +
                                      (id_ranges_are_all(&scan->ranges[place]) ? 0 : RESTRICTED);
    }
    if (set_includes(needed, scan->step.binds))
        scan->repeats = REPEATS_EXACT;
    if (scan->repeats == REPEATS_WEIGHTED) {
        scan->step.uses = set_with(&planner->arena, scan->step.uses, scan->weight);
        scan->step.binds = set_with(&planner->arena, scan->step.binds, scan->weight);
    }
}

/* Gives what the step's inner pipelines need of its input. */
static VariableSet settle_inner(Planner *planner, Step *step, VariableSet needed)
{
    Arena *arena = &planner->arena;
    if (step->class == &closure_class) {
        const ClosureStep *closure = (const ClosureStep *)step;
        settle_pipeline(planner, step->inner,
                        set_of(arena, (Variables){2, (Variable[]){closure->origin, closure->to}}));
        return (VariableSet){0};
    }
    if (step->class != &union_class) {
        needed =
            step->class == &optional_class ? set_intersection(arena, needed, step->binds) : (VariableSet){0};
        needed = set_with(arena, needed, ((const BranchStep *)step)->mark);
    }
    VariableSet uses = {0};
    for (size_t i = 0; i < step->inner_count; i++)
        uses = set_union(arena, uses, settle_pipeline(planner, &step->inner[i], needed));
    return set_intersection(arena, uses, step->input);
}

static VariableSet settle_step(Planner *planner, Step *step, VariableSet needed)
{
    Arena *arena = &planner->arena;
    if (step->class == &scan_class)
        settle_scan(planner, (ScanStep *)step, needed);
    if (step->class == &bind_class && !sets_meet(needed, step->binds))
        step->uses = (VariableSet){0};
    if (step->class == &join_class && ((JoinStep *)step)->source)
        plan_liveness(planner, ((JoinStep *)step)->source);
    if (step->inner_count)
        step->uses = set_union(arena, step->uses, settle_inner(planner, step, needed));
    if (step->class == &union_class)
        return step->uses;
    VariableSet passing = set_intersection(arena, needed, step->input);
    step->made = set_list(arena, set_intersection(arena, needed, step->binds));
    step->carried = set_list(arena, set_minus(arena, passing, step->binds));
    return set_union(arena, passing, step->uses);
}

static VariableSet settle_pipeline(Planner *planner, Pipeline *pipeline, VariableSet needed)
{
    for (Step *step = pipeline->last; step && run_continues(planner->run); step = step->previous)
        needed = settle_step(planner, step, needed);
    return needed;
}

void plan_liveness(Planner *planner, Pipeline *pipeline)
{
    settle_pipeline(planner, pipeline, (VariableSet){0});
}

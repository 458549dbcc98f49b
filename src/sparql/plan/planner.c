#include "sparql/plan/builder.h"

Planner *planner_new(Run *run)
{
    Planner *planner = g_new(Planner, 1);
    *planner = (Planner){.run = run,
                         .arena.limit = &run->memory,
                         .facts = {.arena = &planner->arena, .by_pattern = g_hash_table_new(NULL, NULL)},
                         .steps = g_ptr_array_new(),
                         .estimates = g_hash_table_new(NULL, NULL),
                         .optimizes = !run->options->plain};
    plan_default_scope(planner);
    return planner;
}

void planner_free(Planner *planner)
{
    if (!planner)
        return;
    for (size_t i = 0; i < planner->steps->len; i++) {
        Step *step = planner->steps->pdata[i];
        if (step->class->release)
            step->class->release(step);
    }
    g_ptr_array_unref(planner->steps);
    g_hash_table_unref(planner->estimates);
    g_hash_table_unref(planner->facts.by_pattern);
    arena_clear(&planner->arena);
    g_free(planner);
}

const Scope *planner_default_scope(const Planner *planner)
{
    return &planner->default_scope;
}

Pipeline *plan_query(Planner *planner, Repeats repeats, OutputStep output)
{
    enum { NANOSECONDS_PER_TERM = 60 };
    const Query *query = planner->run->query;
    Variables projection = query->root->select.projection;
    Builder builder = {.planner = planner, .arena = &planner->arena, .scope = &planner->default_scope};
    builder_facts(&builder, query->root);
    /* A graph's terms are compared with each other, and looked up. */
    if (query->form != QUERY_SELECT)
        planner->facts.joined =
            set_union(builder.arena, planner->facts.joined, set_of(builder.arena, projection));

    builder = plan_select(&builder, query->root, repeats);
    OutputStep *step =
        builder_add(&builder, OutputStep, output_class, (double)projection.count * NANOSECONDS_PER_TERM);
    step->take = output.take;
    step->context = output.context;
    step->step.uses = set_of(builder.arena, projection);
    if (run_continues(planner->run))
        plan_liveness(planner, builder.pipeline);
    return builder.pipeline;
}

/* Plans the operators that have patterns within them. */
#include "sparql/plan/builder.h"

static BranchStep *add_branch(Builder *builder, const StepClass *class, Builder *inner)
{
    BranchStep *step = builder_add(builder, BranchStep, *class, 4);
    *inner = builder_enter(builder, builder_add_inner(builder, &step->step, 1));
    step->mark = builder_new_variable(builder);
    inner->possible = set_with(builder->arena, inner->possible, step->mark);
    return step;
}

void plan_optional(Builder *builder, const Pattern *pattern)
{
    Builder inner;
    add_branch(builder, &optional_class, &inner);
    const Pattern *right = pattern->children[1];
    VariableSet possible = builder_facts(builder, right)->possible;
    Conditions conditions = conditions_add(&inner, pattern->condition, possible);
    plan_pattern(&inner, right);
    conditions_apply(&inner, conditions);
    builder_join(builder, (VariableSet){0}, set_with(builder->arena, possible, builder->weight),
                 builder->rows ? MAX(1, inner.rows / builder->rows) : 1);
    builder->depth = inner.depth;
}

static BranchStep *begin_exists(Builder *builder, ExistsMode mode, Builder *inner)
{
    BranchStep *step = add_branch(builder, &exists_class, inner);
    step->mode = mode;
    inner->repeats = builder->planner->optimizes ? REPEATS_IGNORED : REPEATS_EXACT;
    inner->weight = NO_VARIABLE;
    builder_scale(builder, mode == KEEP_ALL ? 1 : 0.5);
    return step;
}

void plan_exists(Builder *builder, const Pattern *pattern, ExistsMode mode, Variable result)
{
    Builder inner;
    BranchStep *step = begin_exists(builder, mode, &inner);
    inner.substituted = inner.possible;
    plan_pattern(&inner, pattern);
    step->result = result;
    step->step.binds = set_with(builder->arena, step->step.binds, result);
    builder->possible = set_with(builder->arena, builder->possible, result);
}

/* MINUS is NOT EXISTS, if the sides are sure to share a variable. If not, each match must be seen to. */
void plan_minus(Builder *builder, const Pattern *pattern)
{
    const Facts *left = builder_facts(builder, pattern->children[0]);
    const Facts *right = builder_facts(builder, pattern->children[1]);
    if (!sets_meet(left->possible, right->possible))
        return;
    Builder inner;
    begin_exists(builder, KEEP_UNMATCHED, &inner);
    if (builder->planner->optimizes && sets_meet(left->certain, right->certain))
        plan_pattern(&inner, pattern->children[1]);
    else
        plan_table(&inner, pattern->children[1])->lookup.needs_overlap = true;
}

static void merge_branch(Builder *builder, const Builder *branch, bool is_first)
{
    Arena *arena = builder->arena;
    builder->certain =
        is_first ? branch->certain : set_intersection(arena, builder->certain, branch->certain);
    builder->nodes = is_first ? branch->nodes : set_intersection(arena, builder->nodes, branch->nodes);
    builder->possible = set_union(arena, builder->possible, branch->possible);
    builder->pending = conditions_union(arena, builder->pending, branch->pending);
    builder->depth = MAX(builder->depth, branch->depth);
    builder->pipeline->last->estimate = builder->rows = (is_first ? 0 : builder->rows) + branch->rows;
}

void plan_union(Builder *builder, const Pattern *pattern)
{
    Step *step = builder_add(builder, Step, union_class, 0);
    Pipeline *branches = builder_add_inner(builder, step, pattern->child_count);
    Conditions withheld = conditions_withhold(builder, (VariableSet){0});
    const Builder before = *builder;
    builder->pending = withheld;
    for (size_t i = 0; i < pattern->child_count && run_continues(builder->planner->run); i++) {
        Builder branch = builder_enter(&before, &branches[i]);
        branch.pending = before.pending;
        plan_pattern(&branch, pattern->children[i]);
        conditions_apply_ready(&branch, true);
        merge_branch(builder, &branch, i == 0);
    }
}

void plan_graph(Builder *builder, const Pattern *pattern)
{
    Scope *scope = plan_graph_scope(builder->planner, &pattern->graph);
    Variable name = slot_is_variable(&pattern->graph) ? pattern->graph.variable : NO_VARIABLE;
    Variable current = NO_VARIABLE;
    if (scope->is_variable) {
        EachGraphStep *step = builder_add(builder, EachGraphStep, each_graph_class, 10);
        step->scope = scope;
        step->name = name;
        step->result = current = builder_new_variable(builder);
        step->step.uses = set_with(builder->arena, (VariableSet){0}, name);
        VariableSet result = set_with(builder->arena, (VariableSet){0}, current);
        builder_join(builder, result, result, set_has(builder->possible, name) ? 1 : (double)scope->count);
        builder->root->is_serial = true;
    } else if (!scope->count) {
        static const Pattern no_solutions = {.kind = PATTERN_VALUES};
        plan_table(builder, &no_solutions);
    }
    const Builder outside = *builder;
    builder->scope = scope;
    builder->nodes = (VariableSet){0};
    Conditions withheld = conditions_withhold(builder, (VariableSet){0});
    plan_pattern(builder, pattern->children[0]);
    builder->pending = conditions_union(builder->arena, builder->pending, withheld);
    builder->scope = outside.scope;
    builder->nodes = outside.nodes;
    if (scope->is_variable && !set_has(outside.certain, name))
        builder_rename(builder, &merge_class, builder_list(builder, current), builder_list(builder, name));
}

void plan_service(Builder *builder, const Pattern *pattern, double fanout)
{
    ServiceStep *step = builder_add(builder, ServiceStep, service_class, 0);
    const Facts *facts = builder_facts(builder, pattern);
    VariableSet keys = set_intersection(builder->arena, builder_facts(builder, pattern->children[0])->certain,
                                        facts->possible);
    step->pattern = pattern;
    step->endpoint = builder_operand(builder, &pattern->service.endpoint);
    step->keys = set_list(builder->arena, set_intersection(builder->arena, keys, builder->certain));
    step->step.uses = facts->mentioned;
    builder_join(builder, facts->certain, facts->possible, fanout);
    builder->root->is_serial = true;
}

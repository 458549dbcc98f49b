/* Plans a pattern as one join, and then the operators that apply to its result.
 *
 * FILTER, BIND, OPTIONAL and MINUS are lifted out of a join wherever the rest of it cannot bind what they
 * shield. That leaves as many parts as possible to be put in any order.
 */
#include "sparql/plan/estimate.h"

typedef struct {
    const Pattern *pattern;
    Conditions conditions; /* of a FILTER */
} Lifted;

typedef struct {
    Builder *builder;
    GArray *parts;  /* of Part */
    GArray *lifted; /* innermost first */
} Join;

/* ---- Taking a pattern apart ---- */

static bool is_liftable(const Pattern *pattern)
{
    return pattern->kind == PATTERN_FILTER || pattern->kind == PATTERN_EXTEND ||
           pattern->kind == PATTERN_LEFT_JOIN || pattern->kind == PATTERN_MINUS;
}

static void add_part(Join *join, Part part)
{
    g_array_append_val(join->parts, part);
}

/* `others` is what the rest of the join may bind; `is_alone`, that there is no rest. */
static void add_pattern(Join *join, const Pattern *pattern, VariableSet others, bool is_alone);

static void add_join(Join *join, const Pattern *pattern, VariableSet others)
{
    Builder *builder = join->builder;
    VariableSet *later = arena_new(builder->arena, VariableSet, pattern->child_count);
    for (size_t i = pattern->child_count - 1; i--;)
        later[i] = set_union(builder->arena, later[i + 1],
                             builder_facts(builder, pattern->children[i + 1])->possible);
    for (size_t i = 0; i < pattern->child_count; i++) {
        add_pattern(join, pattern->children[i], set_union(builder->arena, others, later[i]), false);
        others = set_union(builder->arena, others, builder_facts(builder, pattern->children[i])->possible);
    }
}

static void lift(Join *join, const Pattern *pattern, VariableSet others, bool is_alone)
{
    Builder *builder = join->builder;
    add_pattern(join, pattern->children[0], others, is_alone);
    Lifted lifted = {.pattern = pattern};
    const Facts *facts = builder_facts(builder, pattern);
    if (pattern->kind == PATTERN_FILTER)
        lifted.conditions = conditions_add(builder, pattern->condition, facts->possible);
    for (size_t i = 0; i < lifted.conditions.count; i++) {
        const Pattern *values = condition_as_values(builder, lifted.conditions.items[i], facts->certain);
        if (values)
            add_part(join, part_of_pattern(builder, values));
    }
    g_array_append_val(join->lifted, lifted);
}

static bool may_lift(const Builder *builder, const Pattern *pattern, VariableSet others, bool is_alone)
{
    const Facts *facts = builder_facts(builder, pattern);
    return is_liftable(pattern) && !sets_meet(facts->shielded, others) &&
           (is_alone || (builder->planner->optimizes && !facts->is_volatile));
}

static void add_pattern(Join *join, const Pattern *pattern, VariableSet others, bool is_alone)
{
    Builder *builder = join->builder;
    if (!run_continues(builder->planner->run))
        return;
    const Pattern *expanded = pattern->kind == PATTERN_PATH ? path_expand(builder, pattern) : NULL;
    if (pattern->kind == PATTERN_TRIPLES)
        for (size_t i = 0; i < pattern->triples.count; i++)
            add_part(join, part_of_triple(builder, &pattern->triples.items[i]));
    else if (expanded || is_bare_select(pattern))
        add_pattern(join, expanded ? expanded : pattern->children[0], others, is_alone);
    else if (pattern->kind == PATTERN_JOIN)
        add_join(join, pattern, others);
    else if (may_lift(builder, pattern, others, is_alone))
        lift(join, pattern, others, is_alone);
    else
        add_part(join, part_of_pattern(builder, pattern));
}

/* ---- Planning the parts ---- */

static void plan_scan(Builder *builder, const Part *part, double fanout)
{
    ScanStep *scan = builder_add(builder, ScanStep, scan_class, part_probe_cost(part, builder->rows));
    scan->scope = builder->scope;
    scan->repeats = builder->repeats;
    scan->weight = builder->weight;
    scan->fanout = fanout;
    for (size_t place = 0; place < ROW_COLUMNS; place++) {
        scan->places[place] = part->places[place];
        scan->ranges[place] = conditions_ranges(builder, part->places[place].variable);
        if (place != PLACE_PREDICATE)
            builder->nodes = set_with(builder->arena, builder->nodes, part->places[place].variable);
    }
    builder_join(builder, part->variables, part->variables, fanout);
}

/* Whether to run the pattern once, and not for each row. */
static bool needs_table(const Builder *builder, const Part *part)
{
    const Pattern *pattern = part->pattern;
    if (pattern->kind == PATTERN_VALUES || pattern->kind == PATTERN_GROUP || pattern->kind == PATTERN_SELECT)
        return true;
    const Facts *facts = builder_facts(builder, pattern);
    if (builder_is_at_start(builder) || pattern->kind == PATTERN_SERVICE || !set_is_empty(facts->endpoints) ||
        sets_meet(facts->mentioned, builder->substituted))
        return false;
    return facts->is_volatile || !builder->planner->optimizes ||
           !sets_meet(part->variables, builder->possible);
}

static void plan_part(Builder *builder, Part *part)
{
    double fanout = part_fanout(builder, part, builder->possible);
    conditions_apply_ready(builder, fanout > 0.6 || part->pattern);
    if (!part->pattern) {
        plan_scan(builder, part, fanout);
        return;
    }
    if (needs_table(builder, part)) {
        plan_table(builder, part->pattern);
        return;
    }
    switch (part->pattern->kind) {
    case PATTERN_PATH: plan_closure(builder, part->pattern, fanout); break;
    case PATTERN_UNION: plan_union(builder, part->pattern); break;
    case PATTERN_GRAPH: plan_graph(builder, part->pattern); break;
    case PATTERN_SERVICE: plan_service(builder, part->pattern, fanout); break;
    default: plan_pattern(builder, part->pattern);
    }
}

void plan_parts(Builder *builder, Part *parts, size_t count)
{
    if (builder->planner->optimizes)
        parts_order(builder, parts, count);
    for (size_t done = 0; done < count && run_continues(builder->planner->run);) {
        size_t joined = plan_equijoin(builder, parts + done, count - done);
        if (!joined)
            plan_part(builder, &parts[done]);
        done += MAX(joined, 1);
    }
}

static void plan_lifted(Builder *builder, const Lifted *lifted)
{
    const Pattern *pattern = lifted->pattern;
    conditions_apply_ready(builder, true);
    if (pattern->kind == PATTERN_FILTER)
        conditions_apply(builder, lifted->conditions);
    else if (pattern->kind == PATTERN_LEFT_JOIN)
        plan_optional(builder, pattern);
    else if (pattern->kind == PATTERN_MINUS)
        plan_minus(builder, pattern);
    else
        for (size_t i = 0; i < pattern->extend.count; i++)
            plan_bind(builder, &pattern->extend.items[i], pattern);
}

static VariableSet bound_outside(const Builder *builder)
{
    return set_minus(builder->arena, builder->possible, builder->substituted);
}

static void plan_join(Builder *builder, const Pattern *pattern)
{
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(Part));
    g_autoptr(GArray) lifted = g_array_new(false, false, sizeof(Lifted));
    add_pattern(&(Join){builder, parts, lifted}, pattern, bound_outside(builder), true);
    plan_parts(builder, (Part *)parts->data, parts->len);
    for (size_t i = 0; i < lifted->len && run_continues(builder->planner->run); i++)
        plan_lifted(builder, &g_array_index(lifted, Lifted, i));
}

/* Moves the `hidden` variables aside while the pattern runs, and then joins on them. */
static void plan_shielded(Builder *builder, const Pattern *pattern, VariableSet hidden)
{
    Arena *arena = builder->arena;
    Variables names = set_list(arena, hidden);
    Variable *stand_ins = arena_new(arena, Variable, names.count);
    for (size_t i = 0; i < names.count; i++)
        stand_ins[i] = builder_new_variable(builder);
    builder_rename(builder, &copy_class, names, (Variables){names.count, stand_ins});
    builder->pipeline->last->input = set_minus(arena, builder->pipeline->last->input, hidden);
    builder->possible = set_minus(arena, builder->possible, hidden);
    builder->certain = set_minus(arena, builder->certain, hidden);
    builder->nodes = set_minus(arena, builder->nodes, hidden);
    Conditions withheld = conditions_withhold(builder, hidden);

    plan_join(builder, pattern);

    builder_rename(builder, &merge_class, (Variables){names.count, stand_ins}, names);
    builder->pending = conditions_union(arena, builder->pending, withheld);
}

void plan_pattern(Builder *builder, const Pattern *pattern)
{
    VariableSet hidden =
        set_intersection(builder->arena, builder_facts(builder, pattern)->shielded, bound_outside(builder));
    if (set_is_empty(hidden))
        plan_join(builder, pattern);
    else
        plan_shielded(builder, pattern, hidden);
}

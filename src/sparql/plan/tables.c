/* Plans what has to be a table before it can be used: VALUES, grouping, ordering and subqueries. */
#include "sparql/plan/estimate.h"

#include <math.h>

/* A pipeline with a sink, and the table that this makes. */
typedef struct {
    Builder builder;
    Variables variables;
    Lookup *seed; /* see JoinStep */
} Source;

static JoinStep *add_table(Builder *builder, Variables variables, VariableSet certain, double rows)
{
    JoinStep *join = builder_add(builder, JoinStep, join_class, 20);
    join->scope = builder->scope;
    join->lookup.variables = variables;
    VariableSet possible = set_of(builder->arena, variables);
    builder_join(builder, set_intersection(builder->arena, certain, possible), possible,
                 sets_meet(possible, builder->possible) ? fmin(rows, 1) : rows);
    return join;
}

static JoinStep *join_source(Builder *builder, const Source *source)
{
    JoinStep *join = add_table(builder, source->variables, source->builder.certain, source->builder.rows);
    join->source = source->builder.pipeline;
    join->seed = source->seed;
    builder->root->is_serial |= join->seed != NULL;
    return join;
}

/* A new pipeline that starts with the rows of the table. */
static Builder continue_from(const Source *source)
{
    Builder builder = builder_start(&source->builder, REPEATS_EXACT);
    join_source(&builder, source);
    return builder;
}

static JoinStep *plan_values(Builder *builder, const Pattern *pattern)
{
    Run *run = builder->planner->run;
    Variables variables = pattern->values.variables;
    size_t count = pattern->values.row_count;
    JoinStep *join = add_table(builder, variables, builder_facts(builder, pattern)->certain, (double)count);
    g_autofree TermId *ids = g_new(TermId, count * variables.count);
    run_ids(run, pattern->values.terms, count * variables.count, IDS_EXACT, ids);
    Table *table = &join->lookup.table;
    table_init(table, variables.count, &run->memory);
    table_reserve(table, count);
    for (; table->count < count; table->count++)
        for (size_t i = 0; i < variables.count; i++)
            table->columns[i][table->count] = ids[table->count * variables.count + i];
    return join;
}

/* ---- Grouping ---- */

static Repeats repeats_for(const Pattern *pattern)
{
    Repeats repeats = REPEATS_IGNORED;
    for (size_t i = 0; i < pattern->group.aggregate_count; i++) {
        const Aggregate *aggregate = &pattern->group.aggregates[i];
        AggregateKind kind = aggregate->kind;
        if (aggregate->distinct || kind == AGGREGATE_MIN || kind == AGGREGATE_MAX || kind == AGGREGATE_SAMPLE)
            continue;
        if (kind != AGGREGATE_COUNT)
            return REPEATS_EXACT;
        repeats = REPEATS_WEIGHTED;
    }
    return repeats;
}

static Variables plan_arguments(Builder *builder, const Aggregate *aggregate)
{
    const Expression *argument = aggregate->argument;
    if (!argument)
        return aggregate->distinct ? aggregate->in_scope : (Variables){0};
    if (argument->kind != EXPRESSION_VARIABLE) {
        Assignment assignment = {builder_new_variable(builder), argument};
        plan_bind(builder, &assignment, aggregate);
        return builder_list(builder, assignment.variable);
    }
    bool counts_rows = aggregate->kind == AGGREGATE_COUNT && !aggregate->distinct &&
                       set_has(builder->certain, argument->variable) && builder->planner->optimizes;
    return counts_rows ? (Variables){0} : builder_list(builder, argument->variable);
}

static GroupStep *add_group(Builder *builder, Variables keys)
{
    GroupStep *step = builder_add(builder, GroupStep, group_class, 8);
    step->keys = keys;
    step->weight = builder->weight;
    step->step.uses = set_with(builder->arena, set_of(builder->arena, keys), builder->weight);
    step->step.estimate = builder->rows = keys.count ? ceil(builder->rows / 20) : 1;
    return step;
}

/* Where the rows outside bind some of the keys and are few, only their groups are made. */
static Lookup *plan_seed(Builder *builder, const Builder *outer, const Pattern *pattern)
{
    enum { LEAST_RATIO = 50 };
    const Facts *input = builder_facts(builder, pattern->children[0]);
    VariableSet keys =
        set_intersection(builder->arena, set_of(builder->arena, pattern->group.keys), input->certain);
    keys = set_intersection(builder->arena, keys, outer->certain);
    if (set_is_empty(keys) || !builder->planner->optimizes ||
        outer->rows * LEAST_RATIO > part_of_pattern(builder, pattern->children[0]).rows)
        return NULL;
    return &add_table(builder, set_list(builder->arena, keys), keys, outer->rows)->lookup;
}

static Source plan_group(const Builder *outer, const Pattern *pattern)
{
    Source source = {.builder = builder_start(outer, repeats_for(pattern))};
    Builder *builder = &source.builder;
    source.seed = plan_seed(builder, outer, pattern);
    plan_pattern(builder, pattern->children[0]);
    Variables keys = pattern->group.keys;
    size_t count = pattern->group.aggregate_count;
    AggregatePlan *aggregates = arena_new(builder->arena, AggregatePlan, count);
    Variable *columns = arena_new(builder->arena, Variable, keys.count + count);
    for (size_t i = 0; i < keys.count; i++)
        columns[i] = keys.items[i];
    VariableSet arguments = {0};
    for (size_t i = 0; i < count; i++) {
        const Aggregate *aggregate = &pattern->group.aggregates[i];
        aggregates[i] = (AggregatePlan){aggregate, plan_arguments(builder, aggregate),
                                        plan_id_kind(builder, aggregate->result)};
        arguments = set_union(builder->arena, arguments, set_of(builder->arena, aggregates[i].arguments));
        columns[keys.count + i] = aggregate->result;
        builder->root->cost += builder->rows * (aggregate->kind == AGGREGATE_COUNT ? 2 : 30);
    }
    GroupStep *step = add_group(builder, keys);
    step->is_implicit = pattern->group.implicit;
    step->aggregate_count = count;
    step->aggregates = aggregates;
    step->step.uses = set_union(builder->arena, step->step.uses, arguments);
    builder->certain = builder_facts(builder, pattern)->certain;
    source.variables = (Variables){keys.count + count, columns};
    return source;
}

/* ---- SELECT ---- */

static VariableSet order_variables(Builder *builder, const Pattern *pattern)
{
    VariableSet keys = {0};
    for (size_t i = 0; i < pattern->select.order_count; i++)
        keys = set_with(builder->arena, keys, pattern->select.order[i].variable);
    return keys;
}

/* Right after the scan that binds `key`, if more joins follow. */
static void insert_cutoff(Builder *builder, Variable key)
{
    Step *scan = builder->pipeline->first;
    while (scan && !(scan->class == &scan_class && set_has(scan->binds, key)))
        scan = scan->next;
    Step *join = scan ? scan->next : NULL;
    while (join && join->class != &scan_class && !join->inner_count)
        join = join->next;
    if (!join)
        return;
    Step *cutoff = arena_new(builder->arena, Step, 1);
    *cutoff = (Step){&cutoff_class,
                     scan->next,
                     scan,
                     .input = set_union(builder->arena, scan->input, scan->binds),
                     .uses = set_with(builder->arena, (VariableSet){0}, key),
                     .estimate = scan->estimate};
    scan->next = scan->next->previous = cutoff;
}

static void plan_order(Builder *builder, const Pattern *pattern, uint64_t wanted)
{
    Arena *arena = builder->arena;
    if ((double)wanted < builder->rows / 16)
        insert_cutoff(builder, pattern->select.order[0].variable);
    OrderStep *step = builder_add(builder, OrderStep, order_class, 40);
    step->step.uses =
        set_union(arena, order_variables(builder, pattern), set_of(arena, pattern->select.projection));
    Variable *columns =
        arena_new(arena, Variable, pattern->select.order_count + pattern->select.projection.count);
    OrderKey *keys = arena_new(arena, OrderKey, pattern->select.order_count);
    VariableSet left = step->step.uses;
    for (size_t i = 0; i < pattern->select.order_count; i++) {
        OrderKey key = pattern->select.order[i];
        if (!set_has(left, key.variable))
            continue;
        columns[step->key_count] = key.variable;
        keys[step->key_count++] = key;
        left = set_minus(arena, left, set_with(arena, (VariableSet){0}, key.variable));
    }
    Variables others = set_list(arena, left);
    memcpy(columns + step->key_count, others.items, others.count * sizeof *columns);
    step->keys = keys;
    step->columns = (Variables){step->key_count + others.count, columns};
    step->wanted = wanted;
    step->step.estimate = builder->rows = fmin(builder->rows, (double)wanted);
    *builder = continue_from(&(Source){*builder, step->columns, NULL});
    builder->root->is_serial = true;
}

static void add_variables_step(Builder *builder, const StepClass *class, Variables variables)
{
    VariablesStep *step = builder_add(builder, VariablesStep, *class, 8);
    step->variables = variables;
    step->step.uses = set_of(builder->arena, variables);
}

Builder plan_select(const Builder *outer, const Pattern *pattern, Repeats repeats)
{
    uint64_t offset = pattern->select.offset;
    uint64_t limit = pattern->select.limit;
    bool is_sliced = offset || limit != NO_LIMIT;
    bool is_ordered = pattern->select.order_count > 0;
    bool needs_distinct = pattern->select.distinct;
    Variables projection = pattern->select.projection;
    bool optimizes = outer->planner->optimizes;
    Builder builder = builder_start(outer, needs_distinct ? REPEATS_IGNORED
                                           : is_sliced    ? REPEATS_EXACT
                                                          : repeats);
    plan_pattern(&builder, pattern->children[0]);

    /* Grouping uses all cores, but cannot stop early. */
    if (needs_distinct && optimizes && (is_ordered || !is_sliced) &&
        set_includes(set_of(builder.arena, projection), order_variables(&builder, pattern)) &&
        !builder.root->is_serial) {
        add_group(&builder, projection);
        builder = continue_from(&(Source){builder, projection, NULL});
        needs_distinct = false;
    }
    if (is_ordered)
        plan_order(&builder, pattern,
                   needs_distinct || !optimizes || limit > NO_LIMIT - offset ? NO_LIMIT : offset + limit);
    if (needs_distinct)
        add_variables_step(&builder, &distinct_class, projection);
    if (is_sliced) {
        SliceStep *slice = builder_add(&builder, SliceStep, slice_class, 1);
        slice->offset = offset;
        slice->limit = limit;
        slice->step.estimate = builder.rows = fmin(builder.rows, (double)limit);
    }
    builder.root->is_serial |= needs_distinct || is_sliced;
    return builder;
}

JoinStep *plan_join_with(Builder *builder, Builder *source, VariableSet variables)
{
    Variables columns = set_list(builder->arena, variables);
    add_variables_step(source, &collect_class, columns);
    return join_source(builder, &(Source){*source, columns, NULL});
}

JoinStep *plan_table(Builder *builder, const Pattern *pattern)
{
    if (pattern->kind == PATTERN_VALUES)
        return plan_values(builder, pattern);
    if (pattern->kind == PATTERN_GROUP) {
        Source source = plan_group(builder, pattern);
        return join_source(builder, &source);
    }
    Repeats repeats = builder->repeats == REPEATS_IGNORED ? REPEATS_IGNORED : REPEATS_EXACT;
    bool is_select = pattern->kind == PATTERN_SELECT;
    Builder source = is_select ? plan_select(builder, pattern, repeats) : builder_start(builder, repeats);
    if (!is_select)
        plan_pattern(&source, pattern);
    /* People expect a subquery's order to reach GROUP_CONCAT, or the result. */
    if (is_select && pattern->select.order_count && builder_is_at_start(builder))
        builder->root->is_serial = true;
    return plan_join_with(builder, &source, builder_facts(builder, pattern)->possible);
}

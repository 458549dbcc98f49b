#include "sparql/engine/aggregate.h"

static bool is_count(const Aggregator *aggregator)
{
    return aggregator->plan->aggregate->kind == AGGREGATE_COUNT;
}

void aggregator_init(Aggregator *aggregator, Run *run, const AggregatePlan *plan, bool is_ungrouped)
{
    *aggregator = (Aggregator){.run = run, .plan = plan, .is_ungrouped = is_ungrouped};
    const Aggregate *aggregate = plan->aggregate;
    if (!is_count(aggregator))
        aggregator->accumulators = accumulators_new(aggregate, &run->memory);
    if (aggregate->distinct && is_count(aggregator) && is_ungrouped && aggregate->argument) {
        aggregator->distinct_ids = id_set_new(&run->memory);
    } else if (aggregate->distinct) {
        key_set_init(&aggregator->distinct_rows, 1 + plan->arguments.count, &run->memory);
        aggregator->columns = g_new(const TermId *, 1 + plan->arguments.count);
    }
}

void aggregator_clear(Aggregator *aggregator)
{
    memory_resize(&aggregator->run->memory, aggregator->counts, aggregator->capacity * sizeof(uint64_t), 0);
    if (aggregator->accumulators)
        accumulators_free(aggregator->accumulators);
    key_set_clear(&aggregator->distinct_rows);
    id_set_free(aggregator->distinct_ids);
    g_free((void *)aggregator->columns);
}

static uint64_t *counts_for(Aggregator *aggregator, size_t group_count)
{
    size_t old = aggregator->capacity;
    if (group_count > old) {
        aggregator->capacity = MAX(group_count, old + old / 2);
        aggregator->counts = memory_resize(&aggregator->run->memory, aggregator->counts,
                                           old * sizeof(uint64_t), aggregator->capacity * sizeof(uint64_t));
        memset(aggregator->counts + old, 0, (aggregator->capacity - old) * sizeof(uint64_t));
    }
    return aggregator->counts;
}

/* `ids` is NULL for COUNT(*). `weights` is NULL where each row counts once. */
static void count_rows(Aggregator *aggregator, const uint32_t *groups, size_t group_count, const TermId *ids,
                       const TermId *weights, size_t count)
{
    uint64_t *counts = counts_for(aggregator, group_count);
    if (aggregator->is_ungrouped && count) {
        uint64_t total = ids || weights ? 0 : count;
        for (size_t i = 0; (ids || weights) && i < count; i++)
            total += (weights ? weight_of(weights[i]) : 1) * (!ids || ids[i]);
        counts[0] += total;
    } else if (!ids && !weights) {
        for (size_t i = 0; i < count; i++)
            counts[groups[i]]++;
    } else {
        for (size_t i = 0; i < count; i++)
            counts[groups[i]] += (weights ? weight_of(weights[i]) : 1) * (!ids || ids[i]);
    }
}

static void accumulate(Aggregator *aggregator, const uint32_t *groups, const TermId *ids, size_t count)
{
    g_auto(Arena) arena = {0};
    for (size_t start = 0; start < count && run_continues(aggregator->run); start += CHUNK_ROWS) {
        size_t length = MIN(count - start, CHUNK_ROWS);
        Value values[CHUNK_ROWS];
        run_values(aggregator->run, ids + start, length, &arena, values);
        for (size_t i = 0; i < length; i++)
            accumulators_add(aggregator->accumulators, groups[start + i], &values[i]);
        arena_reset(&arena);
    }
}

void aggregator_add(Aggregator *aggregator, const Batch *batch, const uint32_t *groups, size_t group_count,
                    const TermId *weights)
{
    Variables arguments = aggregator->plan->arguments;
    const TermId *ids = arguments.count ? batch->columns[arguments.items[0]] : NULL;
    if (aggregator->distinct_ids) {
        id_set_add(aggregator->distinct_ids, ids, batch->count);
    } else if (aggregator->columns) {
        aggregator->columns[0] = groups;
        for (size_t i = 0; i < arguments.count; i++)
            aggregator->columns[1 + i] = batch->columns[arguments.items[i]];
        key_set_add(&aggregator->distinct_rows, aggregator->columns, batch->count, NULL);
    } else if (is_count(aggregator)) {
        count_rows(aggregator, groups, group_count, ids, weights == unbound_column ? NULL : weights,
                   batch->count);
    } else {
        accumulate(aggregator, groups, ids, batch->count);
    }
}

void aggregator_merge(Aggregator *aggregator, Aggregator *other, const uint32_t *groups,
                      size_t other_group_count, size_t group_count)
{
    Table *rows = &other->distinct_rows.keys;
    if (aggregator->distinct_ids) {
        id_set_merge(aggregator->distinct_ids, other->distinct_ids);
    } else if (aggregator->columns) {
        for (size_t i = 0; i < rows->count; i++)
            rows->columns[0][i] = groups[rows->columns[0][i]];
        key_set_add(&aggregator->distinct_rows, table_columns(rows), rows->count, NULL);
    } else if (is_count(aggregator)) {
        uint64_t *counts = counts_for(aggregator, group_count);
        const uint64_t *other_counts = counts_for(other, other_group_count);
        for (size_t i = 0; i < other_group_count; i++)
            counts[groups[i]] += other_counts[i];
    } else {
        for (size_t i = 0; i < other_group_count; i++)
            accumulators_merge(aggregator->accumulators, groups[i], other->accumulators, i);
    }
}

static void add_distinct_rows(Aggregator *aggregator, size_t group_count)
{
    const Table *rows = &aggregator->distinct_rows.keys;
    const TermId *ids = aggregator->plan->aggregate->argument ? rows->columns[1] : NULL;
    if (is_count(aggregator))
        count_rows(aggregator, rows->columns[0], group_count, ids, NULL, rows->count);
    else
        accumulate(aggregator, rows->columns[0], ids, rows->count);
}

void aggregator_finish(Aggregator *aggregator, size_t group_count, TermId *results)
{
    if (aggregator->distinct_ids && group_count)
        counts_for(aggregator, 1)[0] = id_set_count(aggregator->distinct_ids);
    else if (aggregator->columns)
        add_distinct_rows(aggregator, group_count);
    const uint64_t *counts = is_count(aggregator) ? counts_for(aggregator, group_count) : NULL;
    g_auto(Arena) arena = {.limit = &aggregator->run->memory};
    for (size_t start = 0; start < group_count && run_continues(aggregator->run); start += CHUNK_ROWS) {
        size_t length = MIN(group_count - start, CHUNK_ROWS);
        bool are_inline = counts != NULL;
        for (size_t i = start; are_inline && i < start + length; i++)
            are_inline = (results[i] = id_of_integer((int64_t)counts[i])) != NO_ID;
        if (are_inline)
            continue;
        Value values[CHUNK_ROWS];
        for (size_t i = 0; i < length; i++)
            if (counts)
                values[i] = value_integer((int64_t)counts[start + i]);
            else
                accumulators_result(aggregator->accumulators, start + i, &arena, &values[i]);
        run_value_ids(aggregator->run, values, length, aggregator->plan->id_kind, &arena, results + start);
        arena_reset(&arena);
    }
}

#include "sparql/engine/lookup.h"

static bool is_always_bound(const TermId *column, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!column[i])
            return false;
    return true;
}

void lookup_index(Lookup *lookup, VariableSet input)
{
    const Table *table = &lookup->table;
    g_autofree const TermId **columns = g_new(const TermId *, table->width);
    lookup->keys = g_new(Variable, table->width);
    for (size_t i = 0; i < table->width; i++)
        if (set_has(input, lookup->variables.items[i]) && is_always_bound(table->columns[i], table->count)) {
            columns[lookup->key_count] = table->columns[i];
            lookup->keys[lookup->key_count++] = lookup->variables.items[i];
        }
    if (!lookup->key_count || !table->count)
        return;
    key_set_init(&lookup->key_set, lookup->key_count, table->limit);
    lookup->next_rows = memory_resize(table->limit, NULL, 0, 2 * table->count * sizeof(uint32_t));
    key_set_add(&lookup->key_set, columns, table->count, lookup->next_rows);
    lookup->first_rows = memset(lookup->next_rows + table->count, 0xFF, table->count * sizeof(uint32_t));
    for (uint32_t row = (uint32_t)table->count; row--;) {
        uint32_t number = lookup->next_rows[row];
        lookup->next_rows[row] = lookup->first_rows[number];
        lookup->first_rows[number] = row;
    }
}

void lookup_clear(Lookup *lookup)
{
    if (lookup->next_rows)
        memory_resize(lookup->table.limit, lookup->next_rows, 2 * lookup->table.count * sizeof(uint32_t), 0);
    key_set_clear(&lookup->key_set);
    table_clear(&lookup->table);
    g_free(lookup->keys);
    *lookup = (Lookup){.variables = lookup->variables, .needs_overlap = lookup->needs_overlap};
}

static bool join_pair(const Lookup *lookup, Stage *stage, const Batch *batch, uint32_t row, size_t table_row)
{
    if (!stage_reserve(stage, batch, 1))
        return false;
    bool overlaps = false;
    for (size_t i = 0; i < lookup->variables.count; i++) {
        Variable variable = lookup->variables.items[i];
        TermId given = batch->columns[variable][row];
        TermId found = lookup->table.columns[i][table_row];
        if (given && found && given != found)
            return true;
        overlaps |= given && found;
        if (set_has(stage->step->binds, variable))
            stage_column(stage, variable)[stage->out.count] = given ? given : found;
    }
    stage->rows[stage->out.count] = row;
    stage->out.count += overlaps || !lookup->needs_overlap;
    return true;
}

/* For a row that binds none of the table's variables. */
static bool join_freely(const Lookup *lookup, Stage *stage, const Batch *batch, uint32_t row)
{
    size_t end = MIN(lookup->table.count, stage->part.high.at[0]);
    for (size_t start = stage->part.low.at[0]; start < end; start += CHUNK_ROWS) {
        size_t count = MIN(end - start, CHUNK_ROWS);
        if (!stage_reserve(stage, batch, count))
            return false;
        for (size_t i = 0; i < lookup->variables.count; i++)
            memcpy(stage_column(stage, lookup->variables.items[i]) + stage->out.count,
                   lookup->table.columns[i] + start, count * sizeof(TermId));
        for (size_t i = 0; i < count; i++)
            stage->rows[stage->out.count++] = row;
    }
    return true;
}

static size_t count_bound(const Variable *variables, size_t count, const Batch *batch, uint32_t row)
{
    size_t bound = 0;
    for (size_t i = 0; i < count; i++)
        bound += batch->columns[variables[i]][row] != NO_ID;
    return bound;
}

static bool join_row(const Lookup *lookup, Stage *stage, const Batch *batch, uint32_t row, uint32_t number)
{
    if (lookup->key_count && count_bound(lookup->keys, lookup->key_count, batch, row) == lookup->key_count) {
        for (uint32_t match = number == NO_KEY ? NO_KEY : lookup->first_rows[number]; match != NO_KEY;
             match = lookup->next_rows[match])
            if (!join_pair(lookup, stage, batch, row, match))
                return false;
        return true;
    }
    if (!count_bound(lookup->variables.items, lookup->variables.count, batch, row))
        return lookup->needs_overlap || join_freely(lookup, stage, batch, row);
    for (size_t match = 0; match < lookup->table.count; match++)
        if (!join_pair(lookup, stage, batch, row, match))
            return false;
    return run_continues(stage->run);
}

bool lookup_join(const Lookup *lookup, Stage *stage, const Batch *batch, const uint32_t *rows, size_t count)
{
    if (!lookup->table.count)
        return true;
    g_autofree uint32_t *numbers = g_new0(uint32_t, batch->count);
    g_autofree const TermId **columns = g_new(const TermId *, lookup->key_count);
    for (size_t i = 0; i < lookup->key_count; i++)
        columns[i] = batch->columns[lookup->keys[i]];
    if (lookup->key_count)
        key_set_find(&lookup->key_set, columns, batch->count, numbers);
    for (size_t i = 0; i < count; i++) {
        uint32_t row = rows ? rows[i] : (uint32_t)i;
        if (!join_row(lookup, stage, batch, row, numbers[row]))
            return false;
    }
    return true;
}

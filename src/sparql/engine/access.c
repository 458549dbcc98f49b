#include "sparql/engine/access.h"

/* ---- Choosing ---- */

/* A long key matters most; then constants in front, which keep the probes close together. */
static unsigned order_score(const ScanStep *scan, Order order, unsigned given)
{
    size_t score = ROW_COLUMNS * order_prefix_length(order, given);
    score = ROW_COLUMNS * score + order_prefix_length(order, constant_places(scan->places));
    for (size_t column = 0; column < ROW_COLUMNS; column++) {
        Place place = order_places[order][column];
        score = 16 * score + (given >> place & 1 ? 0 : scan->priorities[place]);
    }
    return (unsigned)score;
}

static Order scan_order(const ScanStep *scan, unsigned given)
{
    Order best = ORDER_SPO;
    for (Order order = best + 1; order < ORDER_COUNT; order++)
        if (order_score(scan, order, given) > order_score(scan, best, given))
            best = order;
    return best;
}

Access access_for(const ScanStep *scan, unsigned given)
{
    Access access = {.order = scan_order(scan, given)};
    access.constant_length = order_prefix_length(access.order, constant_places(scan->places));
    access.kept_length = access.key_length = order_prefix_length(access.order, given);
    for (size_t column = 0; column < ROW_COLUMNS; column++) {
        Place place = order_places[access.order][column];
        Operand operand = access.operands[column] = scan->places[place];
        bool is_given = given >> place & 1;
        if (column < access.constant_length)
            access.constants.at[column] = operand.id;
        else
            access.bound |= (unsigned)is_given << column;
        access.twins[column] = column;
        for (size_t earlier = column; !is_given && earlier--;)
            if (!access.operands[earlier].id && access.operands[earlier].variable == operand.variable)
                access.twins[column] = earlier;
        access.has_twins |= access.twins[column] != column;
        if (is_given || scan->priorities[place] || access.has_twins || scan->repeats == REPEATS_EXACT)
            access.kept_length = column + 1;
        if (column == access.key_length && !id_ranges_are_all(&scan->ranges[place]))
            access.ranges = &scan->ranges[place];
    }
    return access;
}

Range access_range(const Access *access)
{
    return range_of_prefix(access->constants, access->constant_length);
}

size_t access_subranges(const Access *access, Range range, Range subranges[MAX_ID_RANGES])
{
    subranges[0] = range;
    for (size_t i = 0; access->ranges && i < access->ranges->count; i++) {
        subranges[i] = (Range){range.low, range.low};
        subranges[i].low.at[access->key_length] = access->ranges->items[i].low;
        subranges[i].high.at[access->key_length] = access->ranges->items[i].high;
    }
    return access->ranges ? access->ranges->count : 1;
}

/* ---- Making output ---- */

void reading_find_outputs(Reading *reading)
{
    const Stage *stage = reading->stage;
    const ScanStep *scan = (const ScanStep *)stage->step;
    for (size_t column = 0; column < ROW_COLUMNS; column++) {
        Operand operand = reading->access->operands[column];
        bool is_made = !operand.id && set_has(scan->step.binds, operand.variable);
        reading->outputs[column] = is_made ? stage_column(stage, operand.variable) : stage->discarded;
    }
    if (scan->repeats == REPEATS_WEIGHTED) {
        reading->weights = stage_column(stage, scan->weight);
        reading->input_weights = reading->input->columns[scan->weight];
    }
}

static void add_row(Reading *reading, Row triple, uint32_t row, TermId weight)
{
    size_t at = reading->stage->out.count++;
    for (size_t column = 0; column < ROW_COLUMNS; column++)
        reading->outputs[column][at] = triple.at[column];
    reading->stage->rows[at] = row;
    if (reading->weights)
        reading->weights[at] = weight;
}

/* Adds a triple that stands for `count` of them. A weight that does not fit is spread over several rows. */
static bool add_repeated(Reading *reading, Row triple, uint32_t row, uint64_t count)
{
    uint64_t each = reading->weights ? weight_of(reading->input_weights[row]) : 1;
    uint64_t most = UINT32_MAX / each;
    for (uint64_t left = reading->weights ? count : 1; left; left -= MIN(left, most)) {
        if (!reading_reserve(reading))
            return false;
        add_row(reading, triple, row, (TermId)(each * MIN(left, most)));
    }
    return true;
}

static void fill(TermId *column, size_t count, TermId id)
{
    for (size_t i = 0; i < count; i++)
        column[i] = id;
}

static void copy_rows(Reading *reading, const Window *window, size_t start, size_t count, uint32_t row)
{
    Stage *stage = reading->stage;
    size_t at = stage->out.count;
    for (size_t column = 0; column < ROW_COLUMNS; column++)
        if (reading->outputs[column] != stage->discarded)
            memcpy(reading->outputs[column] + at, window->column[column] + start, count * sizeof(TermId));
    if (stage->step->carried.count)
        fill(stage->rows + at, count, row);
    if (reading->weights)
        fill(reading->weights + at, count, reading->input_weights[row]);
    stage->out.count += count;
}

static void copy_checked_rows(Reading *reading, const Window *window, size_t start, size_t end,
                              unsigned checked, uint32_t row)
{
    const Access *access = reading->access;
    Row wanted = {0};
    for (size_t column = 0; column < ROW_COLUMNS; column++)
        if (checked >> column & 1)
            wanted.at[column] = operand_at(access->operands[column], reading->input, row);
    for (size_t i = start; i < end; i++) {
        Row triple = window_row(window, i);
        bool matches = true;
        for (size_t column = 0; column < ROW_COLUMNS; column++)
            matches &= triple.at[column] ==
                       (wanted.at[column] ? wanted.at[column] : triple.at[access->twins[column]]);
        if (matches)
            add_row(reading, triple, row, reading->weights ? reading->input_weights[row] : 0);
    }
}

/* One row for each run of rows that agree in the kept columns, of which there are at most two. */
static bool copy_runs(Reading *reading, const Window *window, size_t start, size_t end, uint32_t row)
{
    size_t kept = reading->access->kept_length;
    uint32_t starts[CHUNK_ROWS + 1];
    size_t count = 1;
    starts[0] = (uint32_t)start;
    const TermId *first = kept > 0 ? window->column[0] : unbound_column;
    const TermId *second = kept > 1 ? window->column[1] : first;
    if (first[start] != first[end - 1])
        for (size_t i = start + 1; i < end; i++) {
            starts[count] = (uint32_t)i;
            count += (first[i] != first[i - 1]) | (second[i] != second[i - 1]);
        }
    else if (second[start] != second[end - 1])
        for (size_t i = start + 1; i < end; i++) {
            starts[count] = (uint32_t)i;
            count += second[i] != second[i - 1];
        }
    starts[count] = (uint32_t)end;
    if (reading->weights && reading->input_weights[row] > 1) {
        for (size_t i = 0; i < count; i++)
            if (!add_repeated(reading, window_row(window, starts[i]), row, starts[i + 1] - starts[i]))
                return false;
        return true;
    }
    Stage *stage = reading->stage;
    for (size_t column = 0; column < kept; column++)
        if (reading->outputs[column] != stage->discarded)
            gather(window->column[column], starts, count, reading->outputs[column] + stage->out.count);
    for (size_t i = 0; reading->weights && i < count; i++)
        reading->weights[stage->out.count + i] = starts[i + 1] - starts[i];
    if (stage->step->carried.count)
        fill(stage->rows + stage->out.count, count, row);
    stage->out.count += count;
    return true;
}

bool reading_emit(Reading *reading, const Window *window, size_t start, size_t end, unsigned checked,
                  uint32_t row)
{
    if (!reading_reserve(reading))
        return false;
    if (checked || reading->access->has_twins)
        copy_checked_rows(reading, window, start, end, checked, row);
    else if (reading->access->kept_length < ROW_COLUMNS)
        return copy_runs(reading, window, start, end, row);
    else
        copy_rows(reading, window, start, end - start, row);
    return true;
}

static bool emit_range(Reading *reading, Range range, uint32_t row)
{
    enum { WINDOWS_BETWEEN_CHECKS = 4096 };
    const Access *access = reading->access;
    unsigned checked = access->bound >> access->key_length << access->key_length;
    bool may_skip = access->kept_length < ROW_COLUMNS && !checked && !access->has_twins;
    cursor_seek(reading->cursor, range.low);
    size_t window_count = 0;
    for (Window window; cursor_window(reading->cursor, range.high, &window);) {
        Row first = window_row(&window, 0);
        Row run_end = may_skip ? row_min(row_after(first, access->kept_length), range.high) : first;
        if (row_less(window_row(&window, window.count - 1), run_end)) {
            /* The run may go on for many blocks, which need not be read. */
            uint64_t count = 1;
            if (reading->weights)
                count = cursor_skip(reading->cursor, run_end);
            else if (row_less(run_end, range.high))
                cursor_seek(reading->cursor, run_end);
            else
                return add_repeated(reading, first, row, count);
            if (!add_repeated(reading, first, row, count))
                return false;
        } else if (reading_emit(reading, &window, 0, window.count, checked, row)) {
            cursor_advance(reading->cursor, window.count);
        } else {
            return false;
        }
        if (++window_count % WINDOWS_BETWEEN_CHECKS == 0 && !run_continues(reading->stage->run))
            return false;
    }
    return true;
}

bool reading_emit_matches(Reading *reading, uint32_t row)
{
    const Access *access = reading->access;
    Row key = {0};
    for (size_t column = 0; column < access->key_length; column++)
        key.at[column] = operand_at(access->operands[column], reading->input, row);
    Range subranges[MAX_ID_RANGES];
    size_t count = access_subranges(access, range_of_prefix(key, access->key_length), subranges);
    Range part = reading->stage->part;
    for (size_t i = 0; i < count; i++) {
        Range range = {row_less(subranges[i].low, part.low) ? part.low : subranges[i].low,
                       row_min(subranges[i].high, part.high)};
        if (row_less(range.low, range.high) && !emit_range(reading, range, row))
            return false;
    }
    return true;
}

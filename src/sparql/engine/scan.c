/* The one join with the store. A batch is sorted by its key, and merged with the order that has that key.
 * Dense keys make it a merge join that decodes each group once; sparse keys make it an index join that
 * seeks past what lies between. */
#include "sparql/engine/access.h"

enum { PROBES_BETWEEN_CHECKS = 1024 };

typedef struct {
    Stage stage;
    Cursor *cursors[ORDER_COUNT];
    TermId graph;            /* that the cursors read, in a variable scope */
    RowList probes, scratch; /* a key and the index of an input row */
} ScanStage;

static void close_cursors(ScanStage *scan)
{
    for (Order order = 0; order < ORDER_COUNT; order++)
        g_clear_pointer(&scan->cursors[order], cursor_free);
}

static void close_scan(Stage *stage)
{
    ScanStage *scan = (ScanStage *)stage;
    close_cursors(scan);
    row_list_clear(&scan->probes);
    row_list_clear(&scan->scratch);
}

static Cursor *cursor_for(ScanStage *scan, Order order)
{
    const Scope *scope = ((const ScanStep *)scan->stage.step)->scope;
    if (scan->graph != scope->current)
        close_cursors(scan);
    scan->graph = scope->current;
    if (!scan->cursors[order])
        scan->cursors[order] =
            txn_cursor(scan->stage.run->txn, order, scope->is_variable ? &scope->current : scope->graphs,
                       scope->is_variable ? 1 : scope->count);
    return scan->cursors[order];
}

/* The first index from `at` on whose key is not less than `key`. The one at `last` is greater. */
static inline size_t catch_up(const TermId *keys, size_t at, size_t last, TermId key)
{
    at += keys[at] < key;
    if (keys[at] >= key)
        return at;
    while (at + 16 < last && keys[at + 16] < key)
        at += 16;
    for (size_t step = 8; step; step /= 2)
        at += keys[MIN(at + step, last)] < key ? step : 0;
    return at + 1;
}

/* The probes that merge_window() can do: those whose matches end within the window. */
static const Row *probes_before(const Row *probe, const Row *end, TermId key)
{
    while (probe < end && probe->at[0] < key)
        probe++;
    return probe;
}

static bool merge_window(Reading *reading, const Window *window, const Row *probe, const Row *end)
{
    size_t key_column = reading->access->constant_length;
    unsigned checked = reading->access->bound & ~(1u << key_column);
    const TermId *keys = window->column[key_column];
    for (size_t at = 0; probe < end; probe++) {
        at = catch_up(keys, at, window->count - 1, probe->at[0]);
        size_t stop = at;
        while (keys[stop] == probe->at[0])
            stop++;
        if (stop > at && !reading_emit(reading, window, at, stop, checked, probe->at[1]))
            return false;
    }
    return true;
}

/* The same for the usual case: the predicate is constant, so there are few matches, which differ only in
 * their last column. */
static bool merge_window_simply(Reading *reading, const Window *window, const Row *probe, const Row *end)
{
    Stage *stage = reading->stage;
    const Access *access = reading->access;
    const TermId *keys = window->column[access->constant_length];
    const TermId *values = window->column[ROW_COLUMNS - 1];
    bool checks_value = access->constant_length == 1 && access->bound >> (ROW_COLUMNS - 1);
    Operand value = access->operands[ROW_COLUMNS - 1];
    size_t last = window->count - 1;
    for (size_t at = 0; probe < end;) {
        if (!reading_reserve(reading))
            return false;
        uint32_t *rows = stage->rows;
        TermId *output = reading->outputs[ROW_COLUMNS - 1];
        size_t first = stage->out.count;
        size_t count = first;
        for (size_t full = stage->capacity - window->count; probe < end && count <= full; probe++) {
            TermId key = probe->at[0];
            uint32_t row = probe->at[1];
            at = catch_up(keys, at, last, key);
            size_t match = at;
            do {
                rows[count] = row;
                output[count] = values[match];
                count += keys[match] == key &&
                         (!checks_value || values[match] == operand_at(value, reading->input, row));
            } while (match < last && keys[++match] == key);
        }
        if (reading->weights)
            gather(reading->input_weights, rows + first, count - first, reading->weights + first);
        stage->out.count = count;
    }
    return true;
}

static bool is_simple(const Reading *reading)
{
    const Access *access = reading->access;
    size_t key_column = access->constant_length;
    bool merges_runs =
        access->kept_length < ROW_COLUMNS && ((const ScanStep *)reading->stage->step)->fanout > 4;
    return key_column > 0 && !merges_runs && !access->has_twins &&
           (key_column == ROW_COLUMNS - 1 || reading->outputs[key_column] == reading->stage->discarded);
}

static bool merge(Reading *reading, const RowList *probes)
{
    const Access *access = reading->access;
    Range range = access_range(access);
    bool simple = is_simple(reading);
    const Row *end = probes->rows + probes->count;
    for (const Row *probe = probes->rows, *next_check = probe; probe < end;) {
        Window window;
        range.low.at[access->constant_length] = probe->at[0];
        cursor_seek(reading->cursor, range.low);
        if (!cursor_window(reading->cursor, range.high, &window))
            break;
        TermId last_key = window.column[access->constant_length][window.count - 1];
        const Row *stop = probes_before(probe, end, last_key);
        if (!(simple ? merge_window_simply : merge_window)(reading, &window, probe, stop))
            return false;
        for (probe = stop; probe < end && probe->at[0] == last_key; probe++)
            if (!reading_emit_matches(reading, probe->at[1]))
                return false;
        if (probe - next_check > PROBES_BETWEEN_CHECKS) {
            next_check = probe;
            if (!run_continues(reading->stage->run))
                return false;
        }
    }
    return true;
}

/* Joins the rows in scan->probes, which bind the same places. */
static bool join_probes(ScanStage *scan, const Batch *batch, unsigned given)
{
    Access access = access_for((const ScanStep *)scan->stage.step, given);
    Reading reading = {&scan->stage, batch, &access, .cursor = cursor_for(scan, access.order)};
    reading_find_outputs(&reading);
    RowList *probes = &scan->probes;
    if (access.key_length == access.constant_length) {
        for (size_t i = 0; i < probes->count; i++)
            if (!reading_emit_matches(&reading, probes->rows[i].at[1]))
                return false;
        return true;
    }
    const TermId *keys = batch->columns[access.operands[access.constant_length].variable];
    for (size_t i = 0; i < probes->count; i++)
        probes->rows[i].at[0] = keys[probes->rows[i].at[1]];
    row_list_sort(probes, 1, &scan->scratch);
    return merge(&reading, probes);
}

static unsigned given_in_row(const ScanStep *step, const Batch *batch, size_t row)
{
    unsigned given = 0;
    for (size_t place = 0; place < ROW_COLUMNS; place++)
        given |= (unsigned)(operand_at(step->places[place], batch, row) != NO_ID) << place;
    return given;
}

/* Whether some variable can be bound in one row and not in another, as after OPTIONAL. */
static bool rows_may_differ(const ScanStep *step)
{
    for (size_t place = 0; place < ROW_COLUMNS; place++) {
        Operand operand = step->places[place];
        if (!operand.id && set_has(step->step.binds, operand.variable) &&
            set_has(step->step.input, operand.variable))
            return true;
    }
    return false;
}

static bool push_scan(Stage *stage, const Batch *batch)
{
    ScanStage *scan = (ScanStage *)stage;
    const ScanStep *step = (const ScanStep *)stage->step;
    bool may_differ = rows_may_differ(step);
    scan->probes.limit = scan->scratch.limit = &stage->run->memory;
    for (unsigned kinds = 1u << given_in_row(step, batch, 0), done = 0; kinds & ~done;) {
        unsigned given = (unsigned)__builtin_ctz(kinds & ~done);
        done |= 1u << given;
        scan->probes.count = 0;
        row_list_reserve(&scan->probes, batch->count);
        size_t count = 0;
        for (uint32_t row = 0; row < batch->count; row++) {
            unsigned kind = may_differ ? given_in_row(step, batch, row) : given;
            kinds |= 1u << kind;
            scan->probes.rows[count].at[1] = row;
            count += kind == given;
        }
        scan->probes.count = count;
        if (!join_probes(scan, batch, given))
            return false;
    }
    return stage_flush(stage, batch);
}

static void divide_scan(Stage *stage, size_t part_count, RowList *bounds)
{
    const ScanStep *step = (const ScanStep *)stage->step;
    Batch empty_solution = stage_new_batch(stage);
    Access access = access_for(step, given_in_row(step, &empty_solution, 0));
    Range subranges[MAX_ID_RANGES];
    size_t count = access_subranges(&access, access_range(&access), subranges);
    for (size_t i = 0; i < count; i++)
        cursor_split(cursor_for((ScanStage *)stage, access.order), subranges[i],
                     (size_t)(stage->step->estimate / (double)part_count), bounds);
}

const StepClass scan_class = {"scan", sizeof(ScanStage), push_scan, .close = close_scan,
                              .divide = divide_scan};

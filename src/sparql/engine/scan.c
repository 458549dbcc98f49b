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
        scan->cursors[order] = scope_cursor(scope, scan->stage.run->txn, order);
    return scan->cursors[order];
}

enum { PROBES_AT_ONCE = 128 };

/* Some probes, and for each the first row of a window whose key is not less than its own. */
typedef struct {
    const Row *probes;
    size_t count;
    uint8_t starts[PROBES_AT_ONCE];
} Landing;

/* Takes probes whose matches end within the window. Their searches do not branch, and so overlap. */
static void land(Landing *landing, const Row *probes, const Row *end, const TermId *keys, size_t key_count)
{
    size_t count = 0;
    size_t most = MIN((size_t)(end - probes), PROBES_AT_ONCE);
    while (count < most && probes[count].at[0] < keys[key_count - 1])
        count++;
    landing->probes = probes;
    landing->count = count;
    if (4 * count > 3 * key_count) {
        for (size_t i = 0, at = 0; i < count; i++) {
            at += keys[at] < probes[i].at[0];
            while (keys[at] < probes[i].at[0])
                at++;
            landing->starts[i] = (uint8_t)at;
        }
        return;
    }
    for (size_t i = 0; i < count; i++) {
        size_t at = 0;
        for (size_t left = key_count; left > 1; left -= left / 2)
            at += keys[at + left / 2 - 1] < probes[i].at[0] ? left / 2 : 0;
        landing->starts[i] = (uint8_t)at;
    }
}

static bool emit_landed(Reading *reading, const Window *window, const Landing *landing)
{
    size_t key_column = reading->access->constant_length;
    unsigned checked = reading->access->bound & ~(1u << key_column);
    const TermId *keys = window->column[key_column];
    for (size_t i = 0; i < landing->count; i++) {
        Row probe = landing->probes[i];
        size_t start = landing->starts[i];
        size_t stop = start;
        while (keys[stop] == probe.at[0])
            stop++;
        if (stop > start && !reading_emit(reading, window, start, stop, checked, probe.at[1]))
            return false;
    }
    return true;
}

/* Gives the new length of the output. `wanted`, unless NULL, has the value that each input row needs. */
G_ALWAYS_INLINE static inline size_t copy_matches(Row probe, const TermId *keys, const TermId *values,
                                                  size_t match, size_t last, const TermId *wanted,
                                                  uint32_t *rows, TermId *output, size_t count)
{
    do {
        rows[count] = probe.at[1];
        output[count] = values[match];
        count += (keys[match] == probe.at[0]) & (!wanted || values[match] == wanted[probe.at[1]]);
        match += match < last;
    } while (keys[match] == probe.at[0]);
    return count;
}

/* The same for the usual case: the predicate is constant, so there are few matches, which differ only in
 * their last column. */
static bool emit_landed_simply(Reading *reading, const Window *window, const Landing *landing)
{
    Stage *stage = reading->stage;
    const Access *access = reading->access;
    const TermId *keys = window->column[access->constant_length];
    const TermId *values = window->column[ROW_COLUMNS - 1];
    bool checks_value = access->constant_length == 1 && access->bound >> (ROW_COLUMNS - 1);
    const TermId *wanted =
        checks_value ? reading->input->columns[access->operands[ROW_COLUMNS - 1].variable] : NULL;
    size_t last = window->count - 1;
    for (size_t i = 0, end = landing->count; i < end;) {
        if (!reading_reserve(reading))
            return false;
        uint32_t *rows = stage->rows;
        TermId *output = reading->outputs[ROW_COLUMNS - 1];
        size_t first = stage->out.count;
        size_t count = first;
        for (size_t full = stage->capacity - window->count; i < end && count <= full; i++)
            count = copy_matches(landing->probes[i], keys, values, landing->starts[i], last, wanted, rows,
                                 output, count);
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
    return key_column > 0 && !merges_runs && !access->operands[ROW_COLUMNS - 1].id && !access->has_twins &&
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
        const TermId *keys = window.column[access->constant_length];
        TermId last_key = keys[window.count - 1];
        for (Landing landing; probe < end && probe->at[0] < last_key; probe += landing.count) {
            land(&landing, probe, end, keys, window.count);
            if (!(simple ? emit_landed_simply : emit_landed)(reading, &window, &landing))
                return false;
        }
        for (; probe < end && probe->at[0] == last_key; probe++)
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

/* Joins `rows` of the batch, which bind the places `given`; with NULL, its first `count`. */
static bool join_rows(ScanStage *scan, const Batch *batch, unsigned given, const uint32_t *rows, size_t count)
{
    Access access = access_for((const ScanStep *)scan->stage.step, given);
    Reading reading = {&scan->stage, batch, &access, .cursor = cursor_for(scan, access.order)};
    reading_find_outputs(&reading);
    if (access.key_length == access.constant_length) {
        for (uint32_t i = 0; i < count; i++)
            if (!reading_emit_matches(&reading, rows ? rows[i] : i))
                return false;
        return true;
    }
    scan->probes.count = 0;
    scan->probes.limit = scan->scratch.limit = &scan->stage.run->memory;
    row_list_reserve(&scan->probes, count);
    scan->probes.count = count;
    Row *probes = scan->probes.rows;
    const TermId *keys = batch->columns[access.operands[access.constant_length].variable];
    bool is_sorted = true;
    for (uint32_t i = 0, previous = 0; i < count; i++) {
        uint32_t row = rows ? rows[i] : i;
        is_sorted &= keys[row] >= previous;
        probes[i].at[0] = previous = keys[row];
        probes[i].at[1] = row;
    }
    if (!is_sorted)
        row_list_sort(&scan->probes, 1, &scan->scratch);
    return merge(&reading, &scan->probes);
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

static bool join_differing_rows(ScanStage *scan, const Batch *batch)
{
    g_autofree uint32_t *rows = g_new(uint32_t, batch->count);
    const ScanStep *step = (const ScanStep *)scan->stage.step;
    for (unsigned kinds = 1u << given_in_row(step, batch, 0), done = 0; kinds & ~done;) {
        unsigned given = (unsigned)__builtin_ctz(kinds & ~done);
        done |= 1u << given;
        size_t count = 0;
        for (uint32_t row = 0; row < batch->count; row++) {
            unsigned kind = given_in_row(step, batch, row);
            kinds |= 1u << kind;
            if (kind == given)
                rows[count++] = row;
        }
        if (!join_rows(scan, batch, given, rows, count))
            return false;
    }
    return true;
}

static bool push_scan(Stage *stage, const Batch *batch)
{
    ScanStage *scan = (ScanStage *)stage;
    const ScanStep *step = (const ScanStep *)stage->step;
    return (rows_may_differ(step)
                ? join_differing_rows(scan, batch)
                : join_rows(scan, batch, given_in_row(step, batch, 0), NULL, batch->count)) &&
           stage_flush(stage, batch);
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

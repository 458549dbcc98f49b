/* Runs CONSTRUCT and DESCRIBE. Triples are made as ids, and those that are new are turned into terms. */
#include "sparql/engine/key_set.h"
#include "sparql/execution.h"

/* A place of the template: an operand, or else blank node number `blank` of each solution. */
typedef struct {
    Operand operand;
    uint32_t blank;
} TemplatePlace;

typedef struct {
    Execution execution;
    QuadSink sink;
    void *context;
    Table waiting; /* triples that are not yet given out */
    Arena arena;

    TemplatePlace (*template)[ROW_COLUMNS];
    size_t blank_count;
    uint64_t blanks_made;
    KeySet given;

    KeySet described;
} Construction;

/* ---- Giving triples out ---- */

static bool is_legal(const Quad *quad)
{
    return term_is_resource(&quad->subject) && quad->predicate.kind == TERM_IRI &&
           quad->object.kind != TERM_NONE;
}

static bool give_triples(Construction *construction, const Table *triples, size_t first)
{
    Run *run = &construction->execution.run;
    for (size_t start = first; start < triples->count; start += CHUNK_ROWS) {
        size_t count = MIN(triples->count - start, CHUNK_ROWS);
        Term terms[ROW_COLUMNS][CHUNK_ROWS];
        arena_reset(&construction->arena);
        for (size_t place = 0; place < ROW_COLUMNS; place++)
            run_terms(run, triples->columns[place] + start, count, &construction->arena, terms[place]);
        if (!run_continues(run))
            return false;
        for (size_t i = 0; i < count; i++) {
            Quad quad = {terms[0][i], terms[1][i], terms[2][i], {0}};
            GError *error = NULL;
            if (is_legal(&quad) && !construction->sink(construction->context, &quad, &error))
                return run_fail(run, error);
        }
    }
    return true;
}

static bool give_waiting(Construction *construction)
{
    Table *waiting = &construction->waiting;
    const Table *triples = construction->given.keys.width ? &construction->given.keys : waiting;
    size_t first = triples == waiting ? 0 : triples->count;
    if (triples != waiting)
        key_set_add(&construction->given, table_columns(waiting), waiting->count, NULL);
    bool more = give_triples(construction, triples, first);
    waiting->count = 0;
    return more;
}

static bool add_triple(Construction *construction, Row triple)
{
    enum { MOST_WAITING = 4096 };
    Table *waiting = &construction->waiting;
    table_reserve(waiting, 1);
    for (size_t place = 0; place < ROW_COLUMNS; place++)
        waiting->columns[place][waiting->count] = triple.at[place];
    return ++waiting->count < MOST_WAITING || give_waiting(construction);
}

/* ---- CONSTRUCT ---- */

static void read_template(Construction *construction)
{
    Run *run = &construction->execution.run;
    g_auto(TermTable) blanks = {0};
    construction->template = g_malloc_n(run->query->template_count, sizeof *construction->template);
    for (size_t i = 0; i < run->query->template_count; i++) {
        const TriplePattern *triple = &run->query->template[i];
        const Slot *slots[] = {&triple->subject, &triple->predicate, &triple->object};
        for (size_t place = 0; place < ROW_COLUMNS; place++) {
            TemplatePlace *target = &construction->template[i][place];
            *target = (TemplatePlace){
                {NO_ID, slot_is_variable(slots[place]) ? slots[place]->variable : NO_VARIABLE}, 0};
            if (slots[place]->term.kind == TERM_BLANK)
                term_table_add(&blanks, &slots[place]->term, 1, &target->blank);
            else
                run_ids(run, &slots[place]->term, 1, IDS_EXACT, &target->operand.id);
        }
    }
    construction->blank_count = blanks.count;
}

static TermId new_blank(Construction *construction)
{
    Run *run = &construction->execution.run;
    char label[48];
    g_snprintf(label, sizeof label, "c%" G_GINT64_MODIFIER "xn%" G_GUINT64_FORMAT, run->evaluation.blank_seed,
               construction->blanks_made++);
    TermId id = NO_ID;
    run_ids(run, &(Term){.kind = TERM_BLANK, .text = text_of(label)}, 1, IDS_LOOSE, &id);
    return id;
}

static bool instantiate(Construction *construction, const Batch *batch, size_t row, TermId *blanks)
{
    for (size_t i = 0; i < construction->blank_count; i++)
        blanks[i] = new_blank(construction);
    for (size_t i = 0; i < construction->execution.run.query->template_count; i++) {
        Row triple;
        for (size_t place = 0; place < ROW_COLUMNS; place++) {
            const TemplatePlace *source = &construction->template[i][place];
            bool is_blank = !source->operand.id && source->operand.variable == NO_VARIABLE;
            triple.at[place] = is_blank ? blanks[source->blank] : operand_at(source->operand, batch, row);
        }
        if (!add_triple(construction, triple))
            return false;
    }
    return true;
}

static bool take_solutions(void *context, const Batch *batch)
{
    Construction *construction = context;
    g_autofree TermId *blanks = g_new0(TermId, construction->blank_count + 1);
    g_mutex_lock(&construction->execution.sink_mutex);
    bool more = !run_failed(&construction->execution.run);
    for (size_t row = 0; more && row < batch->count; row++)
        more = instantiate(construction, batch, row, blanks);
    g_mutex_unlock(&construction->execution.sink_mutex);
    return more;
}

static bool is_projected(const Query *query, const Slot *slot)
{
    Variables projection = query->root->select.projection;
    for (size_t i = 0; i < projection.count; i++)
        if (projection.items[i] == slot->variable)
            return true;
    return !slot_is_variable(slot);
}

/* One template triple with all the variables of plain triple patterns cannot repeat, so a copy of the whole
 * store needs no memory. */
static bool may_repeat(const Query *query)
{
    const Pattern *pattern = query->root->children[0];
    while (pattern->kind == PATTERN_FILTER)
        pattern = pattern->children[0];
    bool repeats = query->template_count != 1 || pattern->kind != PATTERN_TRIPLES;
    for (size_t i = 0; !repeats && i < pattern->triples.count; i++) {
        const TriplePattern *triple = &pattern->triples.items[i];
        repeats = !is_projected(query, &triple->subject) || !is_projected(query, &triple->predicate) ||
                  !is_projected(query, &triple->object);
    }
    return repeats;
}

static bool construct(Construction *construction)
{
    Run *run = &construction->execution.run;
    read_template(construction);
    if (may_repeat(run->query))
        key_set_init(&construction->given, ROW_COLUMNS, &run->memory);
    return execution_run(&construction->execution,
                         construction->blank_count ? REPEATS_EXACT : REPEATS_IGNORED, take_solutions,
                         construction);
}

/* ---- DESCRIBE: a resource's own statements, and those of the blank nodes that they lead to ---- */

static bool take_resources(void *context, const Batch *batch)
{
    Construction *construction = context;
    Variables projection = construction->execution.run.query->root->select.projection;
    g_mutex_lock(&construction->execution.sink_mutex);
    for (size_t i = 0; i < projection.count; i++)
        key_set_add(&construction->described, &batch->columns[projection.items[i]], batch->count, NULL);
    g_mutex_unlock(&construction->execution.sink_mutex);
    return projection.count > 0;
}

static bool describe_resource(Construction *construction, Cursor *cursor, TermId resource)
{
    Range range = range_of_prefix((Row){{resource}}, 1);
    cursor_seek(cursor, range.low);
    for (Window window; cursor_window(cursor, range.high, &window); cursor_advance(cursor, window.count))
        for (size_t i = 0; i < window.count; i++) {
            const TermId *object = &window.column[PLACE_OBJECT][i];
            if (id_in(*object, FIRST_BLANK_ID, FIRST_DATE_ID))
                key_set_add(&construction->described, &object, 1, NULL);
            if (!add_triple(construction, window_row(&window, i)))
                return false;
        }
    return true;
}

static bool describe(Construction *construction)
{
    Run *run = &construction->execution.run;
    const Query *query = run->query;
    g_autofree TermId *named = g_new(TermId, query->described_count);
    run_ids(run, query->described, query->described_count, IDS_EXACT, named);
    key_set_init(&construction->described, 1, &run->memory);
    key_set_add(&construction->described, (const TermId *[]){named}, query->described_count, NULL);
    if (!execution_run(&construction->execution, REPEATS_IGNORED, take_resources, construction))
        return false;
    const Scope *scope = planner_default_scope(construction->execution.planner);
    g_autoptr(Cursor) cursor = scope_cursor(scope, run->txn, ORDER_SPO);
    const Table *resources = &construction->described.keys;
    for (size_t i = 0; i < resources->count; i++)
        if (!describe_resource(construction, cursor, resources->columns[0][i]))
            return false;
    return true;
}

bool query_graph(const Query *query, Txn *txn, const RunOptions *options, QuadSink sink, void *context,
                 GError **error)
{
    Construction construction = {.sink = sink, .context = context};
    execution_init(&construction.execution, query, txn, options);
    table_init(&construction.waiting, ROW_COLUMNS, NULL);
    if (query->form == QUERY_CONSTRUCT ? construct(&construction) : describe(&construction))
        give_waiting(&construction);
    table_clear(&construction.waiting);
    key_set_clear(&construction.given);
    key_set_clear(&construction.described);
    arena_clear(&construction.arena);
    g_free(construction.template);
    return execution_finish(&construction.execution, error);
}

#include "store/changes.h"

#include "store/dictionary.h"

enum { BATCH_QUADS = 1024, BATCH_BYTES = 1 << 20, QUAD_PLACES = 4, PLACE_GRAPH = 3 };

/* A place in a quad is an index into `terms` plus one, an inline id, or NO_ID for the default graph. */
struct QuadBatch {
    Arena arena;
    size_t quad_count, term_count, bytes;
    uint32_t quads[BATCH_QUADS][QUAD_PLACES];
    Term terms[BATCH_QUADS * QUAD_PLACES];
};

QuadBatch *quad_batch_new(void)
{
    QuadBatch *batch = g_new(QuadBatch, 1);
    batch->arena = (Arena){0};
    batch->quad_count = batch->term_count = batch->bytes = 0;
    return batch;
}

void quad_batch_free(QuadBatch *batch)
{
    arena_clear(&batch->arena);
    g_free(batch);
}

static uint32_t add_term(QuadBatch *batch, const Term *term, size_t place)
{
    if (term->kind == TERM_NONE)
        return NO_ID;
    TermId id = term->kind == TERM_TYPED ? id_of_inline_term(term) : NO_ID;
    if (id)
        return id;
    uint32_t above =
        batch->quad_count && place != PLACE_OBJECT ? batch->quads[batch->quad_count - 1][place] : 0;
    if (above && !id_is_inline(above) && term_equal(term, &batch->terms[above - 1]))
        return above;
    batch->terms[batch->term_count] = term_copy(&batch->arena, term);
    batch->bytes += term->text.length;
    return (uint32_t)++batch->term_count;
}

bool quad_batch_add(QuadBatch *batch, const Quad *quad)
{
    uint32_t *places = batch->quads[batch->quad_count];
    places[PLACE_SUBJECT] = add_term(batch, &quad->subject, PLACE_SUBJECT);
    places[PLACE_PREDICATE] = add_term(batch, &quad->predicate, PLACE_PREDICATE);
    places[PLACE_OBJECT] = add_term(batch, &quad->object, PLACE_OBJECT);
    places[PLACE_GRAPH] = add_term(batch, &quad->graph, PLACE_GRAPH);
    return ++batch->quad_count == BATCH_QUADS || batch->bytes > BATCH_BYTES;
}

static void free_graph_rows(void *data)
{
    row_list_clear(&((GraphRows *)data)->rows);
    g_free(data);
}

Changes *changes_new(MemoryLimit *limit)
{
    Changes *changes = g_new(Changes, 1);
    *changes = (Changes){.terms.arena.limit = limit,
                         .graphs = g_ptr_array_new_with_free_func(free_graph_rows),
                         .graphs_by_number = g_hash_table_new(NULL, NULL),
                         .batch = quad_batch_new()};
    return changes;
}

void changes_reset(Changes *changes)
{
    term_table_clear(&changes->terms);
    g_ptr_array_set_size(changes->graphs, 0);
    g_hash_table_remove_all(changes->graphs_by_number);
    changes->count = 0;
}

void changes_free(Changes *changes)
{
    if (!changes)
        return;
    term_table_clear(&changes->terms);
    g_ptr_array_unref(changes->graphs);
    g_hash_table_unref(changes->graphs_by_number);
    quad_batch_free(changes->batch);
    g_free(changes);
}

void changes_add(Changes *changes, const Quad *quad)
{
    if (quad_batch_add(changes->batch, quad))
        changes_take_batch(changes, changes->batch);
}

size_t changes_count(const Changes *changes)
{
    return changes->count + changes->batch->quad_count;
}

static GraphRows *rows_of_graph(Changes *changes, uint32_t graph)
{
    GraphRows *rows = g_hash_table_lookup(changes->graphs_by_number, GUINT_TO_POINTER(graph));
    if (!rows) {
        rows = g_new(GraphRows, 1);
        *rows = (GraphRows){graph, {.limit = changes->terms.arena.limit}};
        g_ptr_array_add(changes->graphs, rows);
        g_hash_table_insert(changes->graphs_by_number, GUINT_TO_POINTER(graph), rows);
    }
    return rows;
}

/* Looks up a place that counts from 1, and leaves NO_ID and inline ids as they are. */
static uint32_t translate(uint32_t place, const uint32_t *table, uint32_t offset)
{
    return id_in(place, 1, FIRST_DATE_ID) ? table[place - 1] + offset : place;
}

void changes_take_batch(Changes *changes, QuadBatch *batch)
{
    uint32_t numbers[G_N_ELEMENTS(batch->terms)];
    term_table_add(&changes->terms, batch->terms, batch->term_count, numbers);
    GraphRows *target = NULL;
    for (size_t i = 0; i < batch->quad_count; i++) {
        uint32_t graph = translate(batch->quads[i][PLACE_GRAPH], numbers, 1);
        if (!target || target->graph != graph)
            target = rows_of_graph(changes, graph);
        Row row;
        for (size_t place = 0; place < ROW_COLUMNS; place++)
            row.at[place] = translate(batch->quads[i][place], numbers, 1);
        row_list_add(&target->rows, row);
    }
    changes->count += batch->quad_count;
    batch->quad_count = batch->term_count = batch->bytes = 0;
    arena_reset(&batch->arena);
}

static bool *find_predicates(const Changes *changes)
{
    bool *is_predicate = g_new0(bool, changes->terms.count);
    for (size_t i = 0; i < changes->graphs->len; i++) {
        const RowList *list = &((GraphRows *)changes->graphs->pdata[i])->rows;
        for (size_t j = 0; j < list->count; j++)
            if (id_in(list->rows[j].at[PLACE_PREDICATE], 1, FIRST_DATE_ID))
                is_predicate[list->rows[j].at[PLACE_PREDICATE] - 1] = true;
    }
    return is_predicate;
}

static void resolve_rows(GraphRows *graph, const TermId *ids)
{
    RowList *list = &graph->rows;
    bool is_named = graph->graph != NO_ID;
    graph->graph = translate(graph->graph, ids, 0);
    size_t count = is_named && !graph->graph ? 0 : list->count;
    list->count = 0;
    for (size_t i = 0; i < count; i++) {
        Row row = list->rows[i];
        for (size_t place = 0; place < ROW_COLUMNS; place++)
            row.at[place] = translate(row.at[place], ids, 0);
        if (row.at[0] && row.at[1] && row.at[2])
            list->rows[list->count++] = row;
    }
    row_list_resize(list, list->count);
}

void changes_resolve(Changes *changes, Txn *txn, bool create)
{
    changes_take_batch(changes, changes->batch);
    size_t bytes = (changes->terms.count + 1) * sizeof(TermId);
    g_autofree TermId *ids = memset(memory_resize(NULL, NULL, 0, bytes), 0, bytes);
    if (create) {
        g_autofree bool *is_predicate = find_predicates(changes);
        dictionary_intern(txn, &changes->terms, is_predicate, ids);
    } else {
        dictionary_find(txn, &changes->terms, ids);
        term_table_clear(&changes->terms);
    }
    for (size_t i = 0; i < changes->graphs->len; i++)
        resolve_rows(changes->graphs->pdata[i], ids);
}

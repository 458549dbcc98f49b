#include "analyze/subjects.h"

Term analysis_term(Analysis *analysis, TermId id)
{
    Term term;
    txn_terms(analysis->txn, &id, 1, &analysis->arena, &term);
    return term;
}

bool analysis_is_fact(Analysis *analysis, TermId relation)
{
    void *is_fact = NULL;
    if (!g_hash_table_lookup_extended(analysis->fact_relations, GUINT_TO_POINTER(relation), NULL, &is_fact)) {
        Term term = analysis_term(analysis, relation);
        is_fact = GINT_TO_POINTER(vocabulary_is_fact(analysis->vocabulary, &term));
        g_hash_table_insert(analysis->fact_relations, GUINT_TO_POINTER(relation), is_fact);
    }
    return is_fact != NULL;
}

typedef struct {
    void (*visit)(void *context, const Subject *subject);
    void *context;
    Subject subject;
    GArray *facts;
} Walk;

static void move_on(Walk *walk, TermId next)
{
    walk->subject.facts = (const void *)walk->facts->data;
    walk->subject.fact_count = walk->facts->len;
    if (walk->facts->len || walk->subject.layer != NO_LAYER)
        walk->visit(walk->context, &walk->subject);
    g_array_set_size(walk->facts, 0);
    walk->subject = (Subject){.id = next, .layer = NO_LAYER};
}

void subjects_each(Analysis *analysis, void (*visit)(void *context, const Subject *subject), void *context)
{
    g_autoptr(GArray) facts = g_array_new(false, false, sizeof(Row));
    Walk walk = {visit, context, {.layer = NO_LAYER}, facts};
    TermId in_layer = txn_id(analysis->txn, &analysis->vocabulary->bfs_layer);
    g_autoptr(Cursor) cursor = txn_cursor(analysis->txn, ORDER_SPO, &(TermId){NO_ID}, 1);
    cursor_seek(cursor, (Row){0});
    for (Window window; cursor_window(cursor, ROW_END, &window); cursor_advance(cursor, window.count)) {
        for (size_t i = 0; i < window.count; i++) {
            Row row = window_row(&window, i);
            TermId object = row.at[PLACE_OBJECT];
            if (row.at[PLACE_SUBJECT] != walk.subject.id)
                move_on(&walk, row.at[PLACE_SUBJECT]);
            /* Of several layers, the least comes first. */
            if (row.at[PLACE_PREDICATE] == in_layer && id_is_integer(object) &&
                walk.subject.layer == NO_LAYER)
                walk.subject.layer = MAX(id_integer(object), NO_LAYER);
            else if (analysis_is_fact(analysis, row.at[PLACE_PREDICATE]))
                g_array_append_val(facts, row);
        }
    }
    move_on(&walk, NO_ID);
}

#include "search/reading.h"

#define SKOS_NS "http://www.w3.org/2004/02/skos/core#"

enum { LEAP_ROWS = 32768 };

static const Term name_relations[NAME_RELATION_COUNT] = {
    {TERM_IRI, .text = TEXT_INIT(RDFS_NS "label")},
    /* How some published data spells it. */
    {TERM_IRI, .text = TEXT_INIT("https://www.w3.org/2000/01/rdf-schema#label")},
    {TERM_IRI, .text = TEXT_INIT(SKOS_NS "prefLabel")},
    {TERM_IRI, .text = TEXT_INIT("http://schema.org/name")},
    {TERM_IRI, .text = TEXT_INIT("http://xmlns.com/foaf/0.1/name")},
    [ALIAS_RELATION] = {TERM_IRI, .text = TEXT_INIT(SKOS_NS "altLabel")},
};

void reading_init(Reading *reading, Txn *txn, ReadingScope scope)
{
    GArray *graphs =
        scope == READ_ALL_GRAPHS ? txn_graph_ids(txn) : g_array_new(false, false, sizeof(TermId));
    g_array_prepend_vals(graphs, &(TermId){NO_ID}, 1);
    *reading = (Reading){txn, .graphs = g_array_set_size(graphs, MIN(graphs->len, READING_MAX_GRAPHS))};
    txn_ids(txn, name_relations, NAME_RELATION_COUNT, reading->name_relations);
}

void reading_clear(Reading *reading)
{
    for (Order order = 0; order < ORDER_COUNT; order++)
        g_clear_pointer(&reading->cursors[order], cursor_free);
    g_clear_pointer(&reading->graphs, g_array_unref);
}

Scan reading_scan(Reading *reading, Selection selection)
{
    Cursor **cursor = &reading->cursors[selection.order];
    if (!*cursor)
        *cursor = txn_cursor(reading->txn, selection.order, (const TermId *)reading->graphs->data,
                             reading->graphs->len);
    cursor_seek(*cursor, selection.prefix);
    return (Scan){*cursor, .end = row_after(selection.prefix, selection.length)};
}

bool scan_next(Scan *scan)
{
    if (scan->window.count)
        cursor_advance(scan->cursor, scan->window.count);
    return cursor_window(scan->cursor, scan->end, &scan->window);
}

uint64_t reading_count(Reading *reading, Selection selection)
{
    Scan scan = reading_scan(reading, selection);
    return cursor_skip(scan.cursor, scan.end);
}

/* Moves on by whole blocks, which need no decoding, and gives the rows that are still to be passed. */
static uint64_t leap(const Scan *scan, Row start, uint64_t offset)
{
    g_auto(RowList) bounds = {0};
    cursor_split(scan->cursor, (Range){start, scan->end}, LEAP_ROWS, &bounds);
    for (size_t i = 0; i < bounds.count; start = bounds.rows[i++]) {
        uint64_t passed = cursor_skip(scan->cursor, bounds.rows[i]);
        if (passed > offset) {
            cursor_seek(scan->cursor, start);
            break;
        }
        offset -= passed;
    }
    return offset;
}

size_t reading_rows(Reading *reading, Selection selection, uint64_t offset, size_t limit, Row *rows)
{
    size_t count = 0;
    Scan scan = reading_scan(reading, selection);
    if (offset > LEAP_ROWS)
        offset = leap(&scan, selection.prefix, offset);
    while (count < limit && scan_next(&scan)) {
        size_t passed = MIN(offset, scan.window.count);
        offset -= passed;
        for (size_t i = passed; i < scan.window.count && count < limit; i++)
            rows[count++] = window_row(&scan.window, i);
    }
    return count;
}

TermId reading_first(Reading *reading, Selection selection)
{
    Row row;
    return reading_rows(reading, selection, 0, 1, &row) ? row.at[selection.length] : NO_ID;
}

bool reading_mentions(Reading *reading, TermId id)
{
    return id && (reading_first(reading, select_one(ORDER_SPO, id)) ||
                  reading_first(reading, select_one(ORDER_OPS, id)));
}

GArray *reading_tally(Reading *reading, Selection selection, size_t limit)
{
    GArray *tallies = g_array_new(false, false, sizeof(Tally));
    Scan scan = reading_scan(reading, selection);
    for (Window window; tallies->len < limit && cursor_window(scan.cursor, scan.end, &window);) {
        Row first = window_row(&window, 0);
        Tally tally = {first.at[selection.length],
                       cursor_skip(scan.cursor, row_after(first, selection.length + 1))};
        g_array_append_val(tallies, tally);
    }
    return tallies;
}

static int compare_counts(const void *left, const void *right)
{
    const Tally *a = left, *b = right;
    return (a->count < b->count) - (a->count > b->count);
}

GArray *tallies_keep_largest(GArray *tallies, size_t limit)
{
    g_array_sort(tallies, compare_counts);
    return g_array_set_size(tallies, MIN(tallies->len, limit));
}

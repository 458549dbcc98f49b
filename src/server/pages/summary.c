#include "server/pages/summary.h"

#include "server/pages/hierarchy.h"

/* A count over fewer rows takes about a millisecond, and is made afresh each time. */
enum { ROWS_WORTH_REMEMBERING = 100000, USUAL_FACTS = 32, SPARE_CANDIDATES = 50 };

typedef struct {
    Page *page;
    Selection rows; /* those that it goes through */
} Count;

static GArray *remember(Page *page, const char *name, MemoMaker *make, Selection rows, uint64_t effort)
{
    Count count = {page, rows};
    Visit *visit = page->visit;
    uint64_t size = rows.length ? reading_count(&page->reading, rows)
                                : txn_count(visit->txn, &(Quad){0}, MATCH_ALL_GRAPHS);
    if (size * effort < ROWS_WORTH_REMEMBERING)
        return make(&count);
    /* A new base address makes all ids obsolete. */
    Text key = page_format(page, "%s %d %u %u %s", name, rows.order, rows.prefix.at[0], rows.prefix.at[1],
                           visit->prefixes->items[PREFIX_GPTKB].iri.data);
    return memo_get(visit->site->memos, visit->txn, key.data, make, &count);
}

/* The array is copied, since cutting one does not shrink it. */
static GArray *top_of(GArray *tallies)
{
    g_autoptr(GArray) all = tallies_keep_largest(tallies, SUMMARY_TOP);
    return g_array_append_vals(g_array_new(false, false, sizeof(Tally)), all->data, all->len);
}

static GArray *count_all(void *context)
{
    const Count *count = context;
    return tallies_keep_largest(reading_tally(&count->page->reading, count->rows, SIZE_MAX), SIZE_MAX);
}

GArray *summary_relations(Page *page)
{
    return remember(page, "all", count_all, select_all(ORDER_PSO), 1);
}

GArray *summary_classes(Page *page)
{
    return remember(page, "all", count_all, select_one(ORDER_POS, page->class_relation), 1);
}

static GArray *count_top(void *context)
{
    return top_of(count_all(context));
}

GArray *summary_values(Page *page, TermId relation)
{
    return remember(page, "top", count_top, select_one(ORDER_POS, relation), 1);
}

static GArray *count_distinct(void *context)
{
    const Count *count = context;
    Tally distinct = {0};
    for (Scan scan = reading_scan(&count->page->reading, count->rows); scan_next(&scan);)
        for (size_t i = 0; i < scan.window.count; i++) {
            distinct.count += scan.window.column[count->rows.length][i] != distinct.id;
            distinct.id = scan.window.column[count->rows.length][i];
        }
    return g_array_append_val(g_array_new(false, false, sizeof(Tally)), distinct);
}

uint64_t summary_distinct(Page *page, Selection selection)
{
    g_autoptr(GArray) distinct = remember(page, "distinct", count_distinct, selection, 1);
    return g_array_index(distinct, Tally, 0).count;
}

static bool is_described(Page *page, TermId id)
{
    Reading *reading = &page->reading;
    return page->class_relation ? reading_first(reading, select_two(ORDER_SPO, id, page->class_relation))
                                : reading_first(reading, select_one(ORDER_SPO, id));
}

static GArray *count_links(void *context)
{
    Page *page = ((const Count *)context)->page;
    GArray *links = g_array_new(false, false, sizeof(Tally));
    Scan scan = reading_scan(&page->reading, select_all(ORDER_OPS));
    scan.end = (Row){{FIRST_PREDICATE_ID}};
    while (scan_next(&scan))
        for (size_t i = 0; i < scan.window.count; i++) {
            TermId object = scan.window.column[0][i], relation = scan.window.column[1][i];
            if (!links->len || g_array_index(links, Tally, links->len - 1).id != object)
                g_array_append_vals(links, &(Tally){.id = object}, 1);
            g_array_index(links, Tally, links->len - 1).count +=
                relation != page->class_relation && page_is_fact(page, relation);
        }
    tallies_keep_largest(links, SPARE_CANDIDATES * SUMMARY_TOP);
    for (guint i = links->len; i--;)
        if (!is_described(page, g_array_index(links, Tally, i).id))
            g_array_remove_index(links, i);
    return top_of(links);
}

GArray *summary_best_known(Page *page)
{
    return remember(page, "links", count_links, select_all(ORDER_OPS), 1);
}

static void count_relations_of(Page *page, TermId subject, GHashTable *counts)
{
    TermId last = NO_ID;
    for (Scan scan = reading_scan(&page->reading, select_one(ORDER_SPO, subject)); scan_next(&scan);)
        for (size_t i = 0; i < scan.window.count; last = scan.window.column[1][i++]) {
            void *key = GUINT_TO_POINTER(scan.window.column[1][i]);
            if (scan.window.column[1][i] != last)
                g_hash_table_insert(counts, key,
                                    GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, key)) + 1));
        }
}

static GArray *count_class_relations(void *context)
{
    const Count *count = context;
    Page *page = count->page;
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    for (Scan scan = reading_scan(&page->reading, count->rows); scan_next(&scan);)
        for (size_t i = 0; i < scan.window.count; i++)
            count_relations_of(page, scan.window.column[2][i], counts);
    GArray *tallies = g_array_new(false, false, sizeof(Tally));
    GHashTableIter each;
    g_hash_table_iter_init(&each, counts);
    for (void *key, *value; g_hash_table_iter_next(&each, &key, &value);) {
        Tally tally = {GPOINTER_TO_UINT(key), GPOINTER_TO_UINT(value)};
        if (page_is_fact(page, tally.id) && tally.id != page->class_relation)
            g_array_append_val(tallies, tally);
    }
    return top_of(tallies);
}

GArray *summary_class_relations(Page *page, TermId class)
{
    return remember(page, "relations", count_class_relations,
                    select_two(ORDER_POS, page->class_relation, class), USUAL_FACTS);
}

static void add_size(GArray *sizes, uint64_t facts)
{
    guint range = g_bit_storage(facts);
    while (facts && sizes->len < range)
        g_array_append_vals(sizes, &(Tally){.id = 1u << sizes->len}, 1);
    if (facts)
        g_array_index(sizes, Tally, range - 1).count++;
}

static GArray *count_sizes(void *context)
{
    const Count *count = context;
    Page *page = count->page;
    GArray *sizes = g_array_new(false, false, sizeof(Tally));
    TermId subject = NO_ID;
    uint64_t facts = 0;
    for (Scan scan = reading_scan(&page->reading, count->rows); scan_next(&scan);)
        for (size_t i = 0; i < scan.window.count; i++) {
            if (scan.window.column[0][i] != subject) {
                add_size(sizes, facts);
                subject = scan.window.column[0][i];
                facts = 0;
            }
            TermId relation = scan.window.column[1][i];
            facts += page_is_fact(page, relation) && relation != page->relations[ROLE_SUBCLASS_OF];
        }
    add_size(sizes, facts);
    return sizes;
}

GArray *summary_sizes(Page *page)
{
    return remember(page, "sizes", count_sizes, select_all(ORDER_SPO), 1);
}

uint64_t summary_total(const GArray *tallies)
{
    uint64_t total = 0;
    for (guint i = 0; i < tallies->len; i++)
        total += g_array_index(tallies, Tally, i).count;
    return total;
}

uint64_t summary_entity_count(Page *page)
{
    g_autoptr(GArray) sizes = summary_sizes(page);
    return summary_total(sizes);
}

static GArray *count_taxonomy(void *context)
{
    return hierarchy_count_instances(((const Count *)context)->page);
}

GArray *summary_taxonomy(Page *page)
{
    return remember(page, "taxonomy", count_taxonomy, select_all(ORDER_SPO), 1);
}

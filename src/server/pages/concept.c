/* A concept's page draws all that is above it, and what is below it breadth first until the drawing is full.
 * A concept's column is its longest path from the seed, and its row is amid those first reached through it.
 */
#include "elicit/concepts/stored.h"
#include "server/pages/mined.h"
#include "server/pages/pages.h"

enum { MAX_DRAWN = 120, MAX_LABEL_CHARACTERS = 25 };

/* The size of web/node.html, and the space around it. */
enum { NODE_WIDTH = 186, COLUMN_WIDTH = 250, ROW_HEIGHT = 38, MIN_COLUMNS = 4 };

typedef struct {
    int column, y; /* 0 until it is placed */
} Spot;

typedef struct {
    Page *page;
    NamedGraph *graph;
    Hierarchy *hierarchy;
    GHashTable *places; /* of the concepts that are drawn */
    int rows, columns;
} Drawing;

static Link link_to_concept(const Drawing *drawing, const Concept *category)
{
    return mined_link(drawing->page, drawing->graph,
                      concept_iri(drawing->graph, drawing->hierarchy, category));
}

static bool include(Drawing *drawing, Concept *category)
{
    return !g_hash_table_contains(drawing->places, category) &&
           g_hash_table_insert(drawing->places, category, arena_new(drawing->page->arena, Spot, 1));
}

static void include_ancestors(Drawing *drawing, Concept *category)
{
    if (include(drawing, category))
        for (guint i = 0; i < category->parents->len; i++)
            include_ancestors(drawing, category->parents->pdata[i]);
}

/* False if there is no room for all. */
static bool include_descendants(Drawing *drawing, Concept *top)
{
    g_autoptr(GPtrArray) queue = g_ptr_array_copy(top->children, NULL, NULL);
    for (guint i = 0; i < queue->len; i++) {
        Concept *category = queue->pdata[i];
        if (g_hash_table_size(drawing->places) >= MAX_DRAWN)
            return false;
        if (include(drawing, category))
            g_ptr_array_extend(queue, category->children, NULL, NULL);
    }
    return true;
}

static int column_of(Drawing *drawing, const Concept *category)
{
    Spot *place = g_hash_table_lookup(drawing->places, category);
    if (!place || place->column)
        return place ? place->column : 0;
    place->column = 1;
    for (guint i = 0; i < category->parents->len; i++) {
        int after_parent = column_of(drawing, category->parents->pdata[i]) + 1;
        place->column = MAX(place->column, after_parent);
    }
    drawing->columns = MAX(drawing->columns, place->column);
    return place->column;
}

static void place_rows(Drawing *drawing, const Concept *category)
{
    Spot *place = g_hash_table_lookup(drawing->places, category);
    if (!place || place->y)
        return;
    int first = drawing->rows;
    for (guint i = 0; i < category->children->len; i++)
        place_rows(drawing, category->children->pdata[i]);
    drawing->rows += drawing->rows == first;
    place->y = (first + drawing->rows) * ROW_HEIGHT / 2;
}

static int x_of(Drawing *drawing, const Concept *category)
{
    return column_of(drawing, category) * COLUMN_WIDTH - COLUMN_WIDTH / 2;
}

static void draw_concept(Drawing *drawing, const Concept *category, bool is_centre)
{
    Page *page = drawing->page;
    const Spot *place = g_hash_table_lookup(drawing->places, category);
    int x = x_of(drawing, category), left = x - NODE_WIDTH / 2, bend = (COLUMN_WIDTH - NODE_WIDTH) / 2;
    Link link = link_to_concept(drawing, category);
    View *node = view_append_link(page->view, is_centre ? "centre" : "nodes", link);
    view_set(node, "short", page_shorten(page, link.text, MAX_LABEL_CHARACTERS));
    view_set(node, "at", page_format(page, "%d %d", x, place->y));
    if (category->description)
        view_set(node, "text", page_format(page, "%s: %s", category->name, category->description));
    for (guint i = 0; i < category->parents->len; i++) {
        const Spot *parent = g_hash_table_lookup(drawing->places, category->parents->pdata[i]);
        if (!parent)
            continue;
        int right = x_of(drawing, category->parents->pdata[i]) + NODE_WIDTH / 2;
        view_set(view_append(page->view, "edges"), "curve",
                 page_format(page, "M%d %dC%d %d %d %d %d %d", right, parent->y, right + bend, parent->y,
                             left - bend, place->y, left, place->y));
    }
}

static void draw(Drawing *drawing, const GPtrArray *concepts, Concept *centre)
{
    Page *page = drawing->page;
    include_ancestors(drawing, centre);
    if (!include_descendants(drawing, centre))
        view_set(page->view, "is_cut", TEXT("yes"));
    place_rows(drawing, drawing->hierarchy->seed);
    for (guint i = 0; i < concepts->len; i++)
        if (g_hash_table_contains(drawing->places, concepts->pdata[i]))
            draw_concept(drawing, concepts->pdata[i], concepts->pdata[i] == centre);
    view_set(page->view, "extent",
             page_format(page, "0 0 %d %d", MAX(drawing->columns, MIN_COLUMNS) * COLUMN_WIDTH,
                         drawing->rows * ROW_HEIGHT));
}

static void list_concepts(const Drawing *drawing, const char *name, const GPtrArray *concepts)
{
    View *list = concepts->len ? view_append(drawing->page->view, name) : NULL;
    for (guint i = 0; i < concepts->len; i++) {
        const Concept *category = concepts->pdata[i];
        mined_set(drawing->page, view_append_link(list, "concepts", link_to_concept(drawing, category)),
                  "meaning", category->description);
    }
}

/* False if the hierarchy of `seed` has no such concept. */
static bool fill_from(Page *page, const Vocabulary *vocabulary, const char *seed, const char *node)
{
    g_autoptr(NamedGraph) graph = hierarchy_graph(page->visit->txn, vocabulary, seed);
    const char *name = named_graph_value(graph, node, "rdfs:label");
    g_autoptr(Hierarchy) hierarchy = name ? hierarchy_read(page->visit->txn, vocabulary, seed) : NULL;
    Concept *category = hierarchy ? concept_named(hierarchy, name) : NULL;
    if (!category)
        return false;
    g_autoptr(GPtrArray) concepts = hierarchy_by_depth(hierarchy);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    Drawing drawing = {page, graph, hierarchy, .places = places};
    draw(&drawing, concepts, category);
    list_concepts(&drawing, "broader", category->parents);
    list_concepts(&drawing, "narrower", category->children);
    for (guint i = 0; i < category->synonyms->len; i++)
        mined_set(page, view_append(page->view, "synonyms"), "name", category->synonyms->pdata[i]);
    return true;
}

bool fill_concept(Page *page, TermId id, GError **error)
{
    g_autoptr(Vocabulary) vocabulary = vocabulary_new(page->visit->txn);
    g_autoptr(GPtrArray) seeds = hierarchy_seeds(page->visit->txn, vocabulary);
    for (guint i = 0; i < seeds->len; i++)
        if (fill_from(page, vocabulary, seeds->pdata[i], mined_iri(page, id)))
            return true;
    return fail(error, ERROR_NOT_FOUND, "no hierarchy has this concept");
}

bool handle_concepts_page(Visit *visit, GError **error)
{
    g_auto(Page) page = page_open(visit);
    g_autoptr(Vocabulary) vocabulary = vocabulary_new(visit->txn);
    g_autoptr(GPtrArray) seeds = hierarchy_seeds(visit->txn, vocabulary);
    view_set(page.view, "title", TEXT("Concept hierarchies"));
    for (guint i = 0; i < seeds->len; i++) {
        const char *seed = seeds->pdata[i];
        g_autoptr(NamedGraph) graph = hierarchy_graph(visit->txn, vocabulary, seed);
        view_append_link(page.view, "entries",
                         mined_link(&page, graph, named_graph_node(graph, CONCEPT_KIND, &seed, 1)));
    }
    return page_send(&page, "mined", error);
}

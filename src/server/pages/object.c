/* The pages of objects and materials. A part's page shows its object. */
#include "elicit/objects/stored.h"
#include "server/pages/mined.h"
#include "server/pages/pages.h"

typedef struct {
    Page *page;
    Vocabulary *vocabulary;
    NamedGraph *graph;
} Shelf;

static Shelf shelf_open(Page *page)
{
    Vocabulary *vocabulary = vocabulary_new(page->visit->txn);
    return (Shelf){page, vocabulary, named_graph_new(vocabulary, OBJECTS_GRAPH, page->visit->txn)};
}

static void shelf_clear(Shelf *shelf)
{
    named_graph_free(shelf->graph);
    vocabulary_free(shelf->vocabulary);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Shelf, shelf_clear)

static View *add_link(const Shelf *shelf, View *view, const char *name, const char *node)
{
    return view_append_link(view, name, mined_link(shelf->page, shelf->graph, node));
}

/* The object of which `node` is a part; otherwise `node`. */
static const char *owner_of(const Shelf *shelf, const char *node)
{
    g_autoptr(GPtrArray) owners = named_graph_subjects(shelf->graph, "gptkbp:hasPart", node);
    return owners->len ? owners->pdata[0] : node;
}

static void add_path(const Shelf *shelf, View *view, const char *node, unsigned room)
{
    const char *parent = room > 1 ? named_graph_value(shelf->graph, node, "rdfs:subClassOf") : NULL;
    if (parent)
        add_path(shelf, view, parent, room - 1);
    view_set(add_link(shelf, view, "steps", node), "has_parent", parent ? TEXT("yes") : TEXT(""));
}

static void add_row(const Shelf *shelf, View *table, const Part *part)
{
    View *row = view_append(table, "parts");
    mined_set(shelf->page, row, "part", part->name);
    mined_set(shelf->page, row, "wording", part->materials);
    view_set(row, "optional", part->is_optional ? TEXT("yes") : TEXT(""));
    g_autoptr(GPtrArray) names = materials_parse(part->materials, &(const char *){NULL});
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        add_link(shelf, row, "materials", named_graph_node(shelf->graph, MATERIAL_KIND, &name, 1));
    }
}

static void add_composition(const Shelf *shelf, const char *node)
{
    g_autoptr(Object) object = object_read(shelf->graph, node);
    if (!object || (!object->materials && !object->parts->len))
        return;
    View *table = view_append(shelf->page->view, "composition");
    if (object->materials)
        add_row(shelf, table, &(Part){.materials = object->materials});
    for (guint i = 0; i < object->parts->len; i++)
        add_row(shelf, table, object_part(object, i));
}

static void add_subtypes(const Shelf *shelf, const char *node)
{
    g_autoptr(GPtrArray) subtypes = named_graph_subjects(shelf->graph, "rdfs:subClassOf", node);
    View *list = subtypes->len ? view_append(shelf->page->view, "kinds") : NULL;
    for (guint i = 0; i < subtypes->len; i++) {
        View *item = add_link(shelf, list, "subtypes", subtypes->pdata[i]);
        g_autoptr(GPtrArray) inner =
            named_graph_subjects(shelf->graph, "rdfs:subClassOf", subtypes->pdata[i]);
        for (guint k = 0; k < inner->len; k++)
            add_link(shelf, item, "subsubtypes", inner->pdata[k]);
    }
}

bool fill_object(Page *page, TermId id, GError **error G_GNUC_UNUSED)
{
    g_auto(Shelf) shelf = shelf_open(page);
    const char *node = mined_iri(page, id), *object = owner_of(&shelf, node);
    view_set(page->view, "noun", object == node ? TEXT("Object") : TEXT("Part of"));
    add_path(&shelf, page->view, object, OBJECT_LEVELS);
    add_subtypes(&shelf, object);
    add_composition(&shelf, object);
    return true;
}

bool fill_material(Page *page, TermId id, GError **error G_GNUC_UNUSED)
{
    g_auto(Shelf) shelf = shelf_open(page);
    g_autoptr(GPtrArray) uses = named_graph_subjects(shelf.graph, "gptkbp:madeOf", mined_iri(page, id));
    for (uint64_t i = page_offset(page); i < MIN(uses->len, page_offset(page) + PAGE_ITEMS); i++) {
        const char *node = uses->pdata[i], *object = owner_of(&shelf, node);
        View *row = view_append(page->view, "uses");
        add_path(&shelf, row, object, OBJECT_LEVELS);
        mined_set(page, row, "part",
                  object == node ? NULL : named_graph_value(shelf.graph, node, "rdfs:label"));
        mined_set(page, row, "wording", named_graph_value(shelf.graph, node, "gptkbp:materialWording"));
    }
    view_set_count(page->view, "total", uses->len);
    page_add_pager(page, link_to(page, id, AS_ENTITY).address, uses->len);
    return true;
}

bool handle_objects_page(Visit *visit, GError **error)
{
    g_auto(Page) page = page_open(visit);
    g_auto(Shelf) shelf = shelf_open(&page);
    g_autoptr(GPtrArray) items = objects_items(shelf.graph);
    view_set(page.view, "title", TEXT("Objects"));
    for (uint64_t i = page_offset(&page); i < MIN(items->len, page_offset(&page) + PAGE_ITEMS); i++)
        add_link(&shelf, page.view, "entries", items->pdata[i]);
    page_add_pager(&page, TEXT("objects"), items->len);
    return page_send(&page, "mined", error);
}

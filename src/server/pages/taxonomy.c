/* The tree is drawn breadth first until the page is full; what is left lies behind each class's own page. */
#include "server/pages/taxonomy.h"

#include "server/pages/chart.h"
#include "server/pages/hierarchy.h"
#include "server/pages/pages.h"
#include "server/pages/summary.h"

enum { TREE_NODES = 1500, PLACE_NODES = 60, MAX_DEPTH = 30, MAX_CHILDREN = 200, OPEN_NODES = 40 };

typedef struct {
    TermId class; /* NO_ID above the roots */
    View *view;
    size_t depth;
} Branch;

static void add_total(GArray *tallies, const GArray *totals, TermId class)
{
    const Tally *total = hierarchy_find(totals, class);
    g_array_append_vals(tallies, total ? total : &(Tally){.id = class}, 1);
}

static TermId parent_of(Page *page, TermId class)
{
    return reading_first(&page->reading, select_two(ORDER_SPO, class, page->relations[ROLE_SUBCLASS_OF]));
}

static GArray *children_of(Page *page, const GArray *totals, TermId class)
{
    GArray *children = g_array_new(false, false, sizeof(Tally));
    Selection rows = select_two(ORDER_POS, page->relations[ROLE_SUBCLASS_OF], class);
    for (Scan scan = reading_scan(&page->reading, rows); scan_next(&scan);)
        for (size_t i = 0; i < scan.window.count; i++)
            if (scan.window.column[2][i] != class)
                add_total(children, totals, scan.window.column[2][i]);
    return tallies_keep_largest(children, SIZE_MAX);
}

static GArray *roots_of(Page *page, const GArray *totals)
{
    GArray *roots = g_array_new(false, false, sizeof(Tally));
    for (guint i = 0; i < totals->len; i++) {
        const Tally *total = &g_array_index(totals, Tally, i);
        TermId parent = parent_of(page, total->id);
        if (!parent || parent == total->id)
            g_array_append_vals(roots, total, 1);
    }
    return tallies_keep_largest(roots, SIZE_MAX);
}

/* The fields that nest are set in each node, so that none is taken from the node above. */
static View *add_node(Page *page, View *parent, const Tally *class)
{
    View *node = view_append_link(parent, "children", link_to(page, class->id, AS_CLASS));
    view_set_count(node, "count", class->count);
    const char *const nesting[] = {"children", "is_branch", "is_open", "more"};
    for (size_t i = 0; i < G_N_ELEMENTS(nesting); i++)
        view_set(node, nesting[i], TEXT(""));
    return node;
}

static void grow_tree(Page *page, const GArray *totals, Branch top, size_t most_nodes)
{
    g_autoptr(GArray) queue = g_array_append_val(g_array_new(false, false, sizeof(Branch)), top);
    for (guint next = 0; next < queue->len; next++) {
        Branch branch = g_array_index(queue, Branch, next);
        g_autoptr(GArray) children =
            branch.class ? children_of(page, totals, branch.class) : roots_of(page, totals);
        size_t room = branch.depth < MAX_DEPTH ? most_nodes + 1 - queue->len : 0;
        size_t shown = MIN(MIN(children->len, MAX_CHILDREN), room);
        for (size_t i = 0; i < shown; i++) {
            const Tally *child = &g_array_index(children, Tally, i);
            g_array_append_vals(
                queue, &(Branch){child->id, add_node(page, branch.view, child), branch.depth + 1}, 1);
        }
        if (children->len)
            view_set(branch.view, "is_branch", TEXT("yes"));
        if (shown && (queue->len <= OPEN_NODES || next <= 1))
            view_set(branch.view, "is_open", TEXT("yes"));
        if (shown < children->len) {
            view_set_count(branch.view, "child_count", children->len);
            view_set(branch.view, "more",
                     address_of_statements(page, NO_ID, page->relations[ROLE_SUBCLASS_OF], branch.class));
        }
    }
}

void taxonomy_add_place(Page *page, const GArray *totals, TermId class)
{
    if (!hierarchy_find(totals, class))
        return;
    View *place = view_append(page->view, "place");
    TermId above[MAX_DEPTH];
    size_t count = 0;
    for (TermId parent = parent_of(page, class); parent && parent != class && count < MAX_DEPTH;) {
        above[count++] = parent;
        parent = parent_of(page, parent);
        for (size_t i = 0; i < count; i++)
            parent = parent == above[i] ? NO_ID : parent;
    }
    while (count--)
        view_append_link(place, "steps", link_to(page, above[count], AS_CLASS));
    grow_tree(page, totals, (Branch){class, place, 1}, PLACE_NODES);
}

bool handle_taxonomy_page(Visit *visit, GError **error)
{
    g_auto(Page) page = page_open(visit);
    g_autoptr(GArray) totals = summary_taxonomy(&page);
    g_autoptr(GArray) classes = summary_classes(&page);
    view_set(page.view, "title", TEXT("Taxonomy"));
    view_set_count(page.view, "class_count", totals->len);
    if (totals->len)
        grow_tree(&page, totals, (Branch){.view = view_append(page.view, "tree")}, TREE_NODES);
    View *chart = chart_new(page.view, "Largest classes, by direct instances");
    chart_add_tallies(&page, chart, classes, 0, SUMMARY_TOP, AS_CLASS);
    view_set(chart, "more", TEXT("class/"));
    return page_send(&page, "taxonomy", error);
}

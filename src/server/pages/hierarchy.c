#include "server/pages/hierarchy.h"

typedef struct {
    size_t first_edge, edge_count; /* to its parents */
    TermId counted;                /* the last instance that was counted in it */
} Node;

typedef struct {
    GArray *totals; /* of Tally, in step with `nodes` */
    Node *nodes;
    RowList edges;   /* child, parent; first as ids, then as places in `nodes` */
    GArray *pending; /* of places */
} Hierarchy;

static int compare_ids(const void *left, const void *right)
{
    const Tally *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

const Tally *hierarchy_find(const GArray *totals, TermId class)
{
    return totals->len ? bsearch(&(Tally){.id = class}, totals->data, totals->len, sizeof(Tally), compare_ids)
                       : NULL;
}

static uint32_t place_of(const Hierarchy *hierarchy, const Tally *total)
{
    return (uint32_t)(total - (const Tally *)hierarchy->totals->data);
}

static void read_edges(Hierarchy *hierarchy, Page *page)
{
    g_auto(RowList) classes = {0};
    g_auto(RowList) scratch = {0};
    Selection edges = select_one(ORDER_PSO, page->relations[ROLE_SUBCLASS_OF]);
    for (Scan scan = reading_scan(&page->reading, edges); scan_next(&scan);)
        for (size_t i = 0; i < scan.window.count; i++) {
            TermId child = scan.window.column[1][i], parent = scan.window.column[2][i];
            row_list_add(&hierarchy->edges, (Row){{child, parent}});
            row_list_add(&classes, (Row){{child}});
            row_list_add(&classes, (Row){{parent}});
        }
    row_list_sort(&classes, 1, &scratch);
    row_list_drop_duplicates(&classes);
    for (size_t i = 0; i < classes.count; i++)
        g_array_append_vals(hierarchy->totals, &(Tally){.id = classes.rows[i].at[0]}, 1);
}

static void link_nodes(Hierarchy *hierarchy)
{
    hierarchy->nodes = g_new0(Node, hierarchy->totals->len);
    for (size_t i = 0; i < hierarchy->edges.count; i++) {
        uint32_t *ends = hierarchy->edges.rows[i].at;
        for (size_t end = 0; end < 2; end++)
            ends[end] = place_of(hierarchy, hierarchy_find(hierarchy->totals, ends[end]));
        Node *child = &hierarchy->nodes[ends[0]];
        if (!child->edge_count++)
            child->first_edge = i;
    }
}

/* In the class and all above it, but once in each. */
static void count_instance(Hierarchy *hierarchy, TermId instance, uint32_t place)
{
    GArray *pending = g_array_append_val(hierarchy->pending, place);
    while (pending->len) {
        place = g_array_index(pending, uint32_t, pending->len - 1);
        g_array_set_size(pending, pending->len - 1);
        Node *node = &hierarchy->nodes[place];
        if (node->counted == instance)
            continue;
        node->counted = instance;
        g_array_index(hierarchy->totals, Tally, place).count++;
        for (size_t i = 0; i < node->edge_count; i++)
            g_array_append_val(pending, hierarchy->edges.rows[node->first_edge + i].at[1]);
    }
}

GArray *hierarchy_count_instances(Page *page)
{
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(uint32_t));
    Hierarchy hierarchy = {g_array_new(false, false, sizeof(Tally)), .pending = pending};
    read_edges(&hierarchy, page);
    link_nodes(&hierarchy);
    Scan scan = reading_scan(&page->reading, select_one(ORDER_PSO, page->class_relation));
    while (hierarchy.edges.count && scan_next(&scan))
        for (size_t i = 0; i < scan.window.count; i++) {
            const Tally *class = hierarchy_find(hierarchy.totals, scan.window.column[2][i]);
            if (class)
                count_instance(&hierarchy, scan.window.column[1][i], place_of(&hierarchy, class));
        }
    g_free(hierarchy.nodes);
    row_list_clear(&hierarchy.edges);
    return hierarchy.totals;
}

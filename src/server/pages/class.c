/* A class's page, and the list of all classes. */
#include "server/pages/chart.h"
#include "server/pages/hierarchy.h"
#include "server/pages/pages.h"
#include "server/pages/subject.h"
#include "server/pages/summary.h"
#include "server/pages/taxonomy.h"

static void add_instances(Page *page, TermId class, uint64_t total)
{
    Row rows[PAGE_ITEMS];
    size_t count = reading_rows(&page->reading, select_two(ORDER_POS, page->class_relation, class),
                                page_offset(page), PAGE_ITEMS, rows);
    for (size_t i = 0; i < count; i++)
        view_append_link(page->view, "instances", link_to(page, rows[i].at[2], AS_ENTITY));
    view_set_count(page->view, "total", total);
    Term term = page_term(page, class);
    page_add_pager(page, address_of(page, &term, AS_CLASS), total);
}

static bool fill_class(Page *page, TermId id, G_GNUC_UNUSED GError **error)
{
    uint64_t direct = reading_count(&page->reading, select_two(ORDER_POS, page->class_relation, id));
    g_autoptr(GArray) totals = summary_taxonomy(page);
    g_autoptr(GArray) relations = summary_class_relations(page, id);
    const Tally *total = hierarchy_find(totals, id);
    if (total && total->count > direct)
        view_set_count(page->view, "total_below", total->count);
    add_instances(page, id, direct);
    if (relations->len)
        chart_add_tallies(page, chart_new(page->view, "Most used relations"), relations, 0, SUMMARY_TOP,
                          AS_RELATION);
    taxonomy_add_place(page, totals, id);
    subject_add_merged_names(page, id, MERGED_CLASS);
    Link entity = link_to(page, id, AS_ENTITY);
    if (entity.is_node && reading_first(&page->reading, select_two(ORDER_SPO, id, page->class_relation)))
        view_set(page->view, "as_entity", entity.address);
    return true;
}

static bool is_class(Page *page, TermId id)
{
    TermId subclass_of = page->relations[ROLE_SUBCLASS_OF];
    return reading_first(&page->reading, select_two(ORDER_POS, page->class_relation, id)) ||
           reading_first(&page->reading, select_two(ORDER_POS, subclass_of, id)) ||
           reading_first(&page->reading, select_two(ORDER_SPO, id, subclass_of));
}

bool handle_class_page(Visit *visit, GError **error)
{
    static const SubjectPage class = {AS_CLASS, MERGED_CLASS, "class", is_class, fill_class};
    g_auto(Page) page = page_open(visit);
    if (subject_is_named(&page))
        return subject_page_answer(&page, &class, error);
    g_autoptr(GArray) classes = summary_classes(&page);
    return chart_send_ranking(&page, "Classes", "By direct instances", classes, AS_CLASS, error);
}

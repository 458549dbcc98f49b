/* A relation's page, and the list of all relations. */
#include "server/pages/chart.h"
#include "server/pages/pages.h"
#include "server/pages/subject.h"
#include "server/pages/summary.h"

enum { EXAMPLES = 12 };

static void add_values(Page *page, TermId relation)
{
    g_autoptr(GArray) values = summary_values(page, relation);
    View *chart = chart_new(page->view, "Most frequent values");
    const Tally *items = (const Tally *)values->data;
    for (guint i = 0; i < values->len; i++) {
        Link link = link_to_object(page, relation, items[i].id);
        if (!link.is_node && relation != page->class_relation)
            link.address = address_of_statements(page, NO_ID, relation, items[i].id);
        chart_add_bar(page, chart, link, items[i].count, items[0].count);
    }
}

static void add_examples(Page *page, TermId relation)
{
    Row rows[EXAMPLES];
    size_t count = reading_rows(&page->reading, select_one(ORDER_PSO, relation), 0, EXAMPLES, rows);
    for (size_t i = 0; i < count; i++) {
        View *row = view_append(page->view, "rows");
        view_append_link(row, "cells", link_to(page, rows[i].at[1], AS_ENTITY));
        view_append_link(row, "cells", link_to_object(page, relation, rows[i].at[2]));
    }
    view_set(page->view, "all", address_of_statements(page, NO_ID, relation, NO_ID));
}

static bool fill_relation(Page *page, TermId id, G_GNUC_UNUSED GError **error)
{
    View *view = page->view;
    chart_add_figure(page, view, "statements", reading_count(&page->reading, select_one(ORDER_PSO, id)),
                     NULL);
    chart_add_figure(page, view, "subjects", summary_distinct(page, select_one(ORDER_PSO, id)), NULL);
    chart_add_figure(page, view, "distinct values", summary_distinct(page, select_one(ORDER_POS, id)), NULL);
    add_values(page, id);
    add_examples(page, id);
    subject_add_merged_names(page, id, MERGED_RELATION);
    return true;
}

static bool is_relation(Page *page, TermId id)
{
    return reading_first(&page->reading, select_one(ORDER_PSO, id));
}

bool handle_relation_page(Visit *visit, GError **error)
{
    static const SubjectPage relation = {AS_RELATION, MERGED_RELATION, "relation", is_relation,
                                         fill_relation};
    g_auto(Page) page = page_open(visit);
    if (subject_is_named(&page))
        return subject_page_answer(&page, &relation, error);
    g_autoptr(GArray) relations = summary_relations(&page);
    return chart_send_ranking(&page, "Relations", "By statements", relations, AS_RELATION, error);
}

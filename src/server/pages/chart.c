#include "server/pages/chart.h"

#include "base/resource.h"

View *chart_new(View *parent, const char *title)
{
    View *chart = view_append(parent, "charts");
    view_set(chart, "caption", text_of(title));
    return chart;
}

void chart_cite(Page *page, View *chart, const char *name)
{
    Text query = resource_text(page_format(page, "sparql-examples/%s.rq", name).data);
    g_autofree char *escaped = g_uri_escape_string(query.data, NULL, false);
    view_set(chart, "cited", text_of(name));
    view_set(chart, "cited_query", page_format(page, "%s", escaped));
}

void chart_add_bar(Page *page, View *chart, Link label, uint64_t count, uint64_t largest)
{
    View *bar = view_append_link(chart, "bars", label);
    view_set_count(bar, "count", count);
    /* Even the smallest share shows. */
    unsigned thousandths = count ? (unsigned)MAX(count * 1000 / largest, 5) : 0;
    view_set(bar, "percent", page_format(page, "%u.%u", thousandths / 10, thousandths % 10));
}

void chart_add_tallies(Page *page, View *chart, const GArray *tallies, size_t offset, size_t limit,
                       PageKind kind)
{
    const Tally *items = (const Tally *)tallies->data;
    for (size_t i = offset; i < MIN(tallies->len, offset + limit); i++)
        chart_add_bar(page, chart, link_to(page, items[i].id, kind), items[i].count, items[0].count);
}

void chart_add_figure(Page *page, View *parent, const char *caption, uint64_t count, const char *path)
{
    View *figure = view_append(parent, "figures");
    view_set(figure, "caption", text_of(caption));
    view_set_count(figure, "count", count);
    view_set(figure, "href", path ? page_format(page, "%s%s", page->root.data, path) : TEXT(""));
}

bool chart_send_ranking(Page *page, const char *title, const char *caption, const GArray *tallies,
                        PageKind kind, GError **error)
{
    view_set(page->view, "title", text_of(title));
    view_set_count(page->view, "total", tallies->len);
    chart_add_tallies(page, chart_new(page->view, caption), tallies, page_offset(page), PAGE_ITEMS, kind);
    page_add_pager(page, TEXT("./"), tallies->len);
    return page_send(page, "ranking", error);
}

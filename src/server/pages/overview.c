/* The pages about the KB as a whole: home and statistics. */
#include "server/dumps.h"
#include "server/pages/analyses.h"
#include "server/pages/chart.h"
#include "server/pages/crawl.h"
#include "server/pages/pages.h"
#include "server/pages/summary.h"

enum { SHOWN_SEEDS = 6, STARTING_POINTS = 12, CHART_BARS = 15, MAX_LAYERS = 50 };

static void add_sizes(Page *page, const GArray *relations, const GArray *classes)
{
    chart_add_figure(page, page->view, "entities with facts", summary_entity_count(page), "statistics");
    chart_add_figure(page, page->view, "triples", summary_total(relations), "statements");
    chart_add_figure(page, page->view, "relations", relations->len, PROPERTY_PATH);
    chart_add_figure(page, page->view, "classes", classes->len, "class/");
}

static void add_starting_points(Page *page, const GArray *classes)
{
    Row seeds[SHOWN_SEEDS];
    size_t count = reading_rows(&page->reading, select_two(ORDER_POS, page->relations[ROLE_LAYER], ZERO_ID),
                                0, SHOWN_SEEDS, seeds);
    for (size_t i = 0; i < count; i++)
        view_append_link(page->view, "seeds", link_to(page, seeds[i].at[2], AS_ENTITY));
    view_set(page->view, "has_seeds", count ? TEXT("yes") : TEXT(""));
    g_autoptr(GArray) known = summary_best_known(page);
    if (known->len)
        chart_add_tallies(page, chart_new(page->view, "Most linked entities"), known, 0, STARTING_POINTS,
                          AS_ENTITY);
    if (!classes->len)
        return;
    View *chart = chart_new(page->view, "Largest classes");
    chart_add_tallies(page, chart, classes, 0, STARTING_POINTS, AS_CLASS);
    view_set(chart, "more", TEXT("class/"));
}

static void add_imprint(Page *page)
{
    Text licence = page_setting(page, SETTING_LICENCE);
    view_set(page->view, "creator", page_setting(page, SETTING_CREATOR));
    view_set(page->view, "licence", licence);
    view_set(page->view, "licence_address", web_address(licence));
    view_set(page->view, "base", page_setting(page, SETTING_BASE));
    view_set(page->view, "modified",
             page_date(page, store_modified(page->visit->site->store) / G_USEC_PER_SEC, "%-d %B %Y"));
    for (const DumpKind *kind = dump_kinds; kind < dump_kinds + DUMP_KIND_COUNT; kind++) {
        View *view = view_append(page->view, "dumps");
        view_set(view, "file", text_of(kind->file));
        view_set(view, "detail", text_of(kind->description));
    }
}

bool handle_home_page(Visit *visit, GError **error)
{
    g_auto(Page) page = page_open(visit);
    g_autoptr(GArray) relations = summary_relations(&page);
    g_autoptr(GArray) classes = summary_classes(&page);
    view_set(page.view, "is_home", TEXT("yes"));
    add_sizes(&page, relations, classes);
    add_starting_points(&page, classes);
    add_imprint(&page);
    return add_crawl_progress(&page, error) && page_send(&page, "home", error);
}

static uint64_t largest_count(const GArray *tallies)
{
    uint64_t largest = 0;
    for (guint i = 0; i < tallies->len; i++)
        largest = MAX(largest, g_array_index(tallies, Tally, i).count);
    return largest;
}

static void chart_sizes(Page *page)
{
    g_autoptr(GArray) sizes = summary_sizes(page);
    View *chart = chart_new(page->view, "Entities by number of facts");
    chart_cite(page, chart, "report-sizes");
    for (guint i = 0; i < sizes->len; i++) {
        const Tally *size = &g_array_index(sizes, Tally, i);
        Text range = size->id == 1 ? TEXT("1") : page_format(page, "%u to %u", size->id, 2 * size->id - 1);
        chart_add_bar(page, chart, (Link){.text = range}, size->count, largest_count(sizes));
    }
}

static void chart_layers(Page *page)
{
    TermId relation = page->relations[ROLE_LAYER];
    g_autoptr(GArray) layers = reading_tally(&page->reading, select_one(ORDER_POS, relation), MAX_LAYERS);
    View *chart = chart_new(page->view, "Entities by distance from the seed");
    chart_cite(page, chart, "report-growth");
    for (guint i = 0; i < layers->len; i++) {
        const Tally *layer = &g_array_index(layers, Tally, i);
        Text number = link_to(page, layer->id, AS_ENTITY).text;
        Link label = {page_format(page, "Layer %.*s", TEXT_ARGS(number)),
                      .address = address_of_statements(page, NO_ID, relation, layer->id)};
        chart_add_bar(page, chart, label, layer->count, largest_count(layers));
    }
}

static void chart_largest(Page *page, const GArray *relations, const GArray *classes)
{
    View *chart = chart_new(page->view, "Largest classes");
    chart_add_tallies(page, chart, classes, 0, CHART_BARS, AS_CLASS);
    chart_cite(page, chart, "report-classes");
    view_set(chart, "more", TEXT("class/"));

    g_autoptr(GArray) facts = g_array_new(false, false, sizeof(Tally));
    for (guint i = 0; i < relations->len && facts->len < CHART_BARS; i++)
        if (page_is_fact(page, g_array_index(relations, Tally, i).id))
            g_array_append_vals(facts, &g_array_index(relations, Tally, i), 1);
    chart = chart_new(page->view, "Most used relations");
    chart_add_tallies(page, chart, facts, 0, CHART_BARS, AS_RELATION);
    chart_cite(page, chart, "report-relations");
    view_set(chart, "more", TEXT(PROPERTY_PATH));
}

bool handle_statistics_page(Visit *visit, GError **error)
{
    g_auto(Page) page = page_open(visit);
    g_autoptr(GArray) relations = summary_relations(&page);
    g_autoptr(GArray) classes = summary_classes(&page);
    view_set(page.view, "title", TEXT("Statistics"));
    add_sizes(&page, relations, classes);
    chart_largest(&page, relations, classes);
    chart_sizes(&page);
    chart_layers(&page);
    add_analyses(&page);
    return page_send(&page, "statistics", error);
}

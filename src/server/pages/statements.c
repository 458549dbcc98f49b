/* The statements that have a given subject, relation or object, a page at a time. */
#include "server/pages/link.h"
#include "server/pages/pages.h"

static const char *const place_names[ROW_COLUMNS] = {"subject", "relation", "object"};

static Link link_at(Page *page, const TermId *triple, Place place)
{
    if (place == PLACE_OBJECT)
        return link_to_object(page, triple[PLACE_PREDICATE], triple[place]);
    return link_to(page, triple[place], place == PLACE_PREDICATE ? AS_RELATION : AS_ENTITY);
}

static void add_rows(Page *page, Selection selection)
{
    Row rows[PAGE_ITEMS];
    size_t count = reading_rows(&page->reading, selection, page_offset(page), PAGE_ITEMS, rows);
    for (size_t i = 0; i < count; i++) {
        TermId triple[ROW_COLUMNS];
        for (size_t column = 0; column < ROW_COLUMNS; column++)
            triple[order_places[selection.order][column]] = rows[i].at[column];
        View *row = view_append(page->view, "rows");
        for (Place place = 0; place <= PLACE_OBJECT; place++)
            view_append_link(row, "cells", link_at(page, triple, place));
    }
}

bool handle_statements_page(Visit *visit, GError **error)
{
    g_auto(Page) page = page_open(visit);
    TermId given[ROW_COLUMNS] = {0};
    unsigned places = 0;
    for (Place place = 0; place <= PLACE_OBJECT; place++) {
        Term term = address_parameter(&page, place_names[place]);
        if (term.kind == TERM_NONE)
            continue;
        given[place] = txn_id(visit->txn, &term);
        if (!given[place])
            return txn_check(visit->txn, error) &&
                   fail(error, ERROR_NOT_FOUND, "the knowledge base has no such %s", place_names[place]);
        places |= 1u << place;
        view_set(view_append_link(page.view, "given", link_at(&page, given, place)), "place",
                 text_of(place_names[place]));
    }
    if (given[PLACE_SUBJECT] && given[PLACE_OBJECT] && !given[PLACE_PREDICATE])
        return fail(error, ERROR_USAGE, "a subject and an object need a relation too");

    Selection selection = {.order = order_for(places)};
    selection.length = order_prefix_length(selection.order, places);
    for (size_t column = 0; column < selection.length; column++)
        selection.prefix.at[column] = given[order_places[selection.order][column]];
    if (!reading_rows(&page.reading, selection, 0, 1, &(Row){0}))
        page_read_all_graphs(&page);
    uint64_t total = reading_count(&page.reading, selection);
    view_set(page.view, "title", TEXT("Statements"));
    view_set_count(page.view, "total", total);
    add_rows(&page, selection);
    page_add_pager(&page, address_of_statements(&page, given[0], given[1], given[2]), total);
    return page_send(&page, "statements", error);
}

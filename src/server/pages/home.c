#include "kb/vocabulary.h"
#include "server/pages/page.h"
#include "server/pages/pages.h"

enum { MAX_STARTING_POINTS = 12 };

/* Adds the subjects of the first matches, and says whether there were any. */
static bool add_starting_points(Visit *visit, View *view, const Quad *pattern)
{
    g_autoptr(Matches) matches = txn_match(visit->txn, pattern, MATCH_ONE_GRAPH);
    size_t count = 0;
    for (const Quad *quad; count < MAX_STARTING_POINTS && (quad = matches_next(matches)); count++)
        page_set_term(visit, view_append(view, "starting_points"), &quad->subject);
    return count > 0;
}

bool handle_home_page(Visit *visit, GError **error)
{
    g_autoptr(Vocabulary) vocabulary = vocabulary_new(visit->txn);
    View *view = page_view_new(visit, TEXT(""));
    view_set_count(view, "triple_count", txn_count(visit->txn, &(Quad){0}, MATCH_ONE_GRAPH));
    Quad seeds = {.predicate = vocabulary->bfs_layer,
                  .object = term_typed(TEXT("0"), TEXT(XSD_NS "integer"))};
    if (!add_starting_points(visit, view, &seeds))
        add_starting_points(visit, view, &(Quad){.predicate = vocabulary->label});
    return page_send(visit, "home", view, error);
}

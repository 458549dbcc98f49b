/* Bar charts and headline figures, for web/chart.html and web/figures.html. */
#pragma once

#include "server/pages/link.h"

/* Adds a chart to the list "charts" of `parent`, and gives it. Setting its "more" adds a link. */
View *chart_new(View *parent, const char *title);

/* Links the chart to sparql-examples/NAME.rq in the editor. */
void chart_cite(Page *page, View *chart, const char *name);

/* The bar of `largest` fills the width. */
void chart_add_bar(Page *page, View *chart, Link label, uint64_t count, uint64_t largest);

/* A bar for each of up to `limit` tallies from `offset` on, which come largest first. */
void chart_add_tallies(Page *page, View *chart, const GArray *tallies, size_t offset, size_t limit,
                       PageKind kind);

/* Adds to the list "figures" of `parent`. `path` leads from the root to the details, or is NULL. */
void chart_add_figure(Page *page, View *parent, const char *caption, uint64_t count, const char *path);

/* Sends a page that charts all the tallies, some at a time. */
bool chart_send_ranking(Page *page, const char *title, const char *caption, const GArray *tallies,
                        PageKind kind, GError **error);

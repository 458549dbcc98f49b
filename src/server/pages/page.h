/* What all pages share. A page's handler fills a view and sends it with a template from web/:
 *
 *     g_auto(Page) page = page_open(visit);
 *     view_set(page.view, "title", TEXT("Example"));
 *     return page_send(&page, "example", error);
 *
 * Links are relative, so that they work under any path prefix. link.h makes them, and chart.h draws.
 */
#pragma once

#include "kb/settings.h"
#include "search/reading.h"
#include "server/site.h"

/* The relations to which pages give a meaning. */
typedef enum {
    ROLE_INSTANCE_OF,
    ROLE_LAYER,
    ROLE_PARENT,
    ROLE_TYPE,
    ROLE_SUBCLASS_OF,
    ROLE_COMMENT,
    ROLE_COUNT
} RelationRole;

typedef struct {
    Visit *visit;
    Arena *arena; /* the request's */
    View *view;   /* it starts with `root` and `site_title` */
    Text root;    /* leads from this page to the home page */

    /* The default graph, and the named graphs but those that gptkb itself keeps. */
    Reading reading;
    TermId relations[ROLE_COUNT]; /* NO_ID for those that the store lacks */
    TermId class_relation;        /* instanceOf; or rdf:type, where that is not used */
} Page;

Page page_open(Visit *visit);
void page_clear(Page *page);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Page, page_clear)

/* From here on, the page reads gptkb's own named graphs too. */
void page_read_all_graphs(Page *page);

/* Whether it says something of the world, unlike names, the crawl position and the mirror of instanceOf. */
bool page_is_fact(const Page *page, TermId relation);

/* The texts that these give last as long as the request. page_format()'s is followed by a NUL. */
Term page_term(Page *page, TermId id);
Text page_format(Page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
Text page_date(Page *page, int64_t unix_seconds, const char *format);

/* Empty if the setting has no value. */
Text page_setting(Page *page, Setting setting);

/* The parameter as valid UTF-8, or empty. */
Text page_parameter(Page *page, const char *name);

/* Cut, with an ellipsis, if it has more characters than that. */
Text page_shorten(Page *page, Text text, size_t characters);

enum { PAGE_ITEMS = 100 };

/* How many items of a long list come before those that the parameter `page` asks for. */
uint64_t page_offset(Page *page);

/* Fills web/pager.html for a list of `total` items at `address`. */
void page_add_pager(Page *page, Text address, uint64_t total);

/* These fail instead if the snapshot met damage while the view was filled. */
bool page_send(Page *page, const char *template, GError **error);
bool page_redirect(Page *page, Text address, GError **error);

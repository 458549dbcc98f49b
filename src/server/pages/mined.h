/* The pages of concepts, objects and materials. Their addresses are those of entities. */
#pragma once

#include "elicit/named_graph.h"
#include "server/pages/subject.h"

/* How to show what the address names, if it is one of these; the page then reads their graphs. Else NULL. */
const SubjectPage *mined_page_for(Page *page);

/* Sets `has_concepts` and `has_objects`, for the navigation. */
void mined_add_navigation(Page *page);

/* ---- Among these pages ---- */

bool fill_concept(Page *page, TermId id, GError **error);
bool fill_object(Page *page, TermId id, GError **error);
bool fill_material(Page *page, TermId id, GError **error);

/* The node's label, as a link to its page. */
Link mined_link(Page *page, NamedGraph *graph, const char *node);

/* Copies a string, which may be NULL, into the view. */
void mined_set(Page *page, View *view, const char *name, const char *text);

const char *mined_iri(Page *page, TermId id);

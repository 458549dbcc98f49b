/* The classes under rdfs:subClassOf. Loaded data may give a class several parents, and may have cycles. */
#pragma once

#include "server/pages/page.h"

/* See summary_taxonomy(), which remembers it. */
GArray *hierarchy_count_instances(Page *page);

/* The tally of `class` in such an array, or NULL. */
const Tally *hierarchy_find(const GArray *totals, TermId class);

/* The tree of classes. */
#pragma once

#include "server/pages/page.h"

/* Fills the list "place" with the classes above and below one. `totals` is summary_taxonomy(). */
void taxonomy_add_place(Page *page, const GArray *totals, TermId class);

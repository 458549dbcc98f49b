/* Counts over much of the store. Each is an array of Tally, to be unreferenced but not changed. The large
 * ones are remembered, and may trail a running crawl; see server/memo.h. */
#pragma once

#include "server/pages/page.h"

/* These come largest first. */
GArray *summary_relations(Page *page); /* all, by statements */
GArray *summary_classes(Page *page);   /* all, by direct instances */

enum { SUMMARY_TOP = 20 };

GArray *summary_best_known(Page *page);                    /* entities with facts, by links to them */
GArray *summary_values(Page *page, TermId relation);       /* its objects, by statements */
GArray *summary_class_relations(Page *page, TermId class); /* by the instances that have them */

/* How many subjects have 1 fact, 2 or 3, 4 to 7, and so on. The id is the least of the range. */
GArray *summary_sizes(Page *page);

/* The subjects that have facts. */
uint64_t summary_entity_count(Page *page);

/* How many values the column after the prefix takes. */
uint64_t summary_distinct(Page *page, Selection selection);

/* Every class of the taxonomy, ascending by id, with its distinct instances, those of subclasses included. */
GArray *summary_taxonomy(Page *page);

/* The sum of the counts. */
uint64_t summary_total(const GArray *tallies);

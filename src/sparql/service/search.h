/* The label search as a SERVICE, which is answered from the query's own snapshot:
 *
 *     SERVICE <urn:gptkb:search> {
 *         ?entity gptkbp:searchText "vann bush" ; gptkbp:searchLimit 10 ;
 *                 gptkbp:searchRank ?rank ; gptkbp:searchName ?name
 *     }
 */
#pragma once

#include "sparql/execute.h"

#define SEARCH_SERVICE "urn:gptkb:search"

/* What a SERVICE searches for, or NULL if it is no search. */
const Slot *service_search_text(const Pattern *service);

/* Like service_select(). */
bool service_search(const Pattern *service, Txn *txn, SearchIndex *index, Variables bound,
                    const Term *bound_rows, size_t bound_row_count, SolutionSink sink, void *context,
                    GError **error);

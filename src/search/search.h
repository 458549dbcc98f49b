/* Finds things by name. Each word of the query must start a word of the name, whatever the case and the
 * accents. A name that is the whole query comes first; otherwise, the more links to a thing, the earlier.
 *
 * The index lives in memory. The first search builds it, and each later one brings it up to date with its
 * own snapshot, so answers never lag.
 */
#pragma once

#include "search/reading.h"

typedef struct SearchIndex SearchIndex;

/* It serves snapshots of one store, on any threads; or one write transaction, until that next writes. */
SearchIndex *search_index_new(void);
void search_index_free(SearchIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SearchIndex, search_index_free)

typedef struct {
    TermId entity;
    TermId name;    /* the literal that matched; or the entity, which has no label */
    uint64_t links; /* the triples that point at the entity */
} SearchHit;

enum { SEARCH_MAX_HITS = 10000 };

/* An array of SearchHit, with each entity once. Afterwards, ask txn_check(). */
GArray *search_find(SearchIndex *index, Reading *reading, Text query, size_t limit);

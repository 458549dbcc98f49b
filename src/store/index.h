/* The store by id, for the query engine. Many threads may read one transaction through this at once. */
#pragma once

#include "store/cursor.h"
#include "store/ids.h"
#include "store/store.h"

/* ---- Terms ---- */

/* NO_ID for a term that the store has never held. Many at once are faster. */
void txn_ids(Txn *txn, const Term *terms, size_t count, TermId *ids);
TermId txn_id(Txn *txn, const Term *term);

/* The terms are valid while `arena` is, and until the transaction writes or ends. NO_ID, a local id, and
 * any id after a failure give TERM_NONE. Many at once are much faster. */
void txn_terms(Txn *txn, const TermId *ids, size_t count, Arena *arena, Term *terms);

/* The id that the next IRI will get, unless it comes as a predicate. */
TermId txn_iri_end(Txn *txn);

/* ---- Graphs. NO_ID is the default graph. ---- */

/* The named graphs, as an ascending array of TermId. */
GArray *txn_graph_ids(Txn *txn);
bool txn_has_graph_id(Txn *txn, TermId graph);

/* ---- Triples ---- */

typedef enum { PLACE_SUBJECT, PLACE_PREDICATE, PLACE_OBJECT } Place;

/* Each is a stable sort of the one before by one place, which is how a write makes them. */
typedef enum { ORDER_SPO, ORDER_PSO, ORDER_OPS, ORDER_POS, ORDER_COUNT } Order;

/* The place in each column of an order's rows. */
extern const Place order_places[ORDER_COUNT][ROW_COLUMNS];

/* How many of an order's leading columns are among `places`, a set of 1 << Place. */
size_t order_prefix_length(Order order, unsigned places);

/* The first order that leads with as many of `places` as any does. */
Order order_for(unsigned places);

/* Reads the union of `graphs`, which are distinct. */
Cursor *txn_cursor(Txn *txn, Order order, const TermId *graphs, size_t graph_count);

typedef struct {
    double rows;
    double values; /* distinct, in the column after the prefix */
} Extent;

/* Estimates the rows that start with the first `length` columns of `prefix`, whose others are 0. */
Extent txn_extent(Txn *txn, Order order, TermId graph, Row prefix, size_t length);

/* Visits what a journal added to and removed from the default graph: latest write first, each in SPO order.
 */
typedef void (*JournalVisit)(void *context, Row triple, bool is_added);
void txn_journal_each(Txn *txn, const char *name, JournalVisit visit, void *context);

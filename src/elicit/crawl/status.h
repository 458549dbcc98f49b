/* How far a crawl has come, and what is behind an entity's facts. It reads a ledger from kb_open_ledger(),
 * and neither waits for a running crawl nor holds it up. Costs are in ledger_spending() and
 * ledger_accounts(). */
#pragma once

#include "llm/ledger.h"

/* The ledger stores these numbers. */
typedef enum {
    ENTITY_WAITING,  /* in the frontier, or not known to the crawl at all */
    ENTITY_HELD,     /* held back as part of a runaway series */
    ENTITY_ANSWERED, /* the model gave facts */
    ENTITY_UNKNOWN,  /* the model knows nothing */
    ENTITY_FAILED,   /* the question failed */
    ENTITY_IMPORTED, /* explored by another tool */
    ENTITY_STATE_COUNT
} EntityState;

/* A few words for a reader, such as "the model knows nothing". */
const char *entity_state_description(EntityState state);

typedef struct {
    int64_t entities[ENTITY_STATE_COUNT];
    int layer;            /* the deepest that was asked about */
    int64_t unclassified; /* phrases whose classification failed, and which count as literals */
} CrawlStatus;

/* All zero if the KB has no crawl. It reads running totals, so it is quick. */
bool crawl_status(Ledger *ledger, CrawlStatus *status, GError **error);

/* How many entities the model was asked about. */
int64_t crawl_status_asked(const CrawlStatus *status);

/* Gives the state of the entity with this rdfs:label, and visits each attempt at its facts, oldest first,
 * unless `visit` is NULL. It is an index look-up. */
bool crawl_provenance(Ledger *ledger, const char *label, EntityState *state, LedgerVisit visit, void *context,
                      GError **error);

/* The labels of the first `limit` entities that are ENTITY_HELD or ENTITY_FAILED. */
GPtrArray *crawl_entities_in_state(Ledger *ledger, EntityState state, int limit, GError **error);

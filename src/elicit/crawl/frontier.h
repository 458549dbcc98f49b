/* The entities that the crawl has discovered, and the order in which it asks about them: by layer, and
 * within a layer by discovery. All calls belong inside a transaction of the ledger. */
#pragma once

#include "elicit/crawl/status.h"
#include "elicit/crawl/tables.h"
#include "elicit/crawl/verdicts.h"

typedef struct {
    int64_t id; /* 0 for no entity */
    int layer;
    char *label;
} Entity;

/* The entity in whose facts a phrase first stood. */
typedef struct {
    int64_t id;
    int64_t series; /* the series that it belongs to, or would begin */
    int layer;
    Text label;
} Parent;

typedef struct Frontier Frontier;

/* It makes the crawl's tables if need be, and loads the verdicts. */
Frontier *frontier_open(Ledger *ledger, GError **error);
void frontier_close(Frontier *frontier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Frontier, frontier_close)

/* Valid as long as the frontier is. What is added below is settled in them, but not saved. */
Verdicts *frontier_verdicts(Frontier *frontier);

/* A seed that is known already moves to layer 0. `labels` ends in NULL. */
bool frontier_add_seeds(Frontier *frontier, const char *const *labels, GError **error);

/* The entity waits, or is held back if it continues a runaway series. */
bool frontier_add_child(Frontier *frontier, const Parent *parent, Text label, Origin origin, GError **error);

bool frontier_add_imported(Frontier *frontier, Text label, int layer, EntityState state, GError **error);

/* The ENTITY_IMPORTED with this label, if there is one. Its label is left NULL. */
bool frontier_find_imported(Frontier *frontier, Text label, Entity *entity, GError **error);

/* Puts those that are ENTITY_HELD or ENTITY_FAILED back to waiting. */
bool frontier_release(Frontier *frontier, EntityState state, GError **error);

/* Releases the series that are held, and holds no more in this run. */
bool frontier_follow_series(Frontier *frontier, GError **error);

/* The waiting entity that follows `previous`, which may be zeroed. The caller frees its label. */
bool frontier_next(Frontier *frontier, const Entity *previous, Entity *next, GError **error);

bool frontier_count_waiting(Frontier *frontier, int64_t max_layer, int64_t *count, GError **error);

bool frontier_set_state(Frontier *frontier, const Entity *entity, EntityState state, GError **error);

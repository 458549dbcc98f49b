/* Takes over another tool's crawl, so that ours goes on from its frontier and pays for nothing twice.
 *
 * It writes only to the ledger: the importer stores the facts, labels and positions. Give the entities
 * before the literals, and those that were explored first: a label that is known already is skipped.
 */
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef struct Handover Handover;

/* The KB's folder must exist. Fails with ERROR_BUSY while a crawl runs. */
Handover *handover_begin(const char *path, GError **error);

/* Rolls back unless committed. */
void handover_free(Handover *handover);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Handover, handover_free)

/* An entity that was asked about, or else waits in the frontier. `layer` is 0 if it is not known.
 * An explored one that waits in this KB's own frontier is still asked. */
bool handover_add_entity(Handover *handover, Text label, int layer, bool is_explored, GError **error);

/* A phrase that is known not to be a named entity. */
bool handover_add_literal(Handover *handover, Text phrase, GError **error);

/* A phrase that is yet to be classified, and that the store has as a literal. `parent` is the explored entity
 * that used it; without one it is skipped. Give these layer by layer. */
bool handover_add_unclassified(Handover *handover, Text phrase, Text parent, GError **error);

/* Call it after the store's commit. */
bool handover_commit(Handover *handover, GError **error);

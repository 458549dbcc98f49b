/* Grows a hierarchy by asking a model: algorithm 1 of the paper, for many concepts at a time. */
#pragma once

#include "elicit/concepts/hierarchy.h"
#include "elicit/inquiry.h"

/* The concepts that are still to be explored, shallowest first. */
GPtrArray *hierarchy_frontier(Hierarchy *hierarchy);

/* Explores until nothing is left or the inquiry stops, and saves to the KB at `path` after each wave.
 * After a stop, `hierarchy` may hold part of a wave that the KB does not. */
bool hierarchy_grow(Hierarchy *hierarchy, Inquiry *inquiry, bool is_pairwise, const char *path,
                    GError **error);

/* Exact search for the vectors with the highest cosine. */
#pragma once

#include "base/error.h"
#include "base/progress.h"
#include "embed/vectors.h"

#define NO_NEIGHBOUR UINT32_MAX

typedef struct {
    uint32_t index; /* of a candidate, or NO_NEIGHBOUR */
    float cosine;
} Neighbour;

typedef struct {
    const Vectors *queries;
    const Vectors *candidates; /* of the same width; NULL for the queries that come earlier */
    const float *floors;       /* for each query, the cosine that a neighbour must exceed; or NULL */
    size_t count;              /* of neighbours for each query, at least 1 */
    Progress *progress;        /* or NULL */
} NearestSearch;

/* The neighbours of each query in turn, nearest first; of equals, the earlier. It uses all cores. */
Neighbour *nearest_find(const NearestSearch *search, GError **error);

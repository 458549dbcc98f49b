/* What a condition on one variable says about ids, without any term being read. */
#pragma once

#include "sparql/engine/run.h"

enum { MAX_ID_RANGES = 4 };

/* Ascending and apart. Each is from `low` up to, but without, `high`. */
typedef struct {
    size_t count;
    struct {
        TermId low, high;
    } items[MAX_ID_RANGES];
} IdRanges;

#define ALL_IDS ((IdRanges){1, {{NO_ID, UINT32_MAX}}})

static inline bool id_ranges_have(const IdRanges *ranges, TermId id)
{
    bool has = false;
    for (size_t i = 0; i < ranges->count; i++)
        has |= id_in(id, ranges->items[i].low, ranges->items[i].high);
    return has;
}

static inline bool id_ranges_are_all(const IdRanges *ranges)
{
    return ranges->count == 1 && ranges->items[0].high - ranges->items[0].low == UINT32_MAX;
}

/* It may have more than the true intersection, if that has too many ranges. */
IdRanges id_ranges_intersection(const IdRanges *a, const IdRanges *b);

typedef struct {
    IdRanges passing;  /* a FILTER keeps these for certain */
    IdRanges possible; /* and none outside these */
} IdTest;

/* For a condition that mentions one variable. */
IdTest id_test_of(Run *run, const Expression *condition);

/* For a comparison of two variables: TRUTH_ERROR if their ids do not settle it. */
Truth id_compare(ExpressionKind kind, TermId a, TermId b);

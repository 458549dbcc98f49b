/* One thread's state of one aggregate, for all groups. */
#pragma once

#include "sparql/engine/id_set.h"
#include "sparql/engine/steps.h"

typedef struct {
    Run *run;
    const AggregatePlan *plan;
    bool is_ungrouped;
    uint64_t *counts; /* for COUNT, by group */
    size_t capacity;
    Accumulators *accumulators; /* for the others */
    KeySet distinct_rows;       /* for DISTINCT: group and arguments; they are counted or added at the end */
    IdSet *distinct_ids;        /* in its place, for an ungrouped COUNT(DISTINCT ?x) */
    const TermId **columns;
} Aggregator;

void aggregator_init(Aggregator *aggregator, Run *run, const AggregatePlan *plan, bool is_ungrouped);
void aggregator_clear(Aggregator *aggregator);

/* `groups` has the number of each row's group, each less than `group_count`. */
void aggregator_add(Aggregator *aggregator, const Batch *batch, const uint32_t *groups, size_t group_count,
                    const TermId *weights);

/* Uses `other` up. Its group i is group `groups[i]` here. */
void aggregator_merge(Aggregator *aggregator, Aggregator *other, const uint32_t *groups,
                      size_t other_group_count, size_t group_count);

void aggregator_finish(Aggregator *aggregator, size_t group_count, TermId *results);

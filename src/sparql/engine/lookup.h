/* Joins batches with a table in memory. */
#pragma once

#include "sparql/engine/key_set.h"
#include "sparql/engine/pipeline.h"

typedef struct {
    Table table;
    Variables variables; /* of its columns */
    bool needs_overlap;  /* as for MINUS: rows match only if both bind some variable */

    /* The index, on those columns that the input may bind and that every row of the table does. */
    size_t key_count;
    Variable *keys;
    KeySet key_set;
    uint32_t *first_rows, *next_rows; /* by key number, and by row; chains end with NO_KEY */
} Lookup;

/* Once the table is filled. `input` is what the batches may bind. */
void lookup_index(Lookup *lookup, VariableSet input);

/* Frees the table and the index. */
void lookup_clear(Lookup *lookup);

/* Adds to the stage's output the matches of the given `rows`, or with NULL of all. Threads may share it. */
bool lookup_join(const Lookup *lookup, Stage *stage, const Batch *batch, const uint32_t *rows, size_t count);

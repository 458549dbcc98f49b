/* Quads on their way into the store: first as terms in a QuadBatch, then as rows of a Changes. */
#pragma once

#include "store/internal.h"
#include "store/term_table.h"

/* Copied quads. One thread can fill it while another numbers the terms of the one before. */
typedef struct QuadBatch QuadBatch;

QuadBatch *quad_batch_new(void);
void quad_batch_free(QuadBatch *batch);

/* Gives whether the batch is now full. */
bool quad_batch_add(QuadBatch *batch, const Quad *quad);

/* Until they are resolved, the graph and the rows hold numbers of Changes.terms plus one, or inline ids. */
typedef struct {
    uint32_t graph;
    RowList rows;
} GraphRows;

struct Changes {
    TermTable terms;
    GPtrArray *graphs; /* of GraphRows */
    GHashTable *graphs_by_number;
    QuadBatch *batch;
    size_t count;
};

/* Moves the batch's quads into the changes. */
void changes_take_batch(Changes *changes, QuadBatch *batch);

/* Turns numbers into ids. With `create` it stores new terms; without, it drops the rows that have any. */
void changes_resolve(Changes *changes, Txn *txn, bool create);

void changes_reset(Changes *changes);

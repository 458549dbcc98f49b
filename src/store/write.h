/* The one write path, by id. */
#pragma once

#include "store/index.h"
#include "store/tree.h"

typedef enum { STEP_INSERT, STEP_REMOVE, STEP_CREATE_GRAPH, STEP_DROP_GRAPH } StepKind;

/* Inserts or removes rows of subject, predicate and object, and gives how many changed anything. The list
 * is left empty. */
uint64_t write_rows(Txn *txn, StepKind kind, TermId graph, RowList *rows);

/* The same for the rows of an SPO tree, which may be the graph's own, in bounded memory. */
uint64_t write_tree_rows(Txn *txn, StepKind kind, TermId graph, Tree source);

/* The number of triples. A graph that does not exist has none. */
uint64_t graph_size(Txn *txn, TermId graph);

/* Creates the graph if need be. */
void graph_set_size(Txn *txn, TermId graph, uint64_t size);

void graph_drop(Txn *txn, TermId graph);

/* Records a step, with its sorted rows, if the transaction keeps a journal. */
void journal_record(Txn *txn, StepKind kind, TermId graph, const RowList *rows);

/* A tree is a sorted set of rows that takes small writes cheaply.
 *
 * Putting 1,000 scattered rows into the main level of a large tree would rewrite 1,000 blocks. So a small
 * write goes to a small level, and a level that is full passes a slice of neighbouring rows down. A row is
 * in the tree if an odd number of levels have it: adding and removing are the same operation, and a row
 * that meets itself on its way down vanishes. The upper levels hold a few percent of the rows at most.
 */
#pragma once

#include "store/cursor.h"
#include "store/level.h"

/* The first tables are the Order values, with a tree for each graph. */
enum { TABLE_TERM_HASHES = 4, TABLE_JOURNAL };

enum { MAIN_DEPTH = 3, LEVEL_COUNT };

typedef struct {
    uint64_t sizes[LEVEL_COUNT];
    Row next_slices[LEVEL_COUNT];
} TreeState;

TreeState tree_state(Txn *txn, Tree tree);

/* Adds those of the sorted `rows` that the tree lacks, and removes those that it has. */
void tree_toggle(Txn *txn, Tree tree, const Row *rows, size_t count);

void tree_clear(Txn *txn, Tree tree);

/* Reads the union of the table's trees for `graphs`, which are distinct. */
Cursor *cursor_new(Txn *txn, unsigned table, const TermId *graphs, size_t graph_count);

/* The four questions of Algorithm 2. Each function asks many at once, and returns when all are answered.
 *
 * A question shows one node and a bounded number of its children, never a whole subtree. An answer that fails
 * its check is asked for again; in the end the class stays at the node that it has reached.
 */
#pragma once

#include "consolidate/class_tree.h"
#include "consolidate/step_run.h"

/* A class on its way down the tree. */
typedef struct {
    ClassNode *class;
    int score;        /* from 1, the most general, to 10 */
    ClassNode *node;  /* the lowest that it is known to be under */
    bool has_arrived; /* no child of `node` takes it */
} Insertion;

/* Classes to put under one node. */
typedef struct {
    ClassNode *node;
    GPtrArray *classes;
    size_t waiting; /* for a later update of the node */
} Addition;

/* Gives the root its first children. Fails with ERROR_NOT_FOUND if the model has no usable answer. */
bool ask_for_seed(StepRun *run, ClassTree *tree, GError **error);

/* These take arrays of pointers to Insertions. The first sets each score; the second moves each down one
 * node, or marks it as arrived. */
bool ask_for_scores(StepRun *run, GPtrArray *insertions, GError **error);
bool ask_for_branches(StepRun *run, GPtrArray *insertions, GError **error);

/* Places the classes of each Addition. Their nodes must differ. */
bool ask_for_updates(StepRun *run, ClassTree *tree, GPtrArray *additions, GError **error);

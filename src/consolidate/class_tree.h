/* The taxonomy in memory: a tree of classes with one root. Nodes and their texts live as long as it does. */
#pragma once

#include "base/output.h"
#include "kb/vocabulary.h"

typedef struct ClassNode ClassNode;

struct ClassNode {
    Term iri;
    const char *label;
    ClassNode *parent;        /* NULL for the root, and for a class that is yet to be placed */
    ClassNode *stored_parent; /* what the KB says */
    GPtrArray *children;
};

typedef struct ClassTree ClassTree;

/* The KB's rdfs:subClassOf. Of several parents, a class keeps one. The classes at the top go under
 * gptkb:Thing. */
ClassTree *class_tree_read(Txn *txn, const Vocabulary *vocabulary);
void class_tree_free(ClassTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClassTree, class_tree_free)

ClassNode *class_tree_root(const ClassTree *tree);

/* All ClassNodes, placed or not. */
const GPtrArray *class_tree_nodes(const ClassTree *tree);

/* The node for an IRI. A new one is not yet placed. */
ClassNode *class_tree_add(ClassTree *tree, const Term *iri);

/* The node with that label, or else with that label in another case, or else a new one. */
ClassNode *class_tree_named(ClassTree *tree, const char *label);

bool class_tree_has_placed(const ClassTree *tree, const ClassNode *node);

bool labels_differ_only_in_case(const char *a, const char *b);

/* The first of `nodes` with that label, or else with it in another case, as models like to write it; or NULL.
 */
ClassNode *class_nodes_find(const GPtrArray *nodes, const char *label);

bool class_node_is_at_or_below(const ClassNode *node, const ClassNode *top);

/* `parent` must not be below `node`. */
void class_node_move(ClassNode *node, ClassNode *parent);

/* What is under the root, as nested JSON objects with the labels as keys. */
void class_tree_write_json(const ClassTree *tree, Output *output);

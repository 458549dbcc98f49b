/* The data model: how labels become IRIs, the relations that we give a meaning, and what a fact is. */
#pragma once

#include "rdf/prefixes.h"
#include "store/store.h"

#define INSTANCE_OF "instanceOf"
#define BFS_LAYER "bfsLayer"
#define BFS_PARENT "bfsParent"

/* The terms under one base address. Threads may share it. */
typedef struct {
    Prefixes *prefixes;
    Text entities, relations; /* the two namespaces */
    Term label, instance_of, bfs_layer, bfs_parent;
    Arena arena;
} Vocabulary;

/* Under the base that `txn` sees. It may outlive `txn`. */
Vocabulary *vocabulary_new(Txn *txn);
void vocabulary_free(Vocabulary *vocabulary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Vocabulary, vocabulary_free)

/* The IRI for a label, written over `buffer`. Classes are named as entities are. */
Term vocabulary_entity(const Vocabulary *vocabulary, Text label, GString *buffer);
Term vocabulary_relation(const Vocabulary *vocabulary, Text label, GString *buffer);

/* Whether a triple of the default graph with this predicate is a fact: it is one of the KB's relations,
 * and not the crawl position. */
bool vocabulary_is_fact(const Vocabulary *vocabulary, const Term *predicate);

/* Writes over `label` the form in which any text is a label: one line of UTF-8 in NFC, trimmed, with a
 * plain space for any other kind and for each run of control characters. It may come out empty. */
Text label_clean(GString *label, Text text);

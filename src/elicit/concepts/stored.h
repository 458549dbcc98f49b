/* A hierarchy as RDF. Its named graph is all that a later run needs; see ontology/concepts.ttl. */
#pragma once

#include "base/output.h"
#include "elicit/concepts/hierarchy.h"
#include "elicit/named_graph.h"
#include "rdf/syntax.h"

#define CONCEPT_KIND "concept"

/* The seeds of the KB's hierarchies, sorted. */
GPtrArray *hierarchy_seeds(Txn *txn, const Vocabulary *vocabulary);

/* The graph of the hierarchy whose seed is spelled just so. */
NamedGraph *hierarchy_graph(Txn *txn, const Vocabulary *vocabulary, const char *seed);

/* NULL if the KB has none for this seed, in any letter case. Afterwards, ask txn_check(). */
Hierarchy *hierarchy_read(Txn *txn, const Vocabulary *vocabulary, const char *seed);

/* Replaces its graph in the KB at `path`. */
bool hierarchy_save(Hierarchy *hierarchy, const char *path, GError **error);

const char *concept_iri(NamedGraph *graph, const Hierarchy *hierarchy, const Concept *category);

/* These flush `output`. */
bool hierarchy_write_owl(Hierarchy *hierarchy, const Vocabulary *vocabulary, const RdfSyntax *syntax,
                         Output *output, GError **error);
bool hierarchy_write_dot(Hierarchy *hierarchy, Output *output, GError **error);

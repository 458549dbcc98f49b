/* Merged names: what consolidation merged into what. It is plain RDF, in the graph gptkbp:merges:
 *
 *   gptkbp:dateOfBirth  gptkbp:relationMergedInto  gptkbp:birthDate ;  rdfs:label "dateOfBirth" .
 *   gptkb:city_state    gptkbp:classMergedInto     gptkb:city-state ;  rdfs:label "city state" .
 *   gptkb:River_Elbe    gptkbp:entityMergedInto    gptkb:Elbe_River ;  rdfs:label "River Elbe" .
 *
 * There are no chains within a kind. A class is merged only as an object of instanceOf, so an entity of the
 * same name keeps its facts and its page. The old name is always an IRI; the new name of a class is a literal
 * where loaded data writes it so.
 */
#pragma once

#include "rdf/prefixes.h"
#include "store/store.h"

#define MERGES_GRAPH "merges"

typedef enum { MERGED_RELATION, MERGED_CLASS, MERGED_ENTITY, MERGED_KIND_COUNT } MergedKind;

/* The local name of the property that records merges of `kind`. */
const char *merged_property(MergedKind kind);

/* A view of the merges in one transaction. It reads the store on demand, so making one is cheap. */
typedef struct MergedNames MergedNames;

/* It borrows `txn`. */
MergedNames *merged_names_new(Txn *txn, const Prefixes *prefixes);
void merged_names_free(MergedNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MergedNames, merged_names_free)

/* What `old` was merged into, or TERM_NONE. Its text is in `arena`. */
Term merged_into(MergedNames *names, MergedKind kind, const Term *old, Arena *arena);

/* What was merged into `name`: an array of Term, whose texts are in `arena`. */
GArray *merged_from(MergedNames *names, MergedKind kind, const Term *name, Arena *arena);

/* Rewrites a new triple of the default graph to follow the merges; new texts are in `arena`. False if it is
 * to be left out: the label or crawl position of a merged entity. */
bool merged_names_apply(MergedNames *names, Quad *quad, Arena *arena);

/* Objects as RDF, in one named graph; see ontology/objects.ttl. */
#pragma once

#include "elicit/named_graph.h"
#include "elicit/objects/object.h"

#define OBJECTS_GRAPH "objects"
#define OBJECT_KIND "object"
#define PART_KIND "part"
#define MATERIAL_KIND "material"

/* The object, its parts and materials, and the kinds above it. It resets the graph's arena. */
void object_write(NamedGraph *graph, const Object *object);

/* In the KB at `path`, replaces all that is known of the items of these objects. */
bool objects_save(GPtrArray *objects, const char *path, GError **error);

/* The nodes of the items, sorted. */
GPtrArray *objects_items(NamedGraph *graph);

/* The object at a node of any level, or NULL. */
Object *object_read(NamedGraph *graph, const char *node);

/* Every most specific object, in the order of the paths. Afterwards, ask txn_check(). */
GPtrArray *objects_read(Txn *txn, const Vocabulary *vocabulary);

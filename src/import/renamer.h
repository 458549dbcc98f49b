/* Brings RDF that uses other names into our data model. */
#pragma once

#include "import/importer.h"

typedef struct Renamer Renamer;

Renamer *renamer_new(Importer *importer);
void renamer_free(Renamer *renamer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Renamer, renamer_free)

/* A QuadSink, whose context is the Renamer. IRIs in the namespaces become the KB's entities and relations,
 * the class relation becomes instanceOf, and a class that is plain text becomes an IRI. */
bool renamer_add(void *renamer, const Quad *quad, GError **error);

/* Whether any IRI so far was in one of the namespaces. */
bool renamer_met_namespace(const Renamer *renamer);

/* Descriptions in RDF. */
#pragma once

#include "rdf/syntax.h"
#include "server/pages/address.h"

/* Sets `*syntax` to what the parameter `format` or the Accept header asks for; or to NULL, for the page. */
bool linked_data_wanted(Visit *visit, const RdfSyntax **syntax, GError **error);

/* The statements of which `id` is the subject. */
bool linked_data_send(Page *page, TermId id, PageKind kind, const RdfSyntax *syntax, GError **error);

/* Whether ontology/ defines the term of that local name. */
bool ontology_defines(const char *name);

/* Descriptions in RDF. */
#pragma once

#include "server/pages/address.h"

/* Whether the parameter `format`, or else the Accept header, asks for RDF rather than for the page. */
bool linked_data_wanted(Visit *visit, bool *is_wanted, GError **error);

/* The statements of which `id` is the subject, in a syntax that is chosen as for a query. */
bool linked_data_send(Page *page, TermId id, PageKind kind, GError **error);

/* Whether ontology/ defines the term of that local name. */
bool ontology_defines(const char *name);

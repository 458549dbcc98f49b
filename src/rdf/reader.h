/* Reads an RDF document as a stream of quads. Any number of threads may read at once. */
#pragma once

#include "base/input.h"
#include "rdf/syntax.h"
#include "rdf/term.h"

typedef struct {
    const RdfSyntax *syntax;
    const char *base; /* for relative IRIs; if NULL, one is an error unless the document sets a base */
    Term graph;       /* where the document's default graph goes */
} RdfReadOptions;

/* Blank nodes get labels that no other read gives. Nothing that a document names is opened or fetched.
 *
 * Malformed input fails with ERROR_SYNTAX or ERROR_LIMIT and "NAME:LINE:COLUMN: cause", by which time
 * `sink` may have had quads. */
bool rdf_read(Input *input, const RdfReadOptions *options, QuadSink sink, void *context, GError **error);

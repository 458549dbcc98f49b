/* Writes a stream of quads as an RDF document, in constant memory.
 *
 * Quads may come in any order; neighbours that share a graph, subject or predicate are grouped.
 * A syntax without named graphs ignores each quad's graph.
 */
#pragma once

#include "base/output.h"
#include "rdf/prefixes.h"
#include "rdf/syntax.h"
#include "rdf/term.h"

typedef struct RdfWriter RdfWriter;

/* Writes the document's opening. It borrows `prefixes` and `output`. */
RdfWriter *rdf_writer_new(const RdfSyntax *syntax, const Prefixes *prefixes, Output *output);
void rdf_writer_free(RdfWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RdfWriter, rdf_writer_free)

/* A QuadSink, whose context is the RdfWriter. It fails if the output has, and with ERROR_INVALID for
 * what RDF/XML cannot hold: a control character, or a predicate that does not end in an XML name. */
bool rdf_writer_add(void *writer, const Quad *quad, GError **error);

/* Writes the document's end, and flushes the output. */
bool rdf_writer_finish(RdfWriter *writer, GError **error);

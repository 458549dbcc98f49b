/* Writes a KB's quads as one RDF document, grouped by subject, in constant memory. */
#pragma once

#include "base/progress.h"
#include "rdf/writer.h"
#include "store/store.h"

typedef struct {
    const RdfSyntax *syntax;
    const Prefixes *prefixes;
    /* The one graph to write. If NULL: every graph in a syntax that has named
     * graphs, and the default graph in the others. */
    const Term *graph;
    Progress *progress;           /* or NULL */
    const atomic_bool *cancelled; /* any thread may set it; or NULL */
} DumpOptions;

/* Flushes `output`. After a failure, what was written must not be passed off as whole. */
bool kb_dump(Txn *txn, const DumpOptions *options, Output *output, GError **error);

/* The same quads, for a format that is not RDF. Without a syntax, they are those of one graph. */
bool kb_dump_quads(Txn *txn, const DumpOptions *options, QuadSink sink, void *context, GError **error);

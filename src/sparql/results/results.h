/* Runs a query of any form into a document. */
#pragma once

#include "rdf/prefixes.h"
#include "rdf/syntax.h"
#include "sparql/execute.h"

typedef struct SolutionWriter SolutionWriter;

/* Either `solutions` or `graph` is set. The table shows a graph as three columns. */
typedef struct {
    const char *const *names;       /* the usual one first, NULL last */
    const char *const *media_types; /* the registered one first, NULL last; the table has none */
    const char *iri;                /* what a service description calls it */
    const SolutionWriter *solutions;
    const RdfSyntax *graph;
} ResultFormat;

/* The formats that suit `form`, up to a NULL. The first is the one for a client with no preference. */
const ResultFormat *const *result_formats(QueryForm form);

/* The format of that name, in any letter case, among those that suit `form`: "xml" is RDF/XML for a
 * graph. Otherwise NULL, with an ERROR_USAGE that lists them. */
const ResultFormat *result_format_named(const char *name, QueryForm form, GError **error);

/* `format` suits the query's form. `prefixes` shorten the IRIs in tables and graphs. On success `output`
 * is flushed. After a failure the document is left unclosed, and must not be passed off as whole. */
bool query_write(const Query *query, Txn *txn, const RunOptions *options, const ResultFormat *format,
                 const Prefixes *prefixes, Output *output, GError **error);

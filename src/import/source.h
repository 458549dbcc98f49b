/* One file of a load, in any format. */
#pragma once

#include "import/crawl_file.h"
#include "rdf/reader.h"

typedef struct TableFormat TableFormat;

typedef struct {
    Importer *importer;
    const char *path;
    const RdfSyntax *syntax; /* one of these two is set */
    const TableFormat *format;
    Table *table;     /* for a table, from its survey on */
    CrawlFile *crawl; /* for SQLite, likewise */
    bool has_objects; /* it is a table of objects, not of facts */
    int copy;         /* the descriptor of a pipe's copy, or -1 */
} Source;

/* Settles the format, and checks that the file is there. Of `importer`, it needs only the options yet. */
bool source_init(Source *source, Importer *importer, const char *path, GError **error);
void source_clear(Source *source);

/* The first of a table's two passes; RDF has none.  */
bool source_survey(Source *source, GError **error);

/* The second pass. */
bool source_add_rows(Source *source, GError **error);

/* The one pass over RDF. */
bool source_read_quads(Source *source, QuadSink sink, void *context, GError **error);

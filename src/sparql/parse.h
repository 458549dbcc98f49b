/* Reads SPARQL 1.1 queries and updates. Any thread may call these at any time.
 *
 * Malformed text fails with ERROR_SYNTAX, and text past a limit with ERROR_LIMIT. The message starts
 * with the line and column, and its further lines show the place.
 */
#pragma once

#include "sparql/algebra.h"
#include "sparql/operations.h"

enum {
    SPARQL_MAX_QUERY_BYTES = 16 << 20,
    SPARQL_MAX_NESTING = 128,     /* brackets of all kinds inside each other */
    SPARQL_MAX_DEPTH = 1000,      /* levels of the algebra: each OPTIONAL or `+` of a chain adds one */
    SPARQL_MAX_VARIABLES = 10000, /* hidden ones included */
    SPARQL_MAX_PATTERNS = 50000,  /* triple patterns and path steps, with {n,m} written out */
    SPARQL_MAX_REPEAT = 100,      /* the numbers in {n,m} */
};

/* Zeroed options, or NULL, give the defaults. The strings are not kept. */
typedef struct {
    const char *address; /* the KB's own address, for gptkb: and gptkbp:; by default https://gptkb.org/ */
    const char *base;    /* for relative IRIs, until the text has a BASE; by default the address */
} ParseOptions;

/* The result does not refer to `text`. */
Query *query_parse(Text text, const ParseOptions *options, GError **error);
void query_free(Query *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, query_free)

Update *update_parse(Text text, const ParseOptions *options, GError **error);
void update_free(Update *update);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Update, update_free)

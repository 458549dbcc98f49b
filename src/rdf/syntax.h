/* The RDF syntaxes that we read and write. */
#pragma once

#include "base/text.h"

typedef enum {
    RDF_TURTLE,
    RDF_TRIG,
    RDF_NTRIPLES,
    RDF_NQUADS,
    RDF_XML,
    RDF_JSONLD,
    RDF_SYNTAX_COUNT
} RdfSyntaxId;

typedef struct {
    RdfSyntaxId id;
    const char *title;          /* for messages: "Turtle" */
    const char *names[6];       /* for --format and as file extensions; the usual one first, NULL last */
    const char *media_types[5]; /* the registered one first, NULL last */
    bool has_graphs;            /* whether it can hold named graphs */
    bool readable;              /* all can be written */
} RdfSyntax;

extern const RdfSyntax rdf_syntaxes[RDF_SYNTAX_COUNT];

/* These ignore letter case, and give NULL if there is no such syntax. */
const RdfSyntax *rdf_syntax_named(const char *name);

/* By the extension, which .gz or .zst may follow. */
const RdfSyntax *rdf_syntax_of_path(const char *path);

/* `content_type` may have parameters, as in "text/turtle; charset=utf-8". */
const RdfSyntax *rdf_syntax_of_media_type(const char *content_type);

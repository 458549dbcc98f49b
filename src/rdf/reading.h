/* What the parsers behind rdf_read() share. */
#pragma once

#include "rdf/reader.h"

typedef struct {
    Input *input;
    RdfReadOptions options;
    QuadSink sink;
    void *context;
    /* Random parts for the labels of blank nodes: those that the document names, and the others. */
    Text named_blanks, unnamed_blanks;
} Reading;

#define NO_BASE_MESSAGE "<%.*s> is a relative IRI, and there is no base to resolve it against"

/* Turtle, TriG, N-Triples and N-Quads. */
bool turtle_read(const Reading *reading, GError **error);

bool rdfxml_read(const Reading *reading, GError **error);

/* Writes what an analysis found out about entities and triples into a named graph of the KB's own. */
#pragma once

#include "analyze/analysis.h"

typedef struct {
    const Vocabulary *vocabulary;
    const char *graph; /* its name after gptkbp: */
    QuadSink sink;
    void *context;
    GError *error; /* the sink's first; later notes are dropped */
} Notes;

/* `property` is an IRI, or a name after gptkbp:. A TERM_NONE value is left out. */
void notes_add(Notes *notes, const Term *node, const char *property, Term value);
void notes_add_text(Notes *notes, const Term *node, const char *property, const char *text);
void notes_add_integer(Notes *notes, const Term *node, const char *property, uint64_t value);

/* Says which triple the node is about, in RDF's own terms for that. */
void notes_add_triple(Notes *notes, const Term *node, const Quad *triple);

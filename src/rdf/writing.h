/* What the writers behind rdf_writer_new() share.
 *
 * A document nests graphs, subjects, predicates and objects. writer.c finds out where one group
 * ends and the next begins, and a syntax says only what to write there.
 */
#pragma once

#include "rdf/writer.h"

typedef enum { GROUP_GRAPH, GROUP_SUBJECT, GROUP_PREDICATE, GROUP_OBJECT, GROUP_COUNT } Group;

typedef struct {
    Output *output;
    const Prefixes *prefixes;
    bool in_named_graph;
    bool is_sequel; /* the group that is being opened follows another of its kind, in the same parent */
} Writing;

/* Any function may be NULL. */
typedef struct {
    void (*start)(Writing *writing);
    void (*open[GROUP_OBJECT])(Writing *writing, const Term *term);
    bool (*write_object)(Writing *writing, const Quad *quad, GError **error);
    void (*close[GROUP_OBJECT])(Writing *writing);
    const char *ending;
    bool needs_distinct_predicates; /* within one subject's group */
} WriterClass;

extern const WriterClass turtle_writer, ntriples_writer, rdfxml_writer, jsonld_writer;

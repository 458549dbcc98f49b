/* A parsed update request. It is immutable and lives in one arena. */
#pragma once

#include "base/error.h"
#include "sparql/algebra.h"

typedef struct {
    const Slot *graph; /* NULL outside a GRAPH block */
    size_t triple_count;
    const TriplePattern *triples;
} GraphTemplate;

/* The quads to delete or insert. Their variables are numbered by their place in the projection of the
 * WHERE query, and a TERM_BLANK is a new node for each solution. */
typedef struct {
    size_t graph_count;
    const GraphTemplate *graphs;
} Template;

typedef enum {
    OPERATION_MODIFY, /* all forms of INSERT and DELETE */
    OPERATION_LOAD,
    OPERATION_CLEAR,
    OPERATION_DROP,
    OPERATION_CREATE,
    OPERATION_ADD,
    OPERATION_MOVE,
    OPERATION_COPY,
} OperationKind;

/* What CLEAR and DROP apply to. */
typedef enum { GRAPHS_ONE, GRAPHS_NAMED, GRAPHS_ALL } GraphChoice;

typedef struct {
    OperationKind kind;
    bool silent;
    GraphChoice choice;
    Term source; /* the document of LOAD, or the graph that ADD, MOVE and COPY read */
    Term target; /* the graph to change, or that of WITH; here and in `source`, TERM_NONE is the default */
    Template deleted, inserted;
    const Query *where; /* a SELECT, with USING as its dataset; NULL for INSERT DATA and DELETE DATA */
} Operation;

typedef struct {
    Arena arena;
    size_t operation_count;
    const Operation *operations;
} Update;

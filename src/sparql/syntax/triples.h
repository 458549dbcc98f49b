/* Triples with their abbreviations, as patterns, templates and data write them. */
#pragma once

#include "sparql/syntax/parser.h"

typedef enum {
    BLANKS_REFUSED,
    BLANKS_AS_VARIABLES, /* in a pattern, which alone may have paths */
    BLANKS_IN_TEMPLATE,
    BLANKS_IN_DATA,
} BlankRule;

/* A basic graph pattern, a template, or the data of one operation. */
typedef struct {
    BlankRule blanks;
    bool ground;    /* it refuses variables */
    size_t number;  /* from ++Parser.block_count: a blank node's label belongs to one block */
    List triples;   /* of TriplePattern */
    List *patterns; /* gets the paths of a pattern, and the triples before each */
    size_t added_count;
} TripleBlock;

bool parser_at_triples(const Parser *parser);

/* Adds the triples that come next, if any do, to `block`, and brings their variables into scope. */
void parse_triples(Parser *parser, TripleBlock *block);

/* Moves the triples, if there are any, to block->patterns. */
void triple_block_flush(Parser *parser, TripleBlock *block);

/* Expressions and aggregates. */
#pragma once

#include "sparql/syntax/parser.h"

/* A variable that an expression reads outside any aggregate. Grouping decides later what it means. */
typedef struct {
    Expression *expression;
    const char *place;
} Mention;

struct Aggregation {
    List aggregates;     /* of Aggregate; an expression has the hidden variable of its result instead */
    GHashTable *written; /* from the text of an aggregate to that expression, so that each runs once */
    List mentions;
};

const Expression *parse_expression(Parser *parser);

/* What FILTER takes: an expression in brackets, or a call. */
bool parser_at_constraint(const Parser *parser);
const Expression *parse_constraint(Parser *parser);

/* A variable, or a constraint. */
const Expression *parse_key(Parser *parser);

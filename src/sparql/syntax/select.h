/* SELECT, grouping and the solution modifiers, translated as in SPARQL 1.1 sections 18.2.4 and 18.2.5. */
#pragma once

#include "sparql/syntax/expressions.h"

/* What a query says about its solutions before its WHERE clause. Zeroed, it projects nothing. */
typedef struct {
    const char *star;     /* the place of the `*`, or NULL */
    Variables projection; /* for the forms other than SELECT */
    bool distinct;
    List columns;
    Aggregation aggregation;
} Selection;

/* What follows the word SELECT. */
void parse_select_clause(Parser *parser, Selection *selection);

/* The WHERE clause, the modifiers and a closing VALUES, as a PATTERN_SELECT. Only the variables that it
 * projects are left in scope. */
const Pattern *parse_selected(Parser *parser, Selection *selection, bool has_where);

/* What follows the word SELECT inside a group. */
const Pattern *parse_subquery(Parser *parser);

/* FROM or USING clauses, as `keyword` says. */
Dataset parse_dataset(Parser *parser, const char *keyword);

/* A PATTERN_SELECT that only projects. */
Pattern *build_select(Parser *parser, const Pattern *pattern, Variables projection);

/* Gives `query` the base and the variables of the text so far. */
void query_set_context(Query *query, const Parser *parser);

/* Graph patterns, translated as in SPARQL 1.1 section 18.2.2. Their variables are left in scope. */
#pragma once

#include "sparql/syntax/parser.h"

/* A group or a subquery, with its braces. */
const Pattern *parse_group(Parser *parser);

/* What follows the word VALUES. */
const Pattern *parse_values(Parser *parser);

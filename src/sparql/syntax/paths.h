/* Property paths. */
#pragma once

#include "sparql/syntax/parser.h"

/* Whether an IRI, or the "a" that stands for rdf:type, comes next. */
bool parser_at_predicate(const Parser *parser);
Term parse_predicate(Parser *parser);

const Path *parse_path(Parser *parser);

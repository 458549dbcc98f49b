/* The prologue, IRIs, literals and variables. */
#pragma once

#include "sparql/syntax/parser.h"

void parse_prologue(Parser *parser);

/* The BASE and PREFIX lines with which `source`, a part of the text, means the same elsewhere. */
Text prologue_for(Parser *parser, Text source);

static inline bool parser_at_iri(const Parser *parser)
{
    return parser_at(parser, TOKEN_IRI) || parser_at(parser, TOKEN_PREFIXED_NAME);
}

/* Whether an IRI or a literal comes next. */
bool parser_at_constant(const Parser *parser);

Term parse_iri(Parser *parser);
Term parse_constant(Parser *parser);
Text parse_quoted(Parser *parser);

/* An integer without a sign. One that is too large gives UINT64_MAX. */
uint64_t parse_count(Parser *parser);

Variable parse_variable(Parser *parser);
Slot parse_variable_or_iri(Parser *parser);

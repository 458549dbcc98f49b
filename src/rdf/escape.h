/* Terms and text, written so that they stay text in Turtle, JSON and XML. */
#pragma once

#include "base/output.h"
#include "rdf/prefixes.h"
#include "rdf/term.h"

/* A term as N-Triples writes it, which Turtle, SPARQL and TSV results read too; it has no raw tab or
 * line break. TERM_NONE writes nothing. */
void output_ntriples_term(Output *output, const Term *term);

/* The same, shorter: with bare numbers and booleans where that keeps their text, and with prefixed
 * names unless `prefixes` is NULL. */
void output_turtle_term(Output *output, const Term *term, const Prefixes *prefixes);

/* A blank node's label, without "_:", in characters that every syntax takes. Labels that differ
 * stay different. */
void output_blank_label(Output *output, Text label);

/* UTF-8 text as a JSON string, with its quotes. */
void output_json_string(Output *output, Text text);

/* UTF-8 text for XML or HTML content, or for an attribute value in double quotes. XML 1.0 has no way to
 * write U+FFFE, U+FFFF or most control characters: they become U+FFFD, and the result is false. */
bool output_xml_text(Output *output, Text text);

/* Runs a query as any Redland program would: through librdf, which hands it to Rasqal.
 *
 * Rasqal fetches whatever FROM and SERVICE name, files included, and cannot be stopped; so it must never
 * get a query from the network.
 */
#pragma once

#include "rdf/prefixes.h"
#include "sparql/parse.h"

/* Gives Rasqal's answer in the shape of a query of the same form that reads nothing, whose pattern is
 * the answer's rows; so whatever writes our results writes these too. */
Query *answer_with_rasqal(const char *kb_path, const char *text, const char *base, const Prefixes *prefixes,
                          GError **error);

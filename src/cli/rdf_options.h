/* The values of options that load and dump share. Wrong ones fail with ERROR_USAGE. */
#pragma once

#include "base/error.h"
#include "rdf/term.h"

/* An IRI, with or without angle brackets, as a view of `value`. TERM_NONE if that is NULL. */
bool parse_iri_option(const char *option, const char *value, Term *iri, GError **error);

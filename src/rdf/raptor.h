/* What our uses of Raptor share. Its terms are also Redland's nodes. */
#pragma once

#include "base/error.h"
#include "rdf/term.h"

#include <raptor2.h>

/* Before a world is opened: makes it leave the global state of libxml2 and libcurl alone, and not
 * keep a tree of its URIs, which takes most of its time. */
void configure_raptor(raptor_world *world);

/* A view of `node`, valid as long as that is. TERM_NONE for NULL. */
Term term_of_raptor(const raptor_term *node);

/* Raptor lets anything through. Fails with ERROR_INVALID unless the term could be written and read again. */
bool term_check(const Term *term, GError **error);

/* Between our terms and Redland's nodes. */
#pragma once

#include "rdf/term.h"

#include <redland.h>

/* A new node. NULL for TERM_NONE. */
librdf_node *redland_node(librdf_world *world, const Term *term);

/* A view of `node`, valid as long as that is. TERM_NONE for NULL. */
Term redland_term(librdf_node *node);

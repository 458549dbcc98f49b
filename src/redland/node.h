/* Our terms as Redland's nodes. The other way is term_of_raptor(). */
#pragma once

#include "rdf/raptor.h"

#include <redland.h>

/* A new node. NULL for TERM_NONE. */
librdf_node *redland_node(librdf_world *world, const Term *term);

/* A blank node's label means something only in its scope: one document, reply or solution. Labels of
 * different scopes are kept apart by a random prefix. */
#pragma once

#include "rdf/term.h"

#include <stdint.h>

/* A scope that nothing else has, in any process. The numbers that follow it are as good. */
uint64_t blank_scope_new(void);

/* The node that `label` names in `scope`, with its text in `arena`. */
Term blank_in_scope(Arena *arena, uint64_t scope, Text label);

/* What blank_in_scope() puts before a label, for a new scope. */
char *blank_prefix_new(void);

/* A person's corrections to a hierarchy. Later runs respect them, and giving one again changes nothing. */
#pragma once

#include "base/error.h"
#include "elicit/concepts/hierarchy.h"

/* One clean line, such as "reject Show Goats" or "move Boer -> Meat Goats". A failure is an ERROR_USAGE, and
 * changes nothing. */
bool hierarchy_steer(Hierarchy *hierarchy, const char *instruction, GError **error);

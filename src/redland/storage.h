/* The store as a Redland storage. docs/redland.md has its options and behaviour. */
#pragma once

#include <redland.h>

void storage_register(librdf_world *world, const char *name);

/* Temporary files. They go in the KB's folder, since /tmp is often small or held in memory. */
#pragma once

#include "base/error.h"

/* The descriptor of a new file that has no name, and so is gone when it is closed; or -1. */
int scratch_open(const char *folder, GError **error);

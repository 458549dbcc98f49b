/* Spreads the parts of one job over the cores. */
#pragma once

#include <stddef.h>

enum { PARALLEL_MAX_WIDTH = 16 };

/* How many threads can work at once here: from 1 to PARALLEL_MAX_WIDTH. */
size_t parallel_width(void);

/* Calls `work` once for each part below `part_count`, and returns when all are done. The caller works
 * too, and does every part that no idle thread takes; so parts must not wait for each other. */
void parallel_for(size_t part_count, void (*work)(void *context, size_t part), void *context);

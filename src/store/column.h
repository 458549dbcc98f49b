/* Packs up to GROUP_ROWS numbers into few bits. */
#pragma once

#include "store/kernels.h"

enum {
    GROUP_ROWS = 128,
    COLUMN_CAPACITY = GROUP_ROWS + 2 * KERNEL_SLACK,
    COLUMN_MAX_BYTES = 32 + GROUP_ROWS / 8 + 4 * GROUP_ROWS,
};

/* Gives the end of what it wrote. `count` is at least 1, and `values` is used up. */
uint8_t *column_encode(uint32_t values[COLUMN_CAPACITY], size_t count, uint8_t *out);

/* Gives the end of the column, or NULL if it is malformed. KERNEL_OVERREAD_BYTES must follow `end`. */
const uint8_t *column_decode(const Kernels *kernels, const uint8_t *bytes, const uint8_t *end, size_t count,
                             uint32_t values[COLUMN_CAPACITY]);

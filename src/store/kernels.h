/* The inner loops of decoding a column, in the fastest form that this processor runs.
 *
 * They work on eight values at a time. So they may touch KERNEL_SLACK values past the end of an array,
 * and read up to KERNEL_OVERREAD_BYTES past the end of packed data.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { KERNEL_SLACK = 8, KERNEL_OVERREAD_BYTES = 32 };

typedef struct {
    /* Reads numbers of `width` bits, lowest bit first. */
    void (*unpack)(const uint8_t *packed, unsigned width, size_t count, uint32_t *values);

    /* Replaces each value by `base` plus the values up to it. */
    void (*accumulate)(uint32_t *values, size_t count, uint32_t base);

    /* Adds `base` to each value, then rotates it right. */
    void (*offset)(uint32_t *values, size_t count, uint32_t base, unsigned rotation);

    /* Repeats values: a set bit in `changes` moves on to the next one. Bit 0 is not set. */
    void (*expand)(const uint32_t *runs, const uint8_t *changes, size_t count, uint32_t *values);

    size_t (*count_bits)(const uint64_t *words, size_t count);
} Kernels;

extern const Kernels portable_kernels;

const Kernels *kernels_fastest(void);

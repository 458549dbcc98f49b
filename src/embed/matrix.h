/* Matrix products by oneDNN, and the steps that get rows ready for them. Matrices are row-major.
 *
 * The library is 38 MB and starts threads, so it is loaded only when first needed. A product runs on the
 * calling thread alone; callers spread their work with parallel_for().
 */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* For a function of plain loops: it is vectorized, and built once more for processors with AVX2. */
#if defined(__x86_64__) && !defined(__clang__)
#define VECTORIZED __attribute__((optimize("tree-vectorize"), target_clones("avx2", "default")))
#else
#define VECTORIZED
#endif

/* Must succeed before any product. */
bool matrix_load(GError **error);

/* The product of `rows` by `depth` with the transpose of `columns` by `depth`. */
typedef struct {
    size_t rows, columns, depth;
} Shape;

void matrix_multiply(Shape shape, const float *left, const float *right, float *product);

/* Left bytes are unsigned, so BYTE_ZERO stands for 0. Without VNNI a processor adds neighbouring products in
 * 16 bits, so each pair of right bytes must have a sum within BYTE_MAX either way. */
enum { BYTE_ZERO = 128, BYTE_MAX = 127 };

/* Twice as fast. It takes the left bytes at face value: see right_bytes_offset(). */
void matrix_multiply_bytes(Shape shape, const uint8_t *left, const int8_t *right, int32_t *product);

/* The least size of a unit with which a row fits into left bytes, or into right bytes. Never 0. */
float left_bytes_unit(const float *row, size_t width);
float right_bytes_unit(const float *row, size_t width);

void round_to_left_bytes(const float *row, size_t width, float unit, uint8_t *bytes);
void round_to_right_bytes(const float *row, size_t width, float unit, int8_t *bytes);

/* What BYTE_ZERO adds to each product with these right bytes. */
int32_t right_bytes_offset(const int8_t *bytes, size_t width);

/* Rotates a row so that its few large values are shared among all, and rounding loses less. It lengthens the
 * row ROW_SPREAD_GAIN times. The width is a multiple of 64, and `scratch` has room for a row. */
void row_spread(float *row, size_t width, float *scratch);
enum { ROW_SPREAD_GAIN = 8 };

static inline float row_dot(const float *a, const float *b, size_t width)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < width; i++)
        sum += a[i] * b[i];
    return sum;
}

static inline void row_add_multiple(float *sum, const float *row, float factor, size_t width)
{
#pragma omp simd
    for (size_t i = 0; i < width; i++)
        sum[i] += factor * row[i];
}

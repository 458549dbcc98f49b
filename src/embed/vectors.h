/* Embeddings, as unit vectors in 16-bit fixed point.
 *
 * That halves their size, and makes a cosine an exact integer sum, the same in any order and on any machine.
 */
#pragma once

#include <glib.h>
#include <stdint.h>

enum { VECTOR_ONE = INT16_MAX };

typedef struct {
    size_t count, width;
    int16_t *values;
} Vectors;

Vectors *vectors_new(size_t count, size_t width);
void vectors_free(Vectors *vectors);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Vectors, vectors_free)

static inline int16_t *vectors_row(const Vectors *vectors, size_t index)
{
    return vectors->values + index * vectors->width;
}

/* Stores the direction of `values`, and gives their length. */
float vectors_set(Vectors *vectors, size_t index, const float *values);

float vectors_cosine(const Vectors *a, size_t a_index, const Vectors *b, size_t b_index);

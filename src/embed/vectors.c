#include "embed/vectors.h"

#include "embed/matrix.h"

#include <math.h>

Vectors *vectors_new(size_t count, size_t width)
{
    Vectors *vectors = g_new(Vectors, 1);
    *vectors = (Vectors){count, width, g_new0(int16_t, count * width)};
    return vectors;
}

void vectors_free(Vectors *vectors)
{
    if (vectors)
        g_free(vectors->values);
    g_free(vectors);
}

float vectors_set(Vectors *vectors, size_t index, const float *values)
{
    float length = sqrtf(row_dot(values, values, vectors->width));
    float scale = length > 0 ? VECTOR_ONE / length : 0;
    int16_t *row = vectors_row(vectors, index);
    for (size_t i = 0; i < vectors->width; i++)
        row[i] = (int16_t)lrintf(values[i] * scale);
    return length;
}

VECTORIZED static int32_t dot(const int16_t *a, const int16_t *b, size_t width)
{
    int32_t sum = 0;
    for (size_t i = 0; i < width; i++)
        sum += a[i] * b[i];
    return sum;
}

float vectors_cosine(const Vectors *a, size_t a_index, const Vectors *b, size_t b_index)
{
    int32_t sum = dot(vectors_row(a, a_index), vectors_row(b, b_index), a->width);
    return (float)sum / ((float)VECTOR_ONE * VECTOR_ONE);
}

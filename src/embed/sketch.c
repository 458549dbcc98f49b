#include "embed/sketch.h"

#include "base/parallel.h"
#include "embed/matrix.h"

#include <math.h>

enum { DIRECTION_COUNT = SKETCH_WIDTH - 1, SAMPLE_SIZE = 4096, POWER_STEPS = 8, PART_ROWS = 1024 };

/* The sum of the outer products of a sample. */
static float *second_moments(const Vectors *vectors)
{
    size_t width = vectors->width;
    size_t size = MIN(vectors->count, SAMPLE_SIZE);
    g_autofree float *transposed = g_new(float, width *size);
    for (size_t i = 0; i < size; i++) {
        const int16_t *row = vectors_row(vectors, i * vectors->count / size);
        for (size_t axis = 0; axis < width; axis++)
            transposed[axis * size + i] = (float)row[axis] / VECTOR_ONE;
    }
    float *moments = g_new(float, width *width);
    matrix_multiply((Shape){width, width, size}, transposed, transposed, moments);
    return moments;
}

/* Gram-Schmidt, twice over for accuracy. A row that the earlier ones already span becomes 0. */
VECTORIZED static void orthonormalize(float *rows, size_t width, float *directions)
{
    memset(directions, 0, DIRECTION_COUNT * width * sizeof *directions);
    for (size_t i = 0; i < DIRECTION_COUNT; i++) {
        float *row = rows + i * width;
        float before = sqrtf(row_dot(row, row, width));
        for (size_t step = 0; step < 2 * i; step++) {
            const float *earlier = directions + step % i * width;
            row_add_multiple(row, earlier, -row_dot(row, earlier, width), width);
        }
        float after = sqrtf(row_dot(row, row, width));
        if (after > before * 1e-4F)
            row_add_multiple(directions + i * width, row, 1 / after, width);
    }
}

float *sketch_directions(const Vectors *vectors)
{
    size_t width = vectors->width;
    g_autofree float *moments = second_moments(vectors);
    g_autofree float *stretched = g_new(float, SKETCH_WIDTH *width);
    float *directions = g_new0(float, SKETCH_WIDTH *width);
    for (size_t i = 0; i < MIN(width, DIRECTION_COUNT); i++)
        directions[i * width + i] = 1;
    for (int step = 0; step < POWER_STEPS; step++) {
        matrix_multiply((Shape){DIRECTION_COUNT, width, width}, directions, moments, stretched);
        orthonormalize(stretched, width, directions);
    }
    return directions;
}

typedef struct {
    const Vectors *vectors;
    const float *directions;
    float *sketches;
} Sketching;

VECTORIZED static void sketch_part(void *context, size_t part)
{
    const Sketching *job = context;
    size_t width = job->vectors->width;
    size_t first = part * PART_ROWS;
    size_t count = MIN(job->vectors->count - first, PART_ROWS);
    const int16_t *values = vectors_row(job->vectors, first);
    g_autofree float *rows = g_new(float, count *width);
    for (size_t i = 0; i < count * width; i++)
        rows[i] = (float)values[i] * (1.0F / VECTOR_ONE / ROW_SPREAD_GAIN);

    float *sketch = job->sketches + first * SKETCH_WIDTH;
    matrix_multiply((Shape){count, SKETCH_WIDTH, width}, rows, job->directions, sketch);
    for (const float *row = rows; row < rows + count * width; row += width, sketch += SKETCH_WIDTH) {
        float left_out = row_dot(row, row, width) - row_dot(sketch, sketch, DIRECTION_COUNT);
        sketch[DIRECTION_COUNT] = sqrtf(MAX(left_out, 0));
        float scratch[SKETCH_WIDTH];
        row_spread(sketch, SKETCH_WIDTH, scratch);
    }
}

float *sketch_vectors(const Vectors *vectors, const float *directions)
{
    Sketching job = {vectors, directions, g_new(float, vectors->count *SKETCH_WIDTH)};
    parallel_for((vectors->count + PART_ROWS - 1) / PART_ROWS, sketch_part, &job);
    return job.sketches;
}

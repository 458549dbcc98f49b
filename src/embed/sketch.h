/* Sketches: short stand-ins for vectors, whose product is an upper bound of the vectors' cosine.
 *
 * A sketch is a vector's coordinates along the main directions of the data, and then the length of what they
 * leave out. The parts left out have a product of at most that of their lengths. The bound holds for any
 * orthonormal directions; good ones only make it tight.
 */
#pragma once

#include "embed/vectors.h"

enum { SKETCH_WIDTH = 128 };

/* The main directions of a sample of `vectors`. Needs matrix_load(). */
float *sketch_directions(const Vectors *vectors);

/* A row of SKETCH_WIDTH for each vector, of length 1, and spread for rounding. */
float *sketch_vectors(const Vectors *vectors, const float *directions);

/* A linear layer of the encoder, which runs either on floats or, twice as fast, on bytes.
 *
 * Plain rounding to bytes would cost too much accuracy, since a few inputs are far larger than the others.
 * Three steps, each of which leaves the exact result as it is, take them away first:
 *
 *  - the usual input of the token's role is subtracted, and what it would give is added to the bias;
 *  - each input takes over half the size of its column of weights;
 *  - inputs and weights are rotated alike, with row_spread().
 */
#pragma once

#include "base/arena.h"

#include <stdint.h>

enum { LINEAR_MAX_WIDTH = 1536 };

/* The tokens around a text are much the same in every text, and unlike the others. */
typedef enum { ROLE_WORD, ROLE_START, ROLE_END, ROLE_COUNT } Role;

typedef enum {
    PASS_FLOATS,
    PASS_CALIBRATE, /* on floats; it takes the inputs as the usual ones, and must come before any on bytes */
    PASS_BYTES,
} Pass;

/* Tokens that go through the encoder together. */
typedef struct {
    Pass pass;
    size_t count;
    Role *roles;
    float *units;      /* scratch: one for each token */
    uint8_t *bytes;    /* scratch: LINEAR_MAX_WIDTH for each token */
    int32_t *products; /* likewise */
} TokenBatch;

typedef struct Linear Linear;

/* It lives in `arena`, and borrows `weights`, which has a row of `inputs` for each of `outputs`, and `bias`.
 */
Linear *linear_new(Arena *arena, size_t inputs, size_t outputs, const float *weights, const float *bias);

/* `input` and `output` have a row for each token. */
void linear_apply(Linear *linear, const TokenBatch *batch, const float *input, float *output);

#include "embed/linear.h"

#include "embed/matrix.h"

#include <math.h>

struct Linear {
    size_t inputs, outputs;
    const float *weights, *bias;

    float *input_scales;
    float *usual_inputs, *usual_outputs; /* a row for each role */
    int8_t *bytes;                       /* a row for each output, with a unit and an offset */
    float *units;
    int32_t *offsets;
};

Linear *linear_new(Arena *arena, size_t inputs, size_t outputs, const float *weights, const float *bias)
{
    Linear *linear = arena_new(arena, Linear, 1);
    *linear = (Linear){
        .inputs = inputs,
        .outputs = outputs,
        .weights = weights,
        .bias = bias,
        .input_scales = arena_new(arena, float, inputs),
        .usual_inputs = arena_new(arena, float, inputs *ROLE_COUNT),
        .usual_outputs = arena_new(arena, float, outputs *ROLE_COUNT),
        .bytes = arena_new(arena, int8_t, inputs * outputs),
        .units = arena_new(arena, float, outputs),
        .offsets = arena_new(arena, int32_t, outputs),
    };
    return linear;
}

VECTORIZED static void apply_floats(const Linear *linear, size_t count, const float *input, float *output)
{
    matrix_multiply((Shape){count, linear->outputs, linear->inputs}, input, linear->weights, output);
    for (size_t token = 0; token < count; token++)
        row_add_multiple(output + token * linear->outputs, linear->bias, 1, linear->outputs);
}

VECTORIZED static void find_input_scales(Linear *linear)
{
    size_t width = linear->inputs;
    float *restrict scales = linear->input_scales;
    for (const float *row = linear->weights; row < linear->weights + linear->outputs * width; row += width)
        for (size_t i = 0; i < width; i++)
            scales[i] += row[i] * row[i];
    for (size_t i = 0; i < width; i++)
        scales[i] = sqrtf(sqrtf(scales[i]));
}

VECTORIZED static void round_weights(Linear *linear)
{
    size_t width = linear->inputs;
    for (size_t output = 0; output < linear->outputs; output++) {
        float row[LINEAR_MAX_WIDTH];
        float scratch[LINEAR_MAX_WIDTH];
        for (size_t i = 0; i < width; i++)
            row[i] = linear->weights[output * width + i] / linear->input_scales[i];
        row_spread(row, width, scratch);
        float unit = right_bytes_unit(row, width);
        int8_t *bytes = linear->bytes + output * width;
        round_to_right_bytes(row, width, unit, bytes);
        linear->units[output] = unit / (ROW_SPREAD_GAIN * ROW_SPREAD_GAIN);
        linear->offsets[output] = right_bytes_offset(bytes, width);
    }
}

static void calibrate(Linear *linear, const TokenBatch *batch, const float *input)
{
    float counts[ROLE_COUNT] = {0};
    for (size_t token = 0; token < batch->count; token++)
        counts[batch->roles[token]]++;
    for (size_t token = 0; token < batch->count; token++) {
        Role role = batch->roles[token];
        row_add_multiple(linear->usual_inputs + role * linear->inputs, input + token * linear->inputs,
                         1 / counts[role], linear->inputs);
    }
    apply_floats(linear, ROLE_COUNT, linear->usual_inputs, linear->usual_outputs);
    find_input_scales(linear);
    round_weights(linear);
}

/* Gives the unit of the bytes. */
VECTORIZED static float round_input(const Linear *linear, Role role, const float *input, uint8_t *bytes)
{
    size_t width = linear->inputs;
    const float *usual = linear->usual_inputs + role * width;
    float row[LINEAR_MAX_WIDTH];
    float scratch[LINEAR_MAX_WIDTH];
    for (size_t i = 0; i < width; i++)
        row[i] = (input[i] - usual[i]) * linear->input_scales[i];
    row_spread(row, width, scratch);
    float unit = left_bytes_unit(row, width);
    round_to_left_bytes(row, width, unit, bytes);
    return unit;
}

VECTORIZED static void scale_output(const Linear *linear, Role role, const int32_t *products, float unit,
                                    float *restrict output)
{
    const float *usual = linear->usual_outputs + role * linear->outputs;
    for (size_t i = 0; i < linear->outputs; i++)
        output[i] = usual[i] + (float)(products[i] - linear->offsets[i]) * unit * linear->units[i];
}

static void apply_bytes(const Linear *linear, const TokenBatch *batch, const float *input, float *output)
{
    Shape shape = {batch->count, linear->outputs, linear->inputs};
    for (size_t token = 0; token < shape.rows; token++)
        batch->units[token] = round_input(linear, batch->roles[token], input + token * shape.depth,
                                          batch->bytes + token * shape.depth);
    matrix_multiply_bytes(shape, batch->bytes, linear->bytes, batch->products);
    for (size_t token = 0; token < shape.rows; token++)
        scale_output(linear, batch->roles[token], batch->products + token * shape.columns,
                     batch->units[token], output + token * shape.columns);
}

void linear_apply(Linear *linear, const TokenBatch *batch, const float *input, float *output)
{
    if (batch->pass == PASS_CALIBRATE)
        calibrate(linear, batch, input);
    if (batch->pass == PASS_BYTES)
        apply_bytes(linear, batch, input, output);
    else
        apply_floats(linear, batch->count, input, output);
}

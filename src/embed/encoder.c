/* The tokens of many texts lie one after another in a batch, with no padding; only attention and the final
 * average look at where a text ends. Each core takes whole batches.
 */
#include "embed/encoder.h"

#include "base/parallel.h"
#include "embed/linear.h"
#include "embed/matrix.h"
#include "embed/model_files.h"
#include "embed/wordpiece.h"
#include "llm/answer_text.h"

#include <math.h>

enum { WIDTH = ENCODER_WIDTH, INNER_WIDTH = LINEAR_MAX_WIDTH, HEAD_WIDTH = 32, LAYER_COUNT = 6 };
enum { BATCH_TOKENS = 768 };

typedef struct {
    const float *scale, *shift;
} Norm;

typedef struct {
    Linear *query, *key, *value, *attended, *expand, *contract;
    Norm attention_norm, output_norm;
} Layer;

struct Encoder {
    Arena arena;
    GBytes *weights;
    WordPieces *pieces;
    const float *words, *positions, *segments;
    Norm input_norm;
    Layer layers[LAYER_COUNT];
};

typedef struct {
    TokenBatch tokens;
    size_t text_count;
    struct {
        size_t index, first_token, token_count;
    } texts[BATCH_TOKENS];
    Role roles[BATCH_TOKENS];
    float units[BATCH_TOKENS];
    uint8_t bytes[BATCH_TOKENS * INNER_WIDTH];
    int32_t products[BATCH_TOKENS * INNER_WIDTH];
    float states[BATCH_TOKENS * WIDTH], changes[BATCH_TOKENS * WIDTH];
    float queries[BATCH_TOKENS * WIDTH], keys[BATCH_TOKENS * WIDTH], values[BATCH_TOKENS * WIDTH];
    float inner[BATCH_TOKENS * INNER_WIDTH];
} Batch;

/* ---- The network ---- */

VECTORIZED static void add_and_normalize(float *restrict state, const float *restrict change, Norm norm)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < WIDTH; i++) {
        state[i] += change[i];
        sum += state[i];
    }
    for (size_t i = 0; i < WIDTH; i++)
        state[i] -= sum / WIDTH;
    float scale = 1 / sqrtf(row_dot(state, state, WIDTH) / WIDTH + 1e-12F);
    for (size_t i = 0; i < WIDTH; i++)
        state[i] = state[i] * scale * norm.scale[i] + norm.shift[i];
}

/* The error function is formula 7.1.28 of Abramowitz and Stegun, which is good to 3e-7. */
VECTORIZED static void apply_gelu(float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float size = fabsf(values[i]);
        float x = size * (float)M_SQRT1_2;
        float high = 0.0001520143F + x * (0.0002765672F + x * 0.0000430638F);
        float power = 1 + x * (0.0705230784F + x * (0.0422820123F + x * (0.0092705272F + x * high)));
        power *= power;
        power *= power;
        power *= power;
        power *= power;
        values[i] = 0.5F * (values[i] + size - size / power);
    }
}

/* One head, for one token of a text whose keys and values are WIDTH apart. */
VECTORIZED static void attend(const float *query, const float *keys, const float *values, size_t count,
                              float *output)
{
    float scores[TEXT_MAX_TOKENS];
    float top = -INFINITY;
    for (size_t token = 0; token < count; token++) {
        scores[token] = row_dot(query, keys + token * WIDTH, HEAD_WIDTH) * (1 / sqrtf(HEAD_WIDTH));
        top = MAX(top, scores[token]);
    }
    float total = 0;
    for (size_t token = 0; token < count; token++)
        total += scores[token] = expf(scores[token] - top);
    float sum[HEAD_WIDTH] = {0};
    for (size_t token = 0; token < count; token++)
        row_add_multiple(sum, values + token * WIDTH, scores[token] / total, HEAD_WIDTH);
    memcpy(output, sum, sizeof sum);
}

static void attend_within_texts(Batch *batch, float *output)
{
    for (size_t text = 0; text < batch->text_count; text++) {
        size_t first = batch->texts[text].first_token * WIDTH;
        size_t count = batch->texts[text].token_count;
        for (size_t at = first; at < first + count * WIDTH; at += HEAD_WIDTH) {
            size_t head = first + at % WIDTH;
            attend(batch->queries + at, batch->keys + head, batch->values + head, count, output + at);
        }
    }
}

static void add_changes(Batch *batch, Norm norm)
{
    for (size_t at = 0; at < batch->tokens.count * WIDTH; at += WIDTH)
        add_and_normalize(batch->states + at, batch->changes + at, norm);
}

static void run_layers(const Encoder *encoder, Batch *batch)
{
    const TokenBatch *tokens = &batch->tokens;
    add_changes(batch, encoder->input_norm);
    for (const Layer *layer = encoder->layers; layer < encoder->layers + LAYER_COUNT; layer++) {
        linear_apply(layer->query, tokens, batch->states, batch->queries);
        linear_apply(layer->key, tokens, batch->states, batch->keys);
        linear_apply(layer->value, tokens, batch->states, batch->values);
        attend_within_texts(batch, batch->inner);
        linear_apply(layer->attended, tokens, batch->inner, batch->changes);
        add_changes(batch, layer->attention_norm);

        linear_apply(layer->expand, tokens, batch->states, batch->inner);
        apply_gelu(batch->inner, tokens->count * INNER_WIDTH);
        linear_apply(layer->contract, tokens, batch->inner, batch->changes);
        add_changes(batch, layer->output_norm);
    }
}

/* ---- Batches ---- */

static void batch_start(Batch *batch, Pass pass)
{
    batch->text_count = 0;
    batch->tokens = (TokenBatch){pass, 0, batch->roles, batch->units, batch->bytes, batch->products};
}

static void batch_add(Batch *batch, const Encoder *encoder, size_t index, const Token *tokens, size_t count)
{
    batch->texts[batch->text_count].index = index;
    batch->texts[batch->text_count].first_token = batch->tokens.count;
    batch->texts[batch->text_count++].token_count = count;
    for (size_t position = 0; position < count; position++) {
        size_t row = batch->tokens.count++;
        Token token = tokens[position];
        batch->roles[row] = token == TOKEN_START ? ROLE_START : token == TOKEN_END ? ROLE_END : ROLE_WORD;
        memcpy(batch->states + row * WIDTH, encoder->words + (size_t)token * WIDTH, sizeof(float[WIDTH]));
        memcpy(batch->changes + row * WIDTH, encoder->positions + position * WIDTH, sizeof(float[WIDTH]));
        row_add_multiple(batch->changes + row * WIDTH, encoder->segments, 1, WIDTH);
    }
}

typedef struct {
    const Encoder *encoder;
    const char *const *texts;
    Vectors *vectors;
    bool *is_done;
    Pass pass;
    atomic_size_t next_text;
} Job;

/* The noise of rounding to bytes turns an average too far if that is short or is of one word; more tokens
 * even it out, up to a point. Texts that fail are done again on floats. The numbers keep cosines above 0.999,
 * as bench/embedding-accuracy shows. */
static bool will_do_in_bytes(float average_length, size_t token_count)
{
    return token_count > 3 && average_length * powf((float)CLAMP(token_count, 5, 20) / 5, 0.35F) >= 5.3F;
}

static void finish_batch(Job *job, Batch *batch)
{
    run_layers(job->encoder, batch);
    for (size_t text = 0; text < batch->text_count; text++) {
        float average[WIDTH] = {0};
        const float *states = batch->states + batch->texts[text].first_token * WIDTH;
        size_t count = batch->texts[text].token_count;
        for (size_t token = 0; token < count; token++)
            row_add_multiple(average, states + token * WIDTH, 1 / (float)count, WIDTH);
        size_t index = batch->texts[text].index;
        job->is_done[index] = will_do_in_bytes(vectors_set(job->vectors, index, average), count);
    }
    batch_start(batch, job->pass);
}

static void embed_on_one_core(void *context, size_t part G_GNUC_UNUSED)
{
    Job *job = context;
    g_autofree Batch *batch = g_new(Batch, 1);
    batch_start(batch, job->pass);
    for (size_t index; (index = job->next_text++) < job->vectors->count;) {
        if (job->is_done[index])
            continue;
        Token tokens[TEXT_MAX_TOKENS];
        size_t count = word_pieces_split(job->encoder->pieces, job->texts[index], tokens);
        if (batch->tokens.count + count > BATCH_TOKENS)
            finish_batch(job, batch);
        batch_add(batch, job->encoder, index, tokens, count);
    }
    if (batch->text_count)
        finish_batch(job, batch);
}

Vectors *encoder_embed(const Encoder *encoder, const char *const *texts, size_t count)
{
    g_autofree bool *is_done = g_new0(bool, count);
    Job job = {encoder, texts, vectors_new(count, WIDTH), is_done, PASS_BYTES, 0};
    parallel_for(parallel_width(), embed_on_one_core, &job);
    job.pass = PASS_FLOATS;
    job.next_text = 0;
    parallel_for(parallel_width(), embed_on_one_core, &job);
    return job.vectors;
}

/* ---- Loading ---- */

/* A safetensors file is the length of an index in JSON, the index, and the tensors. */
typedef struct {
    json_object *index;
    const char *data;
    Arena *arena;
} Tensors;

static const float *find_tensor(const Tensors *tensors, const char *module, const char *name,
                                const char *part)
{
    g_autofree char *key = g_strjoin(".", module, name, part, NULL);
    json_object *span = json_object_object_get(json_object_object_get(tensors->index, key), "data_offsets");
    return (const void *)(tensors->data + json_object_get_int64(json_object_array_get_idx(span, 0)));
}

static Norm load_norm(const Tensors *tensors, const char *module, const char *name)
{
    return (Norm){find_tensor(tensors, module, name, "weight"), find_tensor(tensors, module, name, "bias")};
}

static Linear *load_linear(const Tensors *tensors, const char *module, const char *name, size_t inputs,
                           size_t outputs)
{
    return linear_new(tensors->arena, inputs, outputs, find_tensor(tensors, module, name, "weight"),
                      find_tensor(tensors, module, name, "bias"));
}

static Layer load_layer(const Tensors *tensors, int number)
{
    g_autofree char *module = g_strdup_printf("encoder.layer.%d", number);
    return (Layer){
        .query = load_linear(tensors, module, "attention.self.query", WIDTH, WIDTH),
        .key = load_linear(tensors, module, "attention.self.key", WIDTH, WIDTH),
        .value = load_linear(tensors, module, "attention.self.value", WIDTH, WIDTH),
        .attended = load_linear(tensors, module, "attention.output.dense", WIDTH, WIDTH),
        .attention_norm = load_norm(tensors, module, "attention.output.LayerNorm"),
        .expand = load_linear(tensors, module, "intermediate.dense", WIDTH, INNER_WIDTH),
        .contract = load_linear(tensors, module, "output.dense", INNER_WIDTH, WIDTH),
        .output_norm = load_norm(tensors, module, "output.LayerNorm"),
    };
}

static void load_network(Encoder *encoder)
{
    const char *file = g_bytes_get_data(encoder->weights, NULL);
    uint64_t index_length;
    memcpy(&index_length, file, sizeof index_length);
    g_autofree char *index_text = g_strndup(file + sizeof index_length, index_length);
    g_autoptr(json_object) index = json_tokener_parse(index_text);
    Tensors tensors = {index, file + sizeof index_length + index_length, &encoder->arena};

    encoder->words = find_tensor(&tensors, "embeddings", "word_embeddings", "weight");
    encoder->positions = find_tensor(&tensors, "embeddings", "position_embeddings", "weight");
    encoder->segments = find_tensor(&tensors, "embeddings", "token_type_embeddings", "weight");
    encoder->input_norm = load_norm(&tensors, "embeddings", "LayerNorm");
    for (int number = 0; number < LAYER_COUNT; number++)
        encoder->layers[number] = load_layer(&tensors, number);
}

/* The usual inputs are those of short texts of words from all over the vocabulary. Being fixed, they leave a
 * text's vector independent of the texts that come with it. */
static void calibrate(Encoder *encoder)
{
    enum { TEXT_COUNT = 32, MAX_WORDS = 4, FIRST_WORD = 1996, WORD_STRIDE = 337 };
    g_autofree Batch *batch = g_new(Batch, 1);
    batch_start(batch, PASS_CALIBRATE);
    Token word = FIRST_WORD;
    for (size_t text = 0; text < TEXT_COUNT; text++) {
        Token tokens[MAX_WORDS + 2] = {TOKEN_START};
        size_t count = 1;
        for (; count < 2 + text % MAX_WORDS; word += WORD_STRIDE)
            tokens[count++] = word;
        tokens[count++] = TOKEN_END;
        batch_add(batch, encoder, text, tokens, count);
    }
    run_layers(encoder, batch);
}

Encoder *encoder_open(const char *folder, Progress *progress, GError **error)
{
    g_autoptr(GBytes) vocabulary =
        matrix_load(error) ? model_file_read(folder, MODEL_VOCABULARY, progress, error) : NULL;
    GBytes *weights = vocabulary ? model_file_read(folder, MODEL_WEIGHTS, progress, error) : NULL;
    if (!weights)
        return NULL;
    Encoder *encoder = g_new0(Encoder, 1);
    encoder->weights = weights;
    encoder->pieces =
        word_pieces_new((Text){g_bytes_get_data(vocabulary, NULL), g_bytes_get_size(vocabulary)});
    load_network(encoder);
    calibrate(encoder);
    return encoder;
}

void encoder_free(Encoder *encoder)
{
    if (!encoder)
        return;
    arena_clear(&encoder->arena);
    g_bytes_unref(encoder->weights);
    word_pieces_free(encoder->pieces);
    g_free(encoder);
}

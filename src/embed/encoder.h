/* all-MiniLM-L6-v2: a BERT of six layers, whose outputs are averaged over a text's tokens. */
#pragma once

#include "base/error.h"
#include "base/progress.h"
#include "embed/vectors.h"

enum { ENCODER_WIDTH = 384 };

typedef struct Encoder Encoder;

/* See model_file_read() for `folder`. */
Encoder *encoder_open(const char *folder, Progress *progress, GError **error);
void encoder_free(Encoder *encoder);

/* Embeds UTF-8 texts on all cores. */
Vectors *encoder_embed(const Encoder *encoder, const char *const *texts, size_t count);

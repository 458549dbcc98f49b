/* Embeddings from a service that speaks OpenAI's /embeddings. */
#pragma once

#include "base/error.h"
#include "embed/vectors.h"

/* One request. `model` may be NULL for a server that has only one. */
Vectors *endpoint_embed(const char *url, const char *model, const char *const *texts, size_t count,
                        GError **error);

/* Turns texts into vectors: with the built-in model or through an endpoint, and with a cache. */
#pragma once

#include "base/error.h"
#include "base/progress.h"
#include "embed/vectors.h"

/* Zeroed settings are the built-in model, fetched on first use. The strings must outlive the Embedder. */
typedef struct {
    char *source; /* a folder with the built-in model's files, or an endpoint's address */
    char *model;  /* the name to give an endpoint */
} EmbeddingSettings;

/* If so, thresholds that were chosen for the built-in model do not hold. */
bool embedding_is_remote(const EmbeddingSettings *settings);

typedef struct Embedder Embedder;

/* Nothing is loaded until a text is missing from the cache, which is a file in `cache_folder`.
 * That and `progress` may be NULL. */
Embedder *embedder_new(const EmbeddingSettings *settings, const char *cache_folder, Progress *progress);
void embedder_free(Embedder *embedder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Embedder, embedder_free)

/* A vector for each UTF-8 text. If the built-in model cannot be had, the error is ERROR_NOT_FOUND and says
 * how to supply it. */
Vectors *embedder_embed(Embedder *embedder, const char *const *texts, size_t count, GError **error);

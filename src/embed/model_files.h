/* The two files of all-MiniLM-L6-v2: fetching them from the model hub, and checking them. */
#pragma once

#include "base/error.h"
#include "base/progress.h"

#define MODEL_NAME "sentence-transformers/all-MiniLM-L6-v2"

typedef enum { MODEL_VOCABULARY, MODEL_WEIGHTS } ModelFile;

/* Reads the file from `folder`. If that is NULL, from the user's cache, after fetching it if need be.
 * The bytes are exactly those that were published, so their reader need not doubt them. */
GBytes *model_file_read(const char *folder, ModelFile which, Progress *progress, GError **error);

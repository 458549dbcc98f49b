/* What the commands that consolidate share. */
#pragma once

#include "cli/command.h"
#include "consolidate/consolidate.h"

/* For a Usage: `options`, and then --embeddings, --embedding-model and --thresholds. */
GOptionEntry *with_embedding_options(const GOptionEntry *options);

typedef struct {
    const char *path;
    bool is_chosen[STEP_COUNT]; /* with none, all run but those that lack a model */
    ConsolidateOptions options; /* the thresholds, embeddings, model and progress are filled in */
    const ModelSettings *model; /* as given, to go over what the KB remembers; NULL to ask none */
    bool needs_embeddings;      /* else the steps that lack them are left out too */
    Output *plans;              /* gets the plans; or NULL */
} Consolidating;

/* Runs the steps, and prints a line about each. */
bool consolidate_and_report(const Consolidating *consolidating, GError **error);

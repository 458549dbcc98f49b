/* What the commands that consolidate share. */
#pragma once

#include "cli/command.h"
#include "consolidate/consolidate.h"

/* --embeddings, --embedding-model and --thresholds. */
extern const GOptionEntry embedding_options[];

/* For finding a mistake in them before a long crawl. */
bool embedding_options_check(GError **error);

/* The options of several lists, which end in NULL, as one list for a Usage. */
GOptionEntry *options_join(const GOptionEntry *const *lists);

typedef struct {
    const char *path;
    bool is_chosen[STEP_COUNT];   /* with none, all run but those that lack a model */
    ConsolidateOptions options;   /* the thresholds, embeddings, model and progress are filled in */
    const ModelSettings *model;   /* as given, to go over what the KB remembers; NULL to ask none */
    bool needs_embeddings;        /* else the steps that lack them are left out too */
    Output *plans;                /* gets the plans; or NULL */
    const atomic_bool *cancelled; /* looked at between steps; or NULL */
} Consolidating;

/* Runs the steps, and prints a line about each. */
bool consolidate_and_report(const Consolidating *consolidating, GError **error);

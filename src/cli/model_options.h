/* The options of every command that asks a model: --llm, --model, --parallel, --budget, --batch and so on. */
#pragma once

#include "llm/asker.h"

typedef struct {
    ModelSettings settings; /* what was not given is zero, and a command may fill it from the KB's own */
    GOptionEntry *entries;  /* for Usage.more_options */
} ModelOptions;

/* Parsing the command line fills in the settings. Notices go to standard error. */
ModelOptions *model_options_new(void);
void model_options_free(ModelOptions *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ModelOptions, model_options_free)

#include "cli/model_options.h"

#include <stdio.h>
#include <unistd.h>

static void print_notice(const char *message)
{
    /* On a terminal it takes the place of the line of progress, which is then drawn again. */
    fprintf(stderr, "%sgptkb: %s\n", isatty(STDERR_FILENO) ? "\r\033[K" : "", message);
}

ModelOptions *model_options_new(void)
{
    ModelOptions *options = g_new0(ModelOptions, 1);
    ModelSettings *settings = &options->settings;
    settings->notify = print_notice;
    const GOptionEntry entries[] = {
        {"llm", 0, 0, G_OPTION_ARG_STRING_ARRAY, &settings->addresses,
         "The model's server; repeat it to share the load (default: OPENAI_BASE_URL)", "URL"},
        {"model", 0, 0, G_OPTION_ARG_STRING, &settings->model, "The model (default: the server's only one)",
         "NAME"},
        {"api", 0, 0, G_OPTION_ARG_STRING, &settings->api,
         "The server's API, where its address does not show it", "openai|anthropic"},
        {"parallel", 0, 0, G_OPTION_ARG_INT, &settings->parallel,
         "The most requests in flight (16 for each server), or batches (100)", "N"},
        {"budget", 0, 0, G_OPTION_ARG_STRING, &settings->budget,
         "The most that the KB may cost, over all runs", "USD"},
        {"price", 0, 0, G_OPTION_ARG_STRING, &settings->price,
         "Dollars for a million input, output and cached tokens", "IN,OUT[,CACHED]"},
        {"prices", 0, 0, G_OPTION_ARG_FILENAME, &settings->price_file, "A JSON table of prices by model",
         "FILE"},
        {"batch", 0, 0, G_OPTION_ARG_NONE, &settings->batch,
         "Use the batch service: half the price, and up to a day for each step", NULL},
        {"batch-dir", 0, 0, G_OPTION_ARG_FILENAME, &settings->batch_folder,
         "Write batch files here, and read the results that you put back", "DIR"},
        {"batch-size", 0, 0, G_OPTION_ARG_INT, &settings->batch_size, "The most questions in a batch (10000)",
         "N"},
        {"replay", 0, 0, G_OPTION_ARG_FILENAME, &settings->replay_file,
         "Take the answers from a recording, and ask no model", "FILE"},
        {"retry-failed", 0, 0, G_OPTION_ARG_NONE, &settings->retry_failed,
         "Ask again the questions that failed", NULL},
        {"max-tokens", 0, 0, G_OPTION_ARG_INT, &settings->max_tokens,
         "Room for an answer; one that is cut short is asked again with more", "N"},
        {"request-timeout", 0, 0, G_OPTION_ARG_INT, &settings->timeout_seconds,
         "How long to wait for one answer (600)", "SECONDS"},
        {"extra", 0, 0, G_OPTION_ARG_STRING, &settings->extra,
         "More fields for each request, such as reasoning_effort", "JSON"},
        {0},
    };
    options->entries = g_memdup2(entries, sizeof entries);
    return options;
}

void model_options_free(ModelOptions *options)
{
    if (!options)
        return;
    for (const GOptionEntry *entry = options->entries; entry->long_name; entry++) {
        if (entry->arg == G_OPTION_ARG_STRING_ARRAY)
            g_strfreev(*(char ***)entry->arg_data);
        else if (entry->arg == G_OPTION_ARG_STRING || entry->arg == G_OPTION_ARG_FILENAME)
            g_free(*(char **)entry->arg_data);
    }
    g_free(options->entries);
    g_free(options);
}

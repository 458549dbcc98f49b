#include "analyze/compare.h"
#include "analyze/overlap.h"
#include "cli/command.h"
#include "cli/reporting.h"

static struct {
    int consensus;
    char *into;
    gboolean no_semantic;
    EmbeddingSettings embedding;
} given;

static const GOptionEntry options[] = {
    {"consensus", 0, 0, G_OPTION_ARG_INT, &given.consensus, "Keep the facts that at least K of the KBs have",
     "K"},
    {"into", 0, 0, G_OPTION_ARG_FILENAME, &given.into, "Write those facts to this new KB", "NEW"},
    {"no-semantic", 0, 0, G_OPTION_ARG_NONE, &given.no_semantic,
     "Leave out the semantic overlap, which is slow on large KBs", NULL},
    {"embeddings", 0, 0, G_OPTION_ARG_FILENAME, &given.embedding.source, "As for 'gptkb consolidate'",
     "FOLDER|URL"},
    {"embedding-model", 0, 0, G_OPTION_ARG_STRING, &given.embedding.model, "Likewise", "NAME"},
    {0},
};

static Report *make_report(GStrv paths, GError **error)
{
    g_autoptr(Progress) progress = progress_new();
    CompareOptions chosen = {paths, given.no_semantic ? NULL : &given.embedding, given.into,
                             (size_t)given.consensus, progress};
    return compare_report(&chosen, error);
}

bool command_compare(int argc, char **argv, GError **error)
{
    const Usage usage = {
        .arguments = "KB KB...",
        .summary = "Compares KBs of different models, languages or runs: sizes, overlap and precision.",
        .description = "Examples:\n"
                       "  gptkb compare gpt-kb llama-kb\n"
                       "  gptkb compare run-* --consensus 3 --into agreed\n",
        .min_arguments = 2,
        .max_arguments = OVERLAP_MAX_RUNS,
        .options = options,
        .more_options = reporting_options,
    };
    g_auto(GStrv) paths = command_parse(&usage, argc, argv, error);
    if (!paths)
        return false;
    int count = (int)g_strv_length(paths);
    if ((given.consensus || given.into) && (!given.into || given.consensus < 1 || given.consensus > count))
        return fail(error, ERROR_USAGE, "a consensus needs both --into NEW and --consensus K, from 1 to %d",
                    count);
    g_autoptr(OutputFile) file = reporting_open(error);
    g_autoptr(Report) report = file ? make_report(paths, error) : NULL;
    return reporting_write(report, file, error);
}

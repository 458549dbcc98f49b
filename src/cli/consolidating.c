#include "cli/consolidating.h"

#include "elicit/crawl/plan.h"

#include <stdio.h>

static EmbeddingSettings embedding;
static char *thresholds_text;

const GOptionEntry embedding_options[] = {
    {"embeddings", 0, 0, G_OPTION_ARG_FILENAME, &embedding.source,
     "Read all-MiniLM-L6-v2 from this folder, or use this OpenAI-style endpoint", "FOLDER|URL"},
    {"embedding-model", 0, 0, G_OPTION_ARG_STRING, &embedding.model, "The model to ask the endpoint for",
     "NAME"},
    {"thresholds", 0, 0, G_OPTION_ARG_STRING, &thresholds_text,
     "The cosines to exceed: for rare names, for frequent names, and for people (0.75,0.95,0.85)",
     "LOW,HIGH[,PEOPLE]"},
    {0},
};

GOptionEntry *options_join(const GOptionEntry *const *lists)
{
    GArray *all = g_array_new(true, true, sizeof(GOptionEntry));
    for (; *lists; lists++)
        for (const GOptionEntry *option = *lists; option->long_name; option++)
            g_array_append_vals(all, option, 1);
    return (void *)g_array_free(all, false);
}

static bool read_thresholds(Thresholds *thresholds, GError **error)
{
    *thresholds = PAPER_THRESHOLDS;
    if (!thresholds_text)
        return !embedding_is_remote(&embedding) ||
               fail(error, ERROR_USAGE,
                    "the default thresholds belong to all-MiniLM-L6-v2, so an endpoint needs its own: give "
                    "--thresholds LOW,HIGH, and try them with --dry-run");
    g_auto(GStrv) fields = g_strsplit(thresholds_text, ",", 3);
    double *values[] = {&thresholds->low, &thresholds->high, &thresholds->entities};
    bool is_valid = g_strv_length(fields) >= 2;
    for (size_t i = 0; is_valid && fields[i]; i++) {
        char *end = NULL;
        *values[i] = g_ascii_strtod(g_strstrip(fields[i]), &end);
        is_valid = !*end && *values[i] > 0 && *values[i] <= 1;
    }
    if (!is_valid || thresholds->low > thresholds->high)
        return fail(error, ERROR_USAGE,
                    "--thresholds takes LOW,HIGH[,PEOPLE] between 0 and 1, such as 0.75,0.95");
    if (!fields[2])
        thresholds->entities = (thresholds->low + thresholds->high) / 2;
    return true;
}

bool embedding_options_check(GError **error)
{
    Thresholds thresholds;
    return read_thresholds(&thresholds, error);
}

/* The model is settled as for a crawl. */
static Plan *choose_model(Store *store, const ModelSettings *given, ConsolidateOptions *options,
                          GError **error)
{
    g_autoptr(Txn) txn = txn_begin_read(store, error);
    Plan *crawl = txn ? plan_new(txn, &(CrawlRequest){.model = given}, error) : NULL;
    bool is_given = given->addresses || given->model || given->replay_file || given->batch_folder;
    if (crawl && (is_given || crawl->model.model || crawl->model.addresses))
        options->model = &crawl->model;
    options->model_is_optional = !is_given;
    return crawl;
}

static void report(Step step, const StepResult *result, const Consolidating *consolidating)
{
    /* A plan may be going to standard output. */
    FILE *stream = consolidating->plans ? stderr : stdout;
    if (!result->plan)
        fprintf(stream, "%s: nothing is new since it last ran\n", step_name(step));
    else if (consolidating->options.dry_run)
        fprintf(stream, "%s: %s (dry run)\n%s", step_name(step), step_plan_summary(result->plan),
                consolidating->plans ? "" : step_plan_description(result->plan));
    else
        fprintf(stream, "%s: %s; %s triples removed, %s added\n", step_name(step),
                step_plan_summary(result->plan), progress_count(result->counts.removed).text,
                progress_count(result->counts.inserted).text);
    fflush(stream);
}

static bool run_step(Store *store, Step step, ConsolidateOptions *options, const Consolidating *consolidating,
                     StepResult *result, GError **error)
{
    if (consolidating->cancelled && *consolidating->cancelled)
        return fail(error, ERROR_CANCELLED, "interrupted");
    options->progress = progress_new();
    bool is_done = consolidate_step(store, consolidating->path, step, options, result, error);
    g_clear_pointer(&options->progress, progress_free);
    if (is_done)
        report(step, result, consolidating);
    if (result->plan && consolidating->plans)
        step_plan_write(result->plan, consolidating->plans);
    return is_done;
}

static bool run_steps(Store *store, ConsolidateOptions *options, const Consolidating *consolidating,
                      GError **error)
{
    bool is_all = !memchr(consolidating->is_chosen, true, sizeof consolidating->is_chosen);
    g_autoptr(GError) skipped = NULL;
    for (Step step = 0; step < STEP_COUNT; step++) {
        /* On classes that are not yet merged, the taxonomy would cost far more than in earnest. */
        if (is_all ? options->dry_run && step == STEP_TAXONOMY : !consolidating->is_chosen[step])
            continue;
        g_auto(StepResult) result = {0};
        if (run_step(store, step, options, consolidating, &result, error))
            continue;
        if (result.stop == STOP_BUDGET || result.stop == STOP_WAITING) {
            fprintf(stderr, "%s: stopped: %s\n", step_name(step), (*error)->message);
            g_clear_error(error);
            return true;
        }
        bool is_needed = !is_all || (step != STEP_TAXONOMY && consolidating->needs_embeddings);
        if (is_needed || !g_error_matches(*error, GPTKB_ERROR, ERROR_NOT_FOUND))
            return false;
        bool is_repeated = skipped && g_str_equal(skipped->message, (*error)->message);
        fprintf(stderr, "%s: skipped: %s\n", step_name(step), is_repeated ? "likewise" : (*error)->message);
        g_clear_error(&skipped);
        skipped = g_steal_pointer(error);
    }
    return true;
}

bool consolidate_and_report(const Consolidating *consolidating, GError **error)
{
    ConsolidateOptions options = consolidating->options;
    options.embedding = embedding;
    if (!read_thresholds(&options.thresholds, error))
        return false;
    g_autoptr(Store) store = store_open(consolidating->path, STORE_EXISTING, error);
    if (!store)
        return false;
    g_autoptr(Plan) crawl =
        consolidating->model ? choose_model(store, consolidating->model, &options, error) : NULL;
    return (crawl || !consolidating->model) && run_steps(store, &options, consolidating, error);
}

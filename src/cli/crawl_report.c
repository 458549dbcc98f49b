#include "cli/crawl_report.h"

#include <stdio.h>

char *describe_cost(const Spending *spending)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s tokens in, %s out", progress_count(spending->tokens.input).text,
                    progress_count(spending->tokens.output).text);
    if (spending->dollars > 0 || !spending->unpriced)
        g_string_append_printf(text, ", $%.*f", spending->dollars > 0 && spending->dollars < 1 ? 4 : 2,
                               spending->dollars);
    if (spending->unpriced)
        g_string_append(text, spending->dollars > 0 ? " and more at an unknown price" : ", price unknown");
    return g_string_free(text, false);
}

static void print_totals(const CrawlResult *result)
{
    const int64_t *entities = result->status.entities;
    g_autofree char *cost = describe_cost(&result->spending);
    printf("Asked about %s entities, to layer %d: %s with facts, %s unknown to the model, %s failed.\n",
           progress_count(crawl_status_asked(&result->status)).text, result->status.layer,
           progress_count(entities[ENTITY_ANSWERED]).text, progress_count(entities[ENTITY_UNKNOWN]).text,
           progress_count(entities[ENTITY_FAILED]).text);
    printf("In all: %s.\n", cost);
}

static void advise_on_leftovers(const CrawlStatus *status, const char *command)
{
    if (status->entities[ENTITY_FAILED] || status->unclassified)
        fprintf(stderr,
                "The questions on %s entities and %s phrases failed. To try them again:\n"
                "  %s --retry-failed\n",
                progress_count(status->entities[ENTITY_FAILED]).text,
                progress_count(status->unclassified).text, command);
    if (status->entities[ENTITY_HELD])
        fprintf(stderr,
                "%s names in runaway series are held back; 'gptkb status' lists them. To crawl them:\n"
                "  %s --series follow\n",
                progress_count(status->entities[ENTITY_HELD]).text, command);
}

static void advise_on_frontier(const Plan *plan, const CrawlResult *result, const char *command)
{
    CountText waiting = progress_count(result->status.entities[ENTITY_WAITING]);
    int64_t asked = crawl_status_asked(&result->status);
    if (!result->in_depth)
        fprintf(stderr,
                "Stopped at the limit on depth, with %s in the frontier. To go on:\n"
                "  %s --max-depth %" G_GINT64_FORMAT "\n",
                waiting.text, command, plan->max_depth + 1);
    else if (asked >= plan->max_entities)
        fprintf(stderr,
                "Stopped at the limit of %s entities, with %s in the frontier. To go on:\n"
                "  %s --max-entities %" G_GINT64_FORMAT "\n",
                progress_count(plan->max_entities).text, waiting.text, command, MAX(2 * asked, 1));
    else
        fprintf(stderr, "The recording has no answer for the %s entities in the frontier.\n", waiting.text);
}

static char *quote_if_needed(const char *word)
{
    return g_regex_match_simple("^[\\w./-]+$", word, G_REGEX_RAW, 0) ? g_strdup(word) : g_shell_quote(word);
}

/* The KB remembers all but a replay, without which the command would ask a real model. */
static char *command_to_go_on(const Plan *plan, const char *path)
{
    g_autofree char *kb = quote_if_needed(path);
    g_autofree char *recording = plan->model.replay_file ? quote_if_needed(plan->model.replay_file) : NULL;
    return g_strconcat("gptkb crawl ", kb, recording ? " --replay " : "", recording, NULL);
}

static void advise(const Plan *plan, const CrawlResult *result, const char *path)
{
    g_autofree char *command = command_to_go_on(plan, path);
    advise_on_leftovers(&result->status, command);
    if (result->stop == STOP_BUDGET)
        fprintf(stderr, "Stopped before passing the budget of $%s. To go on, raise it:\n  %s --budget USD\n",
                plan->model.budget, command);
    else if (result->stop == STOP_INTERRUPTED)
        fprintf(stderr, "Interrupted; every answer is kept. To go on:\n  %s\n", command);
    else if (result->stop == STOP_WAITING)
        fprintf(stderr, "Waiting for result files in %s. When they are there:\n  %s\n",
                plan->model.batch_folder, command);
    else if (result->status.entities[ENTITY_WAITING])
        advise_on_frontier(plan, result, command);
}

bool crawl_and_report(Crawl *crawl, const char *path, Stop *stop, GError **error)
{
    CrawlResult result;
    Progress *progress = progress_new();
    bool done = crawl_run(crawl, progress, &result, error);
    progress_free(progress);
    if (!done)
        return false;
    *stop = result.stop;
    print_totals(&result);
    fflush(stdout);
    advise(crawl_plan(crawl), &result, path);
    return true;
}

#include "cli/consolidating.h"
#include "cli/crawl_report.h"
#include "cli/crawling.h"
#include "cli/interrupt.h"
#include "cli/serving.h"

#include <stdio.h>

/* A failure leaves the crawled KB worth serving. False if the user interrupted it. */
static bool consolidate(const char *path, const CrawlRequest *request, Stop stop)
{
    g_autoptr(GError) error = NULL;
    /* A crawl that had to stop for money or for a batch leaves no model to ask. */
    Consolidating consolidating = {.path = path,
                                   .options.prompt_folder = request->prompt_folder,
                                   .model = stop == STOP_FINISHED ? request->model : NULL,
                                   .cancelled = catch_interrupt()};
    if (consolidate_and_report(&consolidating, &error))
        return true;
    fprintf(stderr, "Consolidation stopped: %s\n", error->message);
    return !g_error_matches(error, GPTKB_ERROR, ERROR_CANCELLED);
}

bool command_run(int argc, char **argv, GError **error)
{
    gboolean keep_raw = false;
    const GOptionEntry own_options[] = {
        {"no-consolidate", 0, 0, G_OPTION_ARG_NONE, &keep_raw, "Leave the facts as the model gave them",
         NULL},
        {0},
    };
    g_autofree GOptionEntry *options =
        options_join((const GOptionEntry *[]){serving_options, own_options, embedding_options, NULL});
    const Usage usage = {
        .arguments = "KB [SEED...]",
        .summary =
            "Crawls a model and consolidates the KB, serving it meanwhile and until it is interrupted.",
        .description = "Example:\n"
                       "  gptkb run kb \"Vannevar Bush\" --model gpt-4.1-mini --max-entities 200\n",
        .min_arguments = 1,
        .max_arguments = G_MAXINT,
        .options = options,
    };
    g_autoptr(Crawling) crawling = crawling_parse(&usage, argc, argv, error);
    if (!crawling || !embedding_options_check(error))
        return false;
    const char *path = crawling->arguments[0];
    g_autoptr(Crawl) crawl = crawl_open(path, &crawling->request, error);
    g_autoptr(Server) server = crawl ? serving_start(path, NULL, error) : NULL;
    if (!server)
        return false;
    catch_interrupt();
    Stop stop;
    if (!crawl_and_report(crawl, path, &stop, error))
        return false;
    g_clear_pointer(&crawl, crawl_close);
    if (stop != STOP_INTERRUPTED && (keep_raw || consolidate(path, &crawling->request, stop))) {
        fprintf(stderr, "Open %s to explore it. Ctrl-C stops the server.\n", server_address(server));
        serving_wait();
    }
    return true;
}

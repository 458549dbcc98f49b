#include "cli/crawl_report.h"
#include "cli/crawling.h"
#include "cli/interrupt.h"
#include "cli/serving.h"

#include <stdio.h>

bool command_run(int argc, char **argv, GError **error)
{
    const Usage usage = {
        .arguments = "KB [SEED...]",
        .summary =
            "Crawls a model and serves the KB meanwhile, then goes on serving until it is interrupted.",
        .description = "Example:\n"
                       "  gptkb run kb \"Vannevar Bush\" --model gpt-4.1-mini --max-entities 200\n",
        .min_arguments = 1,
        .max_arguments = G_MAXINT,
        .options = serving_options,
    };
    g_autoptr(Crawling) crawling = crawling_parse(&usage, argc, argv, error);
    if (!crawling)
        return false;
    const char *path = crawling->arguments[0];
    g_autoptr(Crawl) crawl = crawl_open(path, &crawling->request, error);
    g_autoptr(Server) server = crawl ? serving_start(path, error) : NULL;
    if (!server)
        return false;
    catch_interrupt();
    Stop stop;
    if (!crawl_and_report(crawl, path, &stop, error))
        return false;
    g_clear_pointer(&crawl, crawl_close);
    if (stop != STOP_INTERRUPTED) {
        fprintf(stderr, "Open %s to explore it. Ctrl-C stops the server.\n", server_address(server));
        serving_wait();
    }
    return true;
}

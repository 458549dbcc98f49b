#include "cli/crawl_report.h"
#include "cli/crawling.h"

#include <stdio.h>

static void print_estimate(const char *title, const Estimate *estimate)
{
    g_autofree char *cost = describe_cost(&estimate->spending);
    printf("%s: %s entities, about %s requests, %s.\n", title, progress_count(estimate->entities).text,
           progress_count(estimate->spending.requests).text, cost);
}

static bool estimate(Crawl *crawl, GError **error)
{
    Estimate whole, allowed;
    if (!crawl_estimate(crawl, &whole, &allowed, error))
        return false;
    print_estimate("The present frontier", &whole);
    if (allowed.entities < whole.entities)
        print_estimate("Within the limits", &allowed);
    puts("The entities that their answers name come on top.");
    return true;
}

bool command_crawl(int argc, char **argv, GError **error)
{
    gboolean only_estimate = false;
    const GOptionEntry options[] = {
        {"estimate", 0, 0, G_OPTION_ARG_NONE, &only_estimate,
         "Say what the present frontier would cost, and ask nothing", NULL},
        {0},
    };
    const Usage usage = {
        .arguments = "KB [SEED...]",
        .summary =
            "Asks a model for facts, breadth-first from the seeds, or goes on with what the KB remembers.",
        .description = "Examples:\n"
                       "  gptkb crawl kb \"Vannevar Bush\" --model gpt-4.1-mini --budget 5\n"
                       "  gptkb crawl kb --estimate\n",
        .min_arguments = 1,
        .max_arguments = G_MAXINT,
        .options = options,
    };
    g_autoptr(Crawling) crawling = crawling_parse(&usage, argc, argv, error);
    g_autoptr(Crawl) crawl = crawling ? crawl_open(crawling->arguments[0], &crawling->request, error) : NULL;
    if (!crawl)
        return false;
    Stop stop;
    return only_estimate ? estimate(crawl, error)
                         : crawl_and_report(crawl, crawling->arguments[0], &stop, error);
}

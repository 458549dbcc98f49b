/* The arguments and options of the commands that crawl. */
#pragma once

#include "cli/command.h"
#include "cli/model_options.h"
#include "elicit/crawl/crawl.h"

typedef struct {
    CrawlRequest request;
    ModelOptions *model;
    GStrv arguments; /* the KB, then the seeds */
    GPtrArray *seeds;
    char *seeds_file, *prompt_folder;
    gboolean mix;
} Crawling;

/* Parses the crawl's and the model's options, beside those of `usage`. */
Crawling *crawling_parse(const Usage *usage, int argc, char **argv, GError **error);
void crawling_free(Crawling *crawling);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Crawling, crawling_free)

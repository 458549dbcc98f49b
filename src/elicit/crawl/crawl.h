/* Crawls a model outward from seeds, into a KB. docs/crawl.md tells what a user sees of it. */
#pragma once

#include "base/progress.h"
#include "elicit/crawl/plan.h"
#include "elicit/crawl/status.h"

typedef struct Crawl Crawl;

/* Makes the KB if there are seeds, checks the request, and holds the ledger. It asks nothing, and what it
 * changes lasts only if crawl_run() follows. It borrows `path` and `request`. */
Crawl *crawl_open(const char *path, const CrawlRequest *request, GError **error);
void crawl_close(Crawl *crawl);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Crawl, crawl_close)

const Plan *crawl_plan(const Crawl *crawl);

typedef struct {
    Stop stop;
    CrawlStatus status;
    Spending spending; /* of the whole ledger */
    int64_t in_depth;  /* of the waiting entities, those within the limit on depth */
} CrawlResult;

/* Once for each crawl_open(). Whether or not it fails, every answer is kept, and the next run goes on. */
bool crawl_run(Crawl *crawl, Progress *progress, CrawlResult *result, GError **error);

typedef struct {
    int64_t entities;
    Spending spending; /* on their facts, and on classifying the objects */
} Estimate;

/* What it would take to ask about the whole present frontier, and about as much as the limits allow. */
bool crawl_estimate(Crawl *crawl, Estimate *whole, Estimate *allowed, GError **error);

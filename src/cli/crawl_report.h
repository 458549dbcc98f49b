/* Tells the user of a crawl's outcome. */
#pragma once

#include "elicit/crawl/crawl.h"

/* Runs the crawl with live progress, then tells how far it came and how to go on. */
bool crawl_and_report(Crawl *crawl, const char *path, Stop *stop, GError **error);

/* Such as "1,200 tokens in, 340 out, $0.01". */
char *describe_cost(const Spending *spending);

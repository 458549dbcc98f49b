/* What pages show of the ledger. */
#pragma once

#include "server/pages/page.h"

/* Sets `model`, and fills web/progress.html if the KB has a crawl. */
bool add_crawl_progress(Page *page, GError **error);
